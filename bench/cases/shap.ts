// Tree SHAP for whole data sets. Times include preparing the model and the background.

import { bestTime, type Measurement, type Suite } from '../harness';
import { loadCases, rowsText, type Case } from '../shap/cases';
import { explainAfresh, fastestPeers, freshExplainers, variantOf, type Work } from '../shap/trees';

const GROUP_COUNT = 4;
const DEEP_ROWS = 500;

async function* measure(subject: Case, rowCount: number, ratio: number): AsyncGenerator<Measurement> {
  const works: Work[] = [0, rowCount].map((background) => ({ rows: rowCount, background }));
  const peers = await fastestPeers(subject, works);
  for (const [index, work] of works.entries()) {
    const ours = await bestTime(() => explainAfresh(subject, work));
    yield {
      work: `${subject.title}: ${rowsText(rowCount)}, ${variantOf(work)}`,
      unit: 'ms',
      ours,
      peer: peers[index],
      target: { ratio },
    };
  }
  if (rowCount < subject.rows.rowCount) return;

  // The peers have no summaries: they compute every value first. The averaging is left out of their time.
  const groupings = [
    { codes: new Int32Array(rowCount).map((_, row) => row % GROUP_COUNT), count: GROUP_COUNT },
  ];
  const ours = await bestTime(async () => {
    for (const explainer of freshExplainers(subject, works[1]))
      await explainer.summary(subject.rows, { groupings, meanAbs: true });
  });
  yield {
    work: `${subject.title}: group means and mean absolute values`,
    unit: 'ms',
    ours,
    peer: peers[1],
    target: { ratio: 10 },
  };
}

const suite: Suite = async function* () {
  const boosted = [
    'adult',
    'deep-boosting',
    'many-trees',
    'million',
    'wide',
    'adult-one-hot',
    'pension',
    'multiclass',
  ] as const;
  for await (const subject of loadCases(boosted)) yield* measure(subject, subject.rows.rowCount, 4);
  for await (const subject of loadCases(['adult-forest', 'extra-trees']))
    yield* measure(subject, DEEP_ROWS, 3);
};

export default suite;
