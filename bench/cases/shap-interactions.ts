import { bestTime, type Suite } from '../harness';
import { loadCases, rowsText } from '../shap/cases';
import { explainAfresh, fastestPeers, RUNS, variantOf } from '../shap/trees';

const ROW_COUNT = 5000;

const suite: Suite = async function* () {
  for await (const subject of loadCases(['adult', 'million', 'pension'])) {
    const works = [0, ROW_COUNT].map((background) => ({ rows: ROW_COUNT, background, pairs: true }));
    const peers = await fastestPeers(subject, works);
    for (const [index, work] of works.entries()) {
      yield {
        work: `${subject.title}: interactions of ${rowsText(ROW_COUNT)}, ${variantOf(work)}`,
        unit: 'ms',
        ours: await bestTime(() => explainAfresh(subject, work), RUNS),
        peer: peers[index],
        target: { ratio: 4 },
      };
    }
  }
};

export default suite;
