// A fitted linear model sits at the bottom of its penalised loss, so on its own training rows that loss has no slope.
import { linearMargins, type LinearForm } from '../model/linear';
import {
  ROWS_NOT_REPLAYED,
  silentSince,
  type Testimony,
  type TrainingRows,
  type Witness,
} from '../model/witness';
import { pick, rowsWhere } from '../stats/indices';
import { sumOf, weightedMean } from '../stats/sums';
import { columnsBehind, featureBlocks, unmixed, type Block } from './blocks';

export interface LinearRecord {
  readonly form: LinearForm;
  /** The loss's slope in the last margin, for one row. */
  readonly slope: (margins: Float64Array, target: number) => number;
  /** As factors of the summed loss, given the total weight. */
  readonly penalties: (totalWeight: number) => { readonly l1: number; readonly l2: number };
  /** Unset where no intercept was fitted; 0 where it is not penalised. */
  readonly interceptPenalty?: number;
  readonly classWeights?: 'balanced' | readonly number[];
  /** The mean slope at which the solver stops; with `relativeTo`, as a share of that at the start. */
  readonly tolerance: number;
  readonly relativeTo?: 'classes' | 'target';
  /** The solver also stops at a step that lowers the mean loss by less than this. */
  readonly leastGain?: number;
  /** `exact` if the solver reached that; `rough` if it went far enough to settle the widest feature. */
  readonly fit: 'exact' | 'rough' | 'unknown';
}

/** Slopes are measured against their sampling error. Another split of the same file leaves about this much. */
const OTHER_SPLIT = 0.5;
const MOST_OF_EXACT_FIT = 0.005;
const MOST_OF_ANY_FIT = 0.05;
/** Collinear columns can get weights that cancel only to the last digits. */
const LARGEST_SOUND_TERM = 1e6;
/** Far more than any choice of rows would leave. */
const GROSS = 6;
/** The correlation of a feature with the residuals that a solver may leave when it stops short, however many the rows. */
const LEFT_UNFITTED = 0.15;
const MOST_CHANCE = 1e-4;
const MOST_BLOCK_CELLS = 2 ** 23;
const TOO_FEW_WEIGHTS = silentSince('it has too few weights, or they are too roughly fitted');

function weightsOf({ classWeights }: LinearRecord, { rows, weights, target }: TrainingRows): Float64Array {
  const given = Float64Array.from(rows, (row) => (typeof weights === 'object' ? weights[row] : 1));
  if (!classWeights) return given;
  const totals: number[] = [];
  rows.forEach((row, at) => (totals[target![row]] = (totals[target![row]] ?? 0) + given[at]));
  const factors =
    classWeights === 'balanced'
      ? totals.map((total) => sumOf(given) / (totals.length * total))
      : classWeights;
  return given.map((weight, at) => weight * factors[target![rows[at]]]);
}

function marginsOf(form: LinearForm, { rows, values, sparse }: Block): Float64Array {
  const width = form.base.length;
  const dense = rowsWhere(form.weights[0].length, (feature) => !sparse(feature));
  const weights = form.weights.map((own) => pick(own, dense));
  const margins = linearMargins({ ...form, weights }, Array.from(dense, values), rows.length);
  form.weights.forEach((own, margin) =>
    own.forEach((weight, feature) => {
      const indicator = sparse(feature);
      for (const row of indicator?.rows ?? []) margins[row * width + margin] += weight * indicator!.on;
    }),
  );
  return margins;
}

/** For each feature: the slope, the sums that give its sampling error, and the mean. */
function slopesOf(record: LinearRecord, training: TrainingRows, weights: Float64Array) {
  const { form } = record;
  const [width, count] = [form.base.length, form.weights[0].length];
  const sums = Array.from({ length: count }, () => ({
    slope: 0,
    first: 0,
    second: 0,
    mean: 0,
    size: 0,
    withTarget: 0,
  }));
  const share = 1 / training.rows.length;
  const meanTarget = weightedMean(pick(training.target!, training.rows), weights);
  let [slope, squares] = [0, 0];
  for (const block of featureBlocks(training, unmixed(count), MOST_BLOCK_CELLS)) {
    const { start, rows } = block;
    const margins = marginsOf(form, block);
    const residuals = Float64Array.from(
      rows,
      (row, at) =>
        weights[start + at] *
        record.slope(margins.subarray(at * width, (at + 1) * width), training.target![row]),
    );
    const centred = Float64Array.from(
      rows,
      (row, at) => weights[start + at] * (training.target![row] - meanTarget),
    );
    for (const residual of residuals) [slope, squares] = [slope + residual, squares + residual ** 2];
    sums.forEach((own, feature) => {
      const add = (row: number, value: number) => {
        const term = residuals[row] * value;
        own.slope += term;
        own.first += term * residuals[row];
        own.second += term * term;
        own.withTarget += centred[row] * value;
        own.mean += value * share;
        own.size += Math.abs(value) * share;
      };
      const indicator = block.sparse(feature);
      if (indicator) return indicator.rows.forEach((row) => add(row, indicator.on));
      const column = block.values(feature);
      for (let row = 0; row < column.length; row++) if (column[row] !== 0) add(row, column[row]);
    });
  }
  return { sums, slope, squares };
}

