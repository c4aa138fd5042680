import { quietly, type Job } from '../job';
import { TreeGrower } from '../learn/grower';
import { SLOT, type BinnedExamples } from '../learn/histogram';
import { fitLinear } from '../learn/linear';
import { gatherExamples, startingMargin, type Training } from '../learn/training';
import { logit, sigmoid } from '../model/link';
import { clamp } from '../stats/clamp';
import { shuffledIndices, type Random } from '../stats/random';
import { sumOf, weightedSum } from '../stats/sums';
import { tidyLevels } from '../table/tidy';
import type { Table } from '../table/table';
import { residuals, type Variable } from './study';

/** The controls, and the rows dealt into folds. */
export interface Folds {
  readonly controls: Table;
  readonly binned: BinnedExamples;
  readonly count: number;
  readonly foldOf: Uint8Array;
}

const MOST_ROUNDS = 400;
/** Boosting stops after this many rounds that lower the held-out error by less than `LEAST_GAIN` of it. */
const PATIENCE = 8;
const LEAST_GAIN = 5e-4;
/** From this many rows on, fewer and larger steps do as well. */
const MANY_ROWS = 20_000;
/** A linear fit costs the square of its terms, so categories with more levels are left to the trees. */
const MOST_LINEAR_LEVELS = 30;
const LEAST_CHANCE = 1e-6;

/** Folds of equal size that share out each value of a binary `strata` evenly. */
export function dealFolds(random: Random, count: number, { values, isBinary }: Variable): Uint8Array {
  const order = shuffledIndices(random, values.length);
  const foldOf = new Uint8Array(values.length);
  const dealt = [0, 0];
  for (const row of order) foldOf[row] = dealt[isBinary ? values[row] : 0]++ % count;
  return foldOf;
}

/**
 * Predicts each row from the other folds' rows of non-zero weight. Trees are boosted once from a
 * constant and once from a linear fit, and the two are blended by their held-out error.
 */
export async function crossFit(
  folds: Folds,
  target: Variable,
  weights: Float64Array,
  job: Job,
): Promise<Float64Array> {
  const { controls, count, foldOf } = folds;
  const trainings = Array.from({ length: count }, (_, fold) => ({
    task: target.isBinary ? ('binary' as const) : ('regression' as const),
    target: target.values,
    weights: weights.map((weight, row) => (foldOf[row] === fold ? 0 : weight)),
  }));
  const linearStarts = [];
  for (const training of trainings) linearStarts.push(await linearMargins(controls, training, job));
  const constantStarts = trainings.map((training) =>
    new Float64Array(weights.length).fill(startingMargin(training, gatherExamples(controls, training))),
  );
  const fromLinear = await boostFolds(folds, target, weights, linearStarts, job);
  const fromConstant = await boostFolds(folds, target, weights, constantStarts, job);
  return blend(fromConstant, fromLinear, target.values, weights);
}

/** The mixture of two held-out predictions that is nearest to `target`, with at most `mostShare` of the second. */
export function blend(
  first: Float64Array,
  second: Float64Array,
  target: Float64Array,
  weights: Float64Array,
  mostShare = 1,
): Float64Array {
  const gap = residuals(second, first);
  const weightedGap = gap.map((value, row) => value * weights[row]);
  const best = weightedSum(residuals(target, first), weightedGap) / weightedSum(gap, weightedGap);
  const share = clamp(best || 0, 0, mostShare);
  return first.map((value, row) => value + share * gap[row]);
}

async function linearMargins(controls: Table, training: Training, job: Job): Promise<Float64Array> {
  const columns = controls.columns.filter(
    (column) => column.kind === 'numeric' || tidyLevels(column, MOST_LINEAR_LEVELS),
  );
  const table = { ...controls, columns };
  const scores = await (await fitLinear(table, training, quietly(job))).predict(table, quietly(job));
  if (training.task === 'regression') return scores;
  return scores.map((score) => logit(clamp(score, LEAST_CHANCE, 1 - LEAST_CHANCE)));
}

/**
 * Boosts every fold's `margins` in step, and returns the held-out predictions of the best round.
 * A fold's own rows ride along with no gradient, so they reach their leaves without shaping them.
 */
async function boostFolds(
  { controls, binned, foldOf }: Folds,
  { values: target, isBinary }: Variable,
  weights: Float64Array,
  margins: readonly Float64Array[],
  job: Job,
): Promise<Float64Array> {
  const size = target.length;
  const used = weights.reduce((count, weight) => count + Number(weight > 0), 0);
  const [rate, maxLeaves] = used >= MANY_ROWS ? [0.2, 16] : [0.15, 6];
  const training = { task: 'regression', target } as const;
  const grower = new TreeGrower(binned, gatherExamples(controls, training), training, {
    maxLeaves,
    maxDepth: Infinity,
    // The grower counts riders too.
    minLeafSize: (clamp(used / 100, 5, 20) * size) / used,
    minLeafHessian: 1e-3,
    minGain: 0,
    l2: (2 * sumOf(weights)) / used,
    categorySmoothing: 10,
  });
  const heldOut = new Float64Array(size);
  let best = { error: Infinity, round: 0, predictions: heldOut };
  for (let round = 0; round <= MOST_ROUNDS && round - best.round <= PATIENCE; round++) {
    let error = 0;
    for (const [fold, margin] of margins.entries()) {
      const own = { fold, foldOf, margin, target, weights, isBinary };
      error += writeGradients(grower.gradients, heldOut, own);
      await grower.grow((step, members) => {
        for (let at = 0; at < members.length; at++) margin[members[at]] += rate * step;
        return rate * step;
      }, job);
      await job.checkpoint();
    }
    if (error < best.error * (1 - LEAST_GAIN)) best = { error, round, predictions: heldOut.slice() };
  }
  return best.predictions;
}

interface FoldState {
  readonly fold: number;
  readonly foldOf: Uint8Array;
  readonly margin: Float64Array;
  readonly target: Float64Array;
  readonly weights: Float64Array;
  readonly isBinary: boolean;
}

/** Also notes the predictions for the fold's own rows, and returns their squared error. */
function writeGradients(gradients: Float64Array, heldOut: Float64Array, state: FoldState): number {
  const { fold, foldOf, margin, target, weights, isBinary } = state;
  let error = 0;
  for (let row = 0; row < margin.length; row++) {
    const score = isBinary ? sigmoid(margin[row]) : margin[row];
    let weight = weights[row];
    if (foldOf[row] === fold) {
      heldOut[row] = score;
      error += weight * (score - target[row]) ** 2;
      weight = 0;
    }
    gradients[SLOT * row] = weight * (score - target[row]);
    gradients[SLOT * row + 1] = isBinary ? weight * score * (1 - score) : weight;
  }
  return error;
}
