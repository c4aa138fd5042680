import { createExplainer } from '../../src/core/explain/shap/explainer';
import { sliceRows } from '../../src/core/table/table';
import { bestTime, runPeer, type Suite } from '../harness';
import { loadCases, requireAgreement, rowsText } from '../shap/cases';

const BACKGROUND_ROWS = 100;
const ROW_COUNT = 4;
/** Sampled values must lie within this many of their largest standard error of the exact ones. */
const STANDARD_ERRORS = 4;

const suite: Suite = async function* () {
  for await (const { title, folder, model, rows } of loadCases(['adult-network', 'wide-network'])) {
    const background = sliceRows(rows, 0, BACKGROUND_ROWS);
    const chosen = sliceRows(rows, BACKGROUND_ROWS, BACKGROUND_ROWS + ROW_COUNT);
    const explain = () => createExplainer(model, { background, seed: 1 }).values(chosen);
    const { values, errors } = await explain();
    const request = { folder, background_rows: BACKGROUND_ROWS, values: [...values] };
    const peer = runPeer<{ ms: number; exact: number[] }>('shap_network.py', request);
    requireAgreement(title, values, peer.exact, STANDARD_ERRORS * Math.max(...errors!));
    yield {
      work: `${title}: ${rowsText(ROW_COUNT)} against ${BACKGROUND_ROWS}, at equal error`,
      unit: 'ms',
      ours: await bestTime(explain),
      peer: { name: 'KernelExplainer', value: peer.ms },
      target: { ratio: 3 },
    };
    model.dispose?.();
  }
};

export default suite;
