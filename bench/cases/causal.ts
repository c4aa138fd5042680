import { join } from 'node:path';
import { partialOut } from '../../src/core/causal/dml';
import { causalForest } from '../../src/core/causal/forest';
import { centred, partiallyLinear, solve } from '../../src/core/causal/moments';
import { residuals, type Study } from '../../src/core/causal/study';
import { UNWATCHED } from '../../src/core/job';
import { binExamples } from '../../src/core/learn/histogram';
import { rowsWhere } from '../../src/core/stats/indices';
import { weightedMean } from '../../src/core/stats/sums';
import { loadTable } from '../../src/runtime/load-table';
import { forestEffects, rootMeanSquare, studyOf } from '../../test/support/studies';
import { bestTime, inputFolder, ownPython, runPeer, type Measurement } from '../harness';

/** Each `run` returns its error. The peer's `trees` are those of its causal forest or of each random forest. */
const METHODS = {
  wholeForest: {
    title: 'Causal forest with centring',
    peer: 'EconML CausalForestDML',
    trees: 160,
    async run(study: Study, truth: Float64Array) {
      return rootMeanSquare(residuals((await forestEffects(study, this.trees)).values, truth));
    },
  },
  forestAlone: {
    title: 'Causal forest alone',
    peer: 'EconML CausalForest',
    trees: 96,
    async run({ controls, treatment, outcome, weights, seed }: Study, truth: Float64Array) {
      const learning = rowsWhere(weights.length, () => true);
      const moments = partiallyLinear(
        centred(treatment.values, weights),
        centred(outcome.values, weights),
        weights,
      );
      const binned = await binExamples(controls, learning, UNWATCHED);
      const input = { binned, moments, learning, others: new Int32Array(), trees: this.trees, seed };
      return rootMeanSquare(residuals((await causalForest(input, UNWATCHED)).values, truth));
    },
  },
  dml: {
    title: 'Partially linear model',
    peer: 'DoubleML, random forests',
    trees: 100,
    async run(study: Study, truth: Float64Array) {
      const [split] = await partialOut(study, { repeats: 1 }, UNWATCHED);
      return solve(split.partiallyLinear).value - weightedMean(truth, study.weights);
    },
  },
};

const CASES = [
  { method: 'forestAlone', design: 'trial', rows: 1000, width: 6, draws: 3 },
  { method: 'forestAlone', design: 'trial', rows: 20_000, width: 12, draws: 1 },
  ...['hard_nuisance', 'trial', 'constant', 'unrelated_arms', 'step'].map(
    (design) => ({ method: 'wholeForest', design, rows: 2000, width: 6, draws: 1 }) as const,
  ),
  { method: 'dml', design: 'constant', rows: 1000, width: 6, draws: 8 },
  { method: 'dml', design: 'constant', rows: 6000, width: 10, draws: 1 },
] as const;

export default async function* (): AsyncIterable<Measurement> {
  const cases = CASES.map((own, at) => ({
    ...own,
    trees: METHODS[own.method].trees,
    paths: Array.from({ length: own.draws }, (_, draw) => join(inputFolder('causal'), `${at}-${draw}.csv`)),
  }));
  const python = ownPython('causal', 'test/parity/causal/requirements.txt');
  const { results } = runPeer<{ results: { ms: number; error: number }[] }>(
    'causal.py',
    { cases },
    1,
    python,
  );
  for (const [at, { method: key, design, rows, width, paths }] of cases.entries()) {
    const method = METHODS[key];
    const errors: number[] = [];
    let ms = 0;
    for (const [draw, path] of paths.entries()) {
      const { study, truth } = studyOf((await loadTable(path)).table);
      // Once, like the peer.
      ms += await bestTime(async () => (errors[draw] = await method.run(study, truth)), 1);
    }
    const work = `${method.title}, ${design.replace('_', ' ')}, ${rows.toLocaleString('en-US')} × ${width}`;
    const against = (value: number) => ({ name: method.peer, value });
    yield { work, unit: 'ms', ours: ms / paths.length, peer: against(results[at].ms), target: { ratio: 2 } };
    // One draw's error in an average effect is mostly luck.
    if (key === 'dml' && paths.length === 1) continue;
    const { error } = results[at];
    yield {
      work,
      unit: 'RMSE',
      ours: rootMeanSquare(errors),
      peer: against(error),
      target: { atMost: error },
    };
  }
}
