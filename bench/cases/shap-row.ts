// One row at a time, with the model loaded and the explainer prepared on both sides.

import { sliceRows } from '../../src/core/table/table';
import { bestTime, type Suite } from '../harness';
import { loadCases } from '../shap/cases';
import { explainAll, fastestPeers, freshExplainers, variantOf } from '../shap/trees';

const ROW_COUNT = 40;
/** The peers' cost grows with the background; this is the size that shap cuts it down to. */
const BACKGROUND_ROWS = 100;

const suite: Suite = async function* () {
  for await (const subject of loadCases([
    'adult',
    'deep-boosting',
    'many-trees',
    'wide',
    'adult-forest',
    'pension',
    'extra-trees',
  ])) {
    const works = [0, BACKGROUND_ROWS].map((background) => ({ rows: ROW_COUNT, background, loaded: true }));
    const rows = Array.from({ length: ROW_COUNT }, (_, row) => sliceRows(subject.rows, row, row + 1));
    const peers = await fastestPeers(subject, works);
    for (const [index, work] of works.entries()) {
      const explainers = freshExplainers(subject, work);
      const total = await bestTime(async () => {
        for (const row of rows) await explainAll(explainers, row, work);
      });
      yield {
        work: `${subject.title}: one row, ${variantOf(work)}`,
        unit: 'ms',
        ours: total / ROW_COUNT,
        peer: peers[index],
        target: { ratio: 2 },
      };
    }
  }
};

export default suite;