function testLinear(record: LinearRecord, training: TrainingRows): Testimony {
  const { form, interceptPenalty, fit } = record;
  if (!training.target) return silentSince('its label cannot be replayed');
  if (training.mayBeMore) return ROWS_NOT_REPLAYED;
  const weights = weightsOf(record, training);
  const { sums, slope, squares } = slopesOf(record, training, weights);
  const total = sumOf(weights);
  if (
    sums.some(
      ({ size }, at) =>
        size * Math.abs(form.weights.at(-1)![at]) > LARGEST_SOUND_TERM * Math.sqrt(squares / total),
    )
  )
    return silentSince('its weights are huge and cancel each other');
  const { l1, l2 } = record.penalties(total);
  // A logistic loss starts with residuals of one half, and liblinear takes the smaller class's share of that.
  const atStart = {
    classes: (total * Math.sqrt(1 + sumOf(sums.map(({ size }) => size ** 2)))) / 4,
    target: Math.sqrt(sumOf(sums.map(({ withTarget }) => withTarget ** 2))),
  };
  const tolerance = record.tolerance * (record.relativeTo ? atStart[record.relativeTo] : total);
  // A step short enough for the widest feature gains about (slope / width)² on the others.
  const width = sums.reduce((most, { size }) => Math.max(most, size), 0);
  const stalled = total * width * Math.sqrt(record.leastGain ?? 0);
  const columns = columnsBehind(training, unmixed(sums.length));
  const interceptSlope = slope + (interceptPenalty ?? 0) * form.base.at(-1)!;

  // Centred, since a feature far from 0 would only repeat the intercept.
  const slopes = sums.flatMap((own, at) => {
    const [weight, centre] = [form.weights.at(-1)![at], interceptPenalty === undefined ? 0 : own.mean];
    const error = Math.sqrt(own.second - 2 * centre * own.first + centre ** 2 * squares);
    const whole = own.slope + l2 * weight + l1 * Math.sign(weight);
    const rest = whole - centre * interceptSlope;
    // Least squares centres its features first.
    const slack = tolerance * (record.relativeTo === 'target' ? 1 : 1 + Math.abs(centre));
    const isFlat = !(error > 1e-6 * Math.sqrt(own.second));
    if (isFlat || (weight === 0 && Math.abs(rest) <= l1)) return [];
    return {
      column: columns[at],
      error,
      size: Math.abs(rest) / error,
      mayBeStalled: Math.abs(rest) < stalled * (1 + Math.abs(centre)),
      beyond: Math.max(
        (Math.abs(rest) - slack) / error,
        // A level with one row is fitted exactly, so its own error is mere rounding.
        fit === 'exact' ? (Math.abs(whole) - tolerance) / Math.max(error, Math.sqrt(own.second)) : 0,
      ),
    };
  });
  if (slopes.length === 0) return TOO_FEW_WEIGHTS;

  // Levels of one column are not independent evidence, so each column's largest counts.
  const largest = new Map(
    slopes.toSorted((a, b) => a.size - b.size).map(({ column, size }) => [column, size]),
  );
  const sizes = [
    ...largest.values(),
    ...(interceptPenalty === undefined ? [] : [Math.abs(interceptSlope) / Math.sqrt(squares)]),
  ];
  const chance = sizes.reduce((product, size) => product * Math.min(1, size / OTHER_SPLIT), 1);
  const steepest = slopes.reduce((most, { beyond }) => Math.max(most, beyond), 0);
  if (steepest <= MOST_OF_ANY_FIT) {
    const isLevel = fit !== 'exact' || steepest <= MOST_OF_EXACT_FIT;
    if (!isLevel)
      return silentSince('its weights are close to those that these rows would give, but not equal', true);
    return chance < MOST_CHANCE ? { verdict: 'confirms', untested: [] } : TOO_FEW_WEIGHTS;
  }

  const widest = slopes.reduce((a, b) => (b.error > a.error ? b : a));
  const gross = Math.max(GROSS, LEFT_UNFITTED * Math.sqrt(training.rows.length));
  const isOff =
    fit === 'exact'
      ? slopes.some(({ beyond, mayBeStalled }) => beyond > MOST_OF_ANY_FIT && !mayBeStalled)
      : fit === 'rough' && widest.beyond > gross && !widest.mayBeStalled;
  if (training.mayBeFewer) return ROWS_NOT_REPLAYED;
  if (training.weights === 'unknown') return silentSince('its sample weights cannot be replayed');
  // A gross slope is the fit's own, and no other choice of rows would level it.
  return isOff
    ? { verdict: 'contradicts', cause: 'its weights are not those that these rows would give' }
    : silentSince('its fit may have stopped short of the best weights', steepest < GROSS);
}

export const linearWitness = (record: LinearRecord): Witness => ({
  test: (training) => testLinear(record, training),
});
