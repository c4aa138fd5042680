import { bestTime, runPeer, type Suite } from '../harness';
import { loadCases, requireAgreement, rowsText } from '../shap/cases';

const suite: Suite = async function* () {
  const names = ['adult', 'deep-boosting', 'many-trees', 'million', 'wide', 'pension', 'multiclass'] as const;
  for await (const { title, folder, model, rows } of loadCases(names)) {
    const peer = runPeer<{ name: string; value: number; scores: number[] }>('predict.py', { folder });
    requireAgreement(title, await model.predict(rows), peer.scores, 1e-5);
    const ours = await bestTime(() => model.predict(rows));
    yield {
      work: `${title}: predict ${rowsText(rows.rowCount)}`,
      unit: 'ms',
      ours,
      peer,
      target: { ratio: 1 },
    };
  }
};

export default suite;
