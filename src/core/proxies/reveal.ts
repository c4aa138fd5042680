import { binOf } from '../stats/quantiles';
import { randomInt, seededRandom } from '../stats/random';
import { cutsOf } from '../table/coarse';
import type { Column } from '../table/table';
import { tidyLevels } from '../table/tidy';

/** A column reduced to unordered bins, so that any shape of relation shows. */
export interface Bins {
  readonly codes: Int32Array;
  readonly count: number;
}

const MOST_EXACT_NUMBERS = 64;
const QUANTILE_BINS = 32;
const FOLDS = 5;
/** Rows standing for more people than this are split evenly among folds instead of one by one. */
const MOST_DEALT = 200;

/** Missing cells get a bin of their own, since being missing can reveal a group too. */
export function binColumn(column: Column, people?: Float64Array): Bins {
  const levels = tidyLevels(column, column.kind === 'numeric' ? MOST_EXACT_NUMBERS : Infinity);
  if (levels) return { codes: levels.codes.map((code) => code + 1), count: levels.labels.length + 1 };
  const values = column.kind === 'numeric' ? column.values : new Float64Array();
  const edges = Float64Array.from(new Set(cutsOf(values, QUANTILE_BINS, people).slice(1)));
  const codes = new Int32Array(values.length);
  for (let row = 0; row < codes.length; row++) {
    if (Number.isNaN(values[row])) continue;
    // A value that is itself an edge may fill many rows (zero, a cap), so it gets its own bin.
    const bin = binOf(edges, values[row]);
    codes[row] = 1 + 2 * bin - Number(bin > 0 && edges[bin - 1] === values[row]);
  }
  return { codes, count: 2 * edges.length + 2 };
}

/** People dealt into folds for one two-class question: parallel arrays, a row perhaps more than once. */
export interface Deal {
  readonly rows: Int32Array;
  /** 2 × fold + class. */
  readonly slots: Uint8Array;
  readonly weights: Float64Array;
  readonly sizes: readonly [number, number];
}

/** `classes` is 0 or 1 for the rows to use, and -1 for the rest. */
export function dealFolds(
  classes: Int8Array,
  seed: number,
  people?: Float64Array,
  weights?: Float64Array,
): Deal {
  const random = seededRandom(seed);
  const capacity = classes.length * (people ? FOLDS : 1);
  const deal = {
    rows: new Int32Array(capacity),
    slots: new Uint8Array(capacity),
    weights: new Float64Array(capacity),
  };
  const sizes: [number, number] = [0, 0];
  const perFold = new Float64Array(FOLDS);
  let length = 0;
  for (let row = 0; row < classes.length; row++) {
    if (classes[row] < 0) continue;
    const count = people ? people[row] : 1;
    sizes[classes[row]] += count;
    if (count > MOST_DEALT) perFold.fill(count / FOLDS);
    else for (let person = 0; person < count; person++) perFold[randomInt(random, FOLDS)]++;
    for (let fold = 0; fold < FOLDS; fold++) {
      if (perFold[fold] === 0) continue;
      deal.rows[length] = row;
      deal.slots[length] = 2 * fold + classes[row];
      deal.weights[length++] = perFold[fold] * (weights ? weights[row] : 1);
      perFold[fold] = 0;
    }
  }
  return { ...deal, rows: deal.rows.subarray(0, length), sizes };
}

/**
 * How well the bins tell the two classes apart, as an AUC on held-out rows: each fold is ranked by the
 * class shares that the other folds show for each bin. 0.5 is chance. O(rows + bins · log bins).
 */
export function heldOutAuc(bins: Bins, { rows, slots, weights }: Deal): number {
  const stride = 2 * FOLDS;
  const inFold = new Float64Array(bins.count * stride);
  for (let at = 0; at < rows.length; at++) inFold[bins.codes[rows[at]] * stride + slots[at]] += weights[at];
  const inBin = new Float64Array(2 * bins.count);
  const overall = [0, 0];
  inFold.forEach((weight, at) => {
    inBin[2 * Math.floor(at / stride) + (at & 1)] += weight;
    overall[at & 1] += weight;
  });
  const prior = overall[1] / (overall[0] + overall[1]);
  // One average row's worth of the overall share steadies rare bins and ranks unseen ones in the middle.
  const priorWeight = (overall[0] + overall[1]) / rows.length;

  let ordered = 0;
  let pairs = 0;
  for (let fold = 0; fold < FOLDS; fold++) {
    const byShare = new Map<number, [number, number]>();
    for (let bin = 0; bin < bins.count; bin++) {
      const zeros = inFold[bin * stride + 2 * fold];
      const ones = inFold[bin * stride + 2 * fold + 1];
      if (zeros + ones === 0) continue;
      const otherOnes = inBin[2 * bin + 1] - ones;
      const share = (otherOnes + prior * priorWeight) / (inBin[2 * bin] - zeros + otherOnes + priorWeight);
      const tied = byShare.get(share) ?? [0, 0];
      byShare.set(share, [tied[0] + zeros, tied[1] + ones]);
    }
    let zerosBelow = 0;
    let onesSeen = 0;
    for (const share of Float64Array.from(byShare.keys()).sort()) {
      const [zeros, ones] = byShare.get(share)!;
      ordered += ones * (zerosBelow + zeros / 2);
      zerosBelow += zeros;
      onesSeen += ones;
    }
    pairs += zerosBelow * onesSeen;
  }
  return pairs > 0 ? ordered / pairs : 0.5;
}

/**
 * How many standard errors a held-out AUC lies above chance. The Mann–Whitney null variance is doubled,
 * since a fluke that two folds share counts for each of them.
 */
export const aucZ = (auc: number, { sizes: [zeros, ones] }: Deal): number =>
  (auc - 0.5) / Math.sqrt((zeros + ones + 1) / (6 * zeros * ones));
