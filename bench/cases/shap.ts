// Tree SHAP for whole data sets. Times include preparing the model and the background.

import { bestTime, type Measurement, type Suite } from '../harness';
import { loadCases, rowsText, type Case } from '../shap/cases';
import { explainAfresh, fastestPeers, freshExplainers, RUNS, variantOf, type Work } from '../shap/trees';

const GROUP_COUNT = 4;
const DEEP_ROWS = 500;
const LEAST_RATIO = 5;

async function* measure(subject: Case, rowCount: number): AsyncGenerator<Measurement> {
  const works: Work[] = [0, rowCount].map((background) => ({ rows: rowCount, background }));
  const peers = await fastestPeers(subject, works);
  for (const [index, work] of works.entries()) {
    const ours = await bestTime(() => explainAfresh(subject, work), RUNS);
    yield {
      work: `${subject.title}: ${rowsText(rowCount)}, ${variantOf(work)}`,
      unit: 'ms',
      ours,
      peer: peers[index],
      target: peers[index] && { ratio: LEAST_RATIO },
    };
  }
}

async function measureSummary(subject: Case, peer: Measurement['peer']): Promise<Measurement> {
  const { rowCount } = subject.rows;
  // The peers have no summaries: they compute every value first. The averaging is left out of their time.
  const groupings = [
    { codes: new Int32Array(rowCount).map((_, row) => row % GROUP_COUNT), count: GROUP_COUNT },
  ];
  const ours = await bestTime(async () => {
    for (const explainer of freshExplainers(subject, { rows: rowCount, background: rowCount }))
      await explainer.summary(subject.rows, { groupings, meanAbs: true });
  }, RUNS);
  return {
    work: `${subject.title}: group means and mean absolute values`,
    unit: 'ms',
    ours,
    peer,
    target: peer && { ratio: 10 },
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
  const ratios: number[] = [];
  for await (const subject of loadCases(boosted)) {
    let last: Measurement | undefined;
    for await (last of measure(subject, subject.rows.rowCount)) {
      if (last.peer) ratios.push(last.peer.value / last.ours);
      yield last;
    }
    yield await measureSummary(subject, last?.peer);
  }
  const [lower, upper] = [Math.floor, Math.ceil].map(
    (round) => ratios.toSorted((a, b) => a - b)[round((ratios.length - 1) / 2)],
  );
  const work = 'Boosted trees: the median ratio, without summaries';
  yield { work, unit: '×', ours: (lower + upper) / 2, target: { atLeast: 10 } };
  for await (const subject of loadCases(['adult-forest', 'extra-trees'])) yield* measure(subject, DEEP_ROWS);
};

export default suite;
