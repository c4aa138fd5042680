import { shuffledIndices, type Random } from '../../../stats/random';

/** Row indices in ascending order of score. */
export const orderByScore = (scores: Float64Array): Int32Array =>
  new Int32Array(scores.length).map((_, row) => row).sort((a, b) => scores[a] - scores[b]);

/**
 * `count` equally weighted draws from `rows`, one from each equal slice of their weight. With `rows` in
 * order of score, the draws' mean score is close to the true one. A heavy row may be drawn repeatedly.
 */
export function stratifiedDraws(
  rows: ArrayLike<number>,
  weights: Float64Array | undefined,
  count: number,
  random: Random,
): Int32Array {
  const weightAt = (index: number) => weights?.[rows[index]] ?? 1;
  let total = 0;
  for (let index = 0; index < rows.length; index++) total += weightAt(index);
  const draws = new Int32Array(count);
  for (let draw = 0, index = 0, reached = weightAt(0); draw < count; draw++) {
    const point = ((draw + random()) * total) / count;
    while (reached <= point && index < rows.length - 1) reached += weightAt(++index);
    draws[draw] = rows[index];
  }
  return draws;
}

export const shuffled = (items: Int32Array, random: Random): Int32Array =>
  shuffledIndices(random, items.length).map((index) => items[index]);

/**
 * The mean of equally weighted draws (draws × inputs), with standard errors, given what the means must
 * add up to. This is the regression estimator of survey sampling: each input takes the part of the
 * shortfall that its covariance with the draws' sums predicts.
 */
export function calibratedMean(draws: Float64Array, inputCount: number, knownSum: number) {
  const count = draws.length / inputCount;
  const means = new Float64Array(inputCount);
  const sums = new Float64Array(count);
  for (let draw = 0; draw < count; draw++) {
    for (let i = 0; i < inputCount; i++) {
      means[i] += draws[draw * inputCount + i] / count;
      sums[draw] += draws[draw * inputCount + i];
    }
  }
  const meanSum = means.reduce((sum, mean) => sum + mean, 0);
  const variances = new Float64Array(inputCount);
  const covariances = new Float64Array(inputCount);
  for (let draw = 0; draw < count; draw++) {
    for (let i = 0; i < inputCount; i++) {
      const deviation = draws[draw * inputCount + i] - means[i];
      variances[i] += deviation ** 2 / count;
      covariances[i] += (deviation * (sums[draw] - meanSum)) / count;
    }
  }
  const sumVariance = covariances.reduce((sum, covariance) => sum + covariance, 0);
  const shortfall = knownSum - meanSum;
  // Regression cannot reach beyond the spread of the sums; there, the shortfall goes by size of effect.
  const regress = shortfall ** 2 < sumVariance;
  const claims = regress
    ? covariances
    : means.map((mean, i) => Math.sqrt(mean ** 2 + variances[i]) + Number.EPSILON);
  const allClaims = claims.reduce((sum, claim) => sum + claim, 0);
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
