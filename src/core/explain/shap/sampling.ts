import { countTo } from '../../stats/indices';
import { randomInt, shuffledIndices, type Random } from '../../stats/random';

const STRATA = 1024;

/** How many of the ascending `bounds` are at most `value`. */
function rankOf(bounds: Float64Array, value: number): number {
  let [low, high] = [0, bounds.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (bounds[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Row indices in ascending order of score, as finely as sampling needs: a counting sort into strata. */
export function orderByScore(scores: Float64Array): Int32Array {
  const count = Math.min(STRATA, scores.length);
  const bounds = new Float64Array(count)
    .map((_, i) => scores[Math.floor((i * scores.length) / count)])
    .sort();
  const strata = new Int32Array(scores.length).map((_, row) => rankOf(bounds, scores[row]));
  const starts = new Int32Array(count + 2);
  for (const stratum of strata) starts[stratum + 1]++;
  for (let stratum = 1; stratum <= count; stratum++) starts[stratum] += starts[stratum - 1];
  const order = new Int32Array(scores.length);
  strata.forEach((stratum, row) => (order[starts[stratum]++] = row));
  return order;
}

/** Draws so many rows, each standing for the same weight. A heavy row may be drawn repeatedly. */
export type Drawer = (count: number, random: Random) => Int32Array;

/** Draws once from each equal slice of the weight. With `rows` in order of score, the mean score is near the true one. */
export function stratifiedDrawer(rows: ArrayLike<number>, weights?: Float64Array): Drawer {
  let total = 0;
  const reached = new Float64Array(rows.length).map((_, i) => (total += weights?.[rows[i]] ?? 1));
  const isEven = !weights || reached.every((_, i) => weights[rows[i]] === weights[rows[0]]);
  return (count, random) => {
    const drawn = new Int32Array(count);
    for (let draw = 0; draw < count; draw++) {
      const share = (draw + random()) / count;
      const rank = isEven ? Math.floor(share * rows.length) : rankOf(reached, share * total);
      drawn[draw] = rows[Math.min(rank, rows.length - 1)];
    }
    return drawn;
  };
}

/**
 * Draws × slots rows, stratified over all and dealt so that each draw has one from every part of the order.
 * Any slot is as likely to get one part as another.
 */
export function drawSlots(draw: Drawer, drawCount: number, slots: number, random: Random): Int32Array {
  const drawn = draw(drawCount * slots, random);
  const dealt = new Int32Array(drawn.length);
  const turns = new Int32Array(drawCount).map(() => randomInt(random, slots));
  for (let part = 0; part < slots; part++) {
    const places = shuffledIndices(random, drawCount);
    for (let at = 0; at < drawCount; at++)
      dealt[at * slots + ((part + turns[at]) % slots)] = drawn[part * drawCount + places[at]];
  }
  return dealt;
}

/**
 * The mean of equally weighted draws (draws × inputs), with standard errors, given what the means must
 * add up to. This is the regression estimator of survey sampling: each input takes the part of the
 * shortfall that its covariance with the draws' sums predicts. Only the inputs in `summed` count towards the sum.
 */
export function calibratedMean(
  draws: Float64Array,
  inputCount: number,
  knownSum: number,
  summed: Iterable<number> = countTo(inputCount),
) {
  const sumOf = (values: Float64Array, first = 0) => {
    let sum = 0;
    for (const i of summed) sum += values[first + i];
    return sum;
  };
  const count = draws.length / inputCount;
  const means = new Float64Array(inputCount);
  const sums = new Float64Array(count);
  for (let draw = 0; draw < count; draw++) {
    for (let i = 0; i < inputCount; i++) means[i] += draws[draw * inputCount + i] / count;
    sums[draw] = sumOf(draws, draw * inputCount);
  }
  const meanSum = sumOf(means);
  const variances = new Float64Array(inputCount);
  const covariances = new Float64Array(inputCount);
  for (let draw = 0; draw < count; draw++) {
    for (let i = 0; i < inputCount; i++) {
      const deviation = draws[draw * inputCount + i] - means[i];
      variances[i] += deviation ** 2 / count;
      covariances[i] += (deviation * (sums[draw] - meanSum)) / count;
    }
  }
  const sumVariance = sumOf(covariances);
  const shortfall = knownSum - meanSum;
  // Regression cannot reach beyond the spread of the sums; there, the shortfall goes by size of effect.
  const regress = shortfall ** 2 < sumVariance;
  const claims = regress
    ? covariances
    : means.map((mean, i) => Math.sqrt(mean ** 2 + variances[i]) + Number.EPSILON);
  const allClaims = sumOf(claims);
  return {
    means: means.map((mean, i) => mean + (shortfall * claims[i]) / allClaims),
    errors: variances.map((variance, i) => {
      const explained = regress ? covariances[i] ** 2 / sumVariance : 0;
      return Math.sqrt(Math.max(variance - explained, 0) / Math.max(count - 2, 1));
    }),
  };
}

/**
 * The weighted mean over baselines of draws (baselines × repeats × inputs). Standard errors come from
 * the spread of each baseline's repeats, since the baselines themselves are not sampled.
 */
export function weightedMean(draws: Float64Array, inputCount: number, shares: Float64Array) {
  const repeats = draws.length / inputCount / shares.length;
  const means = new Float64Array(inputCount);
  const variances = new Float64Array(inputCount);
  shares.forEach((share, baseline) => {
    for (let i = 0; i < inputCount; i++) {
      const first = baseline * repeats * inputCount + i;
      let [mean, squares] = [0, 0];
      for (let repeat = 0; repeat < repeats; repeat++) mean += draws[first + repeat * inputCount] / repeats;
      for (let repeat = 0; repeat < repeats; repeat++)
        squares += (draws[first + repeat * inputCount] - mean) ** 2;
      means[i] += share * mean;
      variances[i] += (share ** 2 * squares) / (repeats * Math.max(repeats - 1, 1));
    }
  });
  return { means, errors: variances.map(Math.sqrt) };
}
