import type { Estimate, Interval } from '../../stats/interval';
import { ALPHA } from '../../stats/normal';
import { randomInt, shuffledIndices, type Random } from '../../stats/random';
import { sumOf, weightedSum } from '../../stats/sums';

/** Rows are dealt at random into this many batches, and those are resampled: as valid, at a fixed cost. */
const BATCHES = 200;
const RESAMPLES = 500;

export interface Ranked extends Estimate {
  /** The places, from 1, that it takes in 95% of the resamples. */
  readonly rank: Interval;
}

export interface Batches {
  readonly batchOf: Int32Array;
  readonly weights: Float64Array;
}

export function dealBatches(rowWeights: Float64Array, random: Random): Batches {
  const weights = new Float64Array(Math.min(BATCHES, rowWeights.length));
  const batchOf = shuffledIndices(random, rowWeights.length).map((place) => place % weights.length);
  batchOf.forEach((batch, row) => (weights[batch] += rowWeights[row]));
  return { batchOf, weights };
}

function middle(draws: Float64Array): Interval {
  const skipped = Math.floor((draws.length * ALPHA) / 2);
  draws.sort();
  return { low: draws[skipped], high: draws[draws.length - 1 - skipped] };
}

/** Means with percentile bootstrap intervals on their values and ranks, from weighted sums `[item][batch]`. */
export function bootstrapRanking(
  sums: readonly Float64Array[],
  { weights }: Batches,
  random: Random,
): Ranked[] {
  const draws = () => sums.map(() => new Float64Array(RESAMPLES));
  const [values, best, worst] = [draws(), draws(), draws()];
  const counts = new Float64Array(weights.length);
  for (let draw = 0; draw < RESAMPLES; draw++) {
    counts.fill(0);
    for (let pick = 0; pick < counts.length; pick++) counts[randomInt(random, counts.length)]++;
    const total = weightedSum(weights, counts);
    const means = Float64Array.from(sums, (ofItem) => weightedSum(ofItem, counts) / total);
    const ascending = means.toSorted();
    means.forEach((mean, item) => {
      values[item][draw] = mean;
      // Items that tie share all of their places.
      best[item][draw] = means.length - ascending.lastIndexOf(mean);
      worst[item][draw] = means.length - ascending.indexOf(mean);
    });
  }
  return sums.map((ofItem, item) => ({
    value: sumOf(ofItem) / sumOf(weights),
    ...middle(values[item]),
    rank: { low: middle(best[item]).low, high: middle(worst[item]).high },
  }));
}

/** The mean absolute attribution of each input, from values row by row. */
export function rankAttributions(values: Float64Array, weights: Float64Array, random: Random): Ranked[] {
  const width = values.length / weights.length;
  const batches = dealBatches(weights, random);
  const sums = Array.from({ length: width }, () => new Float64Array(batches.weights.length));
  batches.batchOf.forEach((batch, row) =>
    sums.forEach(
      (ofInput, input) => (ofInput[batch] += weights[row] * Math.abs(values[row * width + input])),
    ),
  );
  return bootstrapRanking(sums, batches, random);
}
