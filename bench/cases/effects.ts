import { join } from 'node:path';
import { partialDependence } from '../../src/core/effects/curves/partial-dependence';
import { marginScorer, predictionScorer } from '../../src/core/explain/scorer';
import { sweepOver } from '../../src/core/effects/curves/tree-sweep';
import { errorLoss } from '../../src/core/effects/importance/losses';
import { permutationImportance } from '../../src/core/effects/importance/permutation';
import { bindModel } from '../../src/core/model/bind/bind';
import { columnOf } from '../../src/core/table/build';
import type { NumericColumn } from '../../src/core/table/table';
import { loadModel } from '../../src/runtime/load-model';
import { loadTable } from '../../src/runtime/load-table';
import { bestTime, inputFolder, runPeer, type Measurement } from '../harness';

const [POINTS, REPEATS] = [100, 5];
const CASES = [
  { library: 'xgboost', title: 'XGBoost', rows: 1000, width: 8 },
  { library: 'xgboost', title: 'XGBoost', rows: 20_000, width: 20 },
  { library: 'lightgbm', title: 'LightGBM', rows: 10_000, width: 12 },
  { library: 'forest', title: 'random forest', rows: 10_000, width: 12 },
];

type Timed = { ms: number; values: number[] };
type Peers = Record<'woodelf' | 'brute' | 'shuffle', Timed> & { grids: number[][] };

function requireClose(work: string, ours: ArrayLike<number>, theirs: readonly number[], tolerance: number) {
  if (!theirs.every((value, at) => Math.abs(value - ours[at]) <= tolerance))
    throw new Error(`${work}: the peer disagrees.`);
}

const fromFirst = (values: ArrayLike<number>) => Array.from(values, (value) => value - values[0]);

async function* compare({ title, ...shape }: (typeof CASES)[number]): AsyncIterable<Measurement> {
  const folder = inputFolder(`effects/${shape.library}-${shape.rows}x${shape.width}`);
  const peers = runPeer<Peers>('effects.py', { folder, ...shape, points: POINTS, repeats: REPEATS });
  const { table } = await loadTable(join(folder, 'rows.csv'));
  const { model, rows } = bindModel(await loadModel(join(folder, 'model.pkl'), { threads: 1 }), table, {
    label: 'label',
  });
  const data = { rows, weights: new Float64Array(rows.rowCount).fill(1) };
  const sweeps = peers.grids.map((grid, input) => sweepOver([input], [columnOf('grid', grid)]));
  const measure = async (
    name: string,
    peer: string,
    { ms }: Timed,
    ratio: number,
    work: () => Promise<void>,
  ) =>
    ({
      work: `${name}, ${title}, ${shape.rows.toLocaleString('en-US')} × ${shape.width}`,
      unit: 'ms',
      ours: await bestTime(work),
      peer: { name: peer, value: ms },
      target: { ratio },
    }) as const;

  // Woodelf works on margins only, and centres its curves.
  yield await measure('PDP of every column, margin', 'Woodelf', peers.woodelf, 2, async () => {
    const [first] = await partialDependence(marginScorer(model, 0), data, sweeps);
    // It explains a forest's first class.
    const sign = shape.library === 'forest' ? -1 : 1;
    requireClose('PDP', fromFirst(first.map((value) => sign * value)), fromFirst(peers.woodelf.values), 1e-4);
  });
  yield await measure('PDP of one column, probability', 'scikit-learn', peers.brute, 2, async () => {
    const [first] = await partialDependence(predictionScorer(model, 0), data, [sweeps[0]]);
    requireClose('PDP', first, peers.brute.values, 1e-6);
  });
  const loss = errorLoss((table.columns.at(-1) as NumericColumn).values, 1, 0.5);
  const options = { groups: sweeps.map(({ inputs }) => inputs), repeats: REPEATS, seed: 0 };
  yield await measure('Permutation importance', 'scikit-learn', peers.shuffle, 3, async () => {
    const { importances } = await permutationImportance(model, data, loss, options);
    requireClose(
      'Importance',
      importances.map(({ value }) => value),
      peers.shuffle.values,
      1 / Math.sqrt(shape.rows),
    );
  });
}

export default async function* (): AsyncIterable<Measurement> {
  for (const each of CASES) yield* compare(each);
}
