// From the margins between pairs of classes, in the order of `classPairs`, to a score for each class.
import { clamp } from '../../stats/clamp';
import { sigmoid, type Link } from '../link';
import { classPairs } from './support-vectors';

/** Each class's wins. With `breaksTies`, its margins add less than a third of a win, as in scikit-learn. */
export function winsLink(classCount: number, breaksTies: boolean): Link {
  const [pairs, leads] = [classPairs(classCount), new Float64Array(classCount)];
  return (margins, scores) => {
    scores.fill(0);
    leads.fill(0);
    pairs.forEach(([first, second], pair) => {
      scores[margins[pair] > 0 ? first : second]++;
      leads[first] += margins[pair];
      leads[second] -= margins[pair];
    });
    if (breaksTies) leads.forEach((lead, own) => (scores[own] += lead / (3 * (Math.abs(lead) + 1))));
  };
}

const LEAST_PROBABILITY = 1e-7;
const STOPPING_ERROR = 0.005;
const FEWEST_ROUNDS = 100;

/**
 * Platt's curve for each pair, joined by the second method of Wu, Lin and Weng (2004). libsvm stops that early, even
 * for two classes, so it is stopped at the same point here.
 */
export function coupledLink(classCount: number, slopes: Float64Array, shifts: Float64Array): Link {
  const pairs = classPairs(classCount);
  const matrix = Array.from({ length: classCount }, () => new Float64Array(classCount));
  const [shares, products] = [new Float64Array(classCount), new Float64Array(classCount)];

  /** Fills in `matrix × shares`, and gives the quadratic form that is being minimised. */
  function objective(): number {
    let total = 0;
    for (let own = 0; own < classCount; own++) {
      products[own] = 0;
      for (let other = 0; other < classCount; other++) products[own] += matrix[own][other] * shares[other];
      total += shares[own] * products[own];
    }
    return total;
  }

  return (margins, scores) => {
    matrix.forEach((line) => line.fill(0));
    pairs.forEach(([first, second], pair) => {
      const platt = sigmoid(-(slopes[pair] * margins[pair] + shifts[pair]));
      const wins = clamp(platt, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY);
      matrix[first][first] += (1 - wins) ** 2;
      matrix[second][second] += wins ** 2;
      matrix[first][second] = matrix[second][first] = -wins * (1 - wins);
    });
    shares.fill(1 / classCount);
    for (let round = 0; round < Math.max(FEWEST_ROUNDS, classCount); round++) {
      const value = objective();
      if (products.every((product) => Math.abs(product - value) < STOPPING_ERROR / classCount)) break;
      for (let own = 0; own < classCount; own++) {
        const step = (objective() - products[own]) / matrix[own][own];
        shares[own] += step;
        for (let other = 0; other < classCount; other++) shares[other] /= 1 + step;
      }
    }
    scores.set(shares.subarray(classCount - scores.length));
  };
}
