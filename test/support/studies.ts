import { partialOut } from '../../src/core/causal/dml';
import { effectsByRow } from '../../src/core/causal/row-effects';
import type { Study } from '../../src/core/causal/study';
import { UNWATCHED } from '../../src/core/job';
import { sigmoid } from '../../src/core/model/link';
import { rowsWhere } from '../../src/core/stats/indices';
import { randomNormal, seededRandom } from '../../src/core/stats/random';
import { tableOf } from '../../src/core/table/build';
import type { NumericColumn, Table } from '../../src/core/table/table';

/** A simulated table of controls and then `d`, `y` and the true `effect`, as a study. */
export function studyOf({ rowCount, columns }: Table, seed = 0): { study: Study; truth: Float64Array } {
  const [treatment, outcome, truth] = columns.slice(-3).map((column) => {
    const { values } = column as NumericColumn;
    return { values, isBinary: values.every((value) => value === 0 || value === 1) };
  });
  // Fresh columns, so that no bins are remembered from an earlier run.
  const controls = { rowCount, columns: columns.slice(0, -3).map((column) => ({ ...column })) };
  const weights = new Float64Array(rowCount).fill(1);
  return { study: { controls, treatment, outcome, weights, seed }, truth: truth.values };
}

export async function forestEffects(study: Study, trees: number) {
  const [{ folds, partiallyLinear: moments }] = await partialOut(study, { repeats: 1 }, UNWATCHED);
  const learning = rowsWhere(study.weights.length, () => true);
  const others = new Int32Array();
  return effectsByRow(
    study.controls,
    { binned: folds.binned, moments, learning, others, trees, seed: study.seed },
    UNWATCHED,
  );
}

export const rootMeanSquare = (errors: ArrayLike<number>): number =>
  Math.sqrt(Array.from(errors).reduce((sum, error) => sum + error * error, 0) / errors.length);

interface Design {
  readonly rows: number;
  readonly effect: (a: number) => number;
  readonly isAmount?: boolean;
}

/** `a` and `b` raise the treatment and the outcome alike, so the raw difference is too large. */
export function simulate({ rows, effect, isAmount }: Design, seed: number) {
  const random = seededRandom(1000 + seed);
  return Array.from({ length: rows }, () => {
    const [a, b] = [randomNormal(random), randomNormal(random)].map((value) => Number(value.toFixed(1)));
    const pull = 0.5 * a + 0.5 * Math.tanh(2 * b);
    const d = isAmount ? pull + randomNormal(random) : Number(random() < sigmoid(pull));
    const y = effect(a) * d + a + Math.sin(1.5 * b) + randomNormal(random);
    return { a, b, d, y, effect: effect(a) };
  });
}

export function simulatedStudy(design: Design, seed: number) {
  const rows = simulate(design, seed);
  const names = ['a', 'b', 'd', 'y', 'effect'] as const;
  return studyOf(
    tableOf(Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]))),
    seed,
  );
}
