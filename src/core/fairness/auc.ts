import { massOf, type Amounts } from './means';
import type { Share } from './metrics';
import { endOfTie, type Ranking } from './ranking';

/**
 * Each group's chance that a positive outscores a negative, ties counting half. `keys` is 2 × group + truth.
 * The size is that of a share with DeLong's variance, drawn towards the largest variance that an AUC can
 * have where one class has few people, since DeLong's is then often far too small.
 */
export function aucByGroup(
  { order, sorted }: Ranking,
  keys: Int32Array,
  groupCount: number,
  amounts: Amounts,
): (Share | undefined)[] {
  const { weights } = amounts;
  const [seen, squares, firsts, seconds] = Array.from({ length: 4 }, () => new Float64Array(2 * groupCount));
  const passHalf = (start: number, end: number) => {
    for (let at = start; at < end; at++) seen[keys[order[at]]] += massOf(amounts, order[at]) / 2;
  };
  for (let start = 0, end = 0; start < order.length; start = end) {
    end = endOfTie(sorted, start);
    passHalf(start, end);
    for (let at = start; at < end; at++) {
      const row = order[at];
      const key = keys[row];
      const mass = massOf(amounts, row);
      const othersBelow = seen[key ^ 1];
      squares[key] += weights ? mass * weights[row] : mass;
      firsts[key] += mass * othersBelow;
      seconds[key] += mass * othersBelow * othersBelow;
    }
    passHalf(start, end);
  }
  return Array.from({ length: groupCount }, (_, group) => {
    const [negatives, positives] = [2 * group, 2 * group + 1].map((key) => {
      const size = seen[key] ** 2 / squares[key];
      const mean = firsts[key] / seen[key] / seen[key ^ 1];
      const spread = Math.max(0, seconds[key] / seen[key] / seen[key ^ 1] ** 2 - mean ** 2);
      return { size, mean, variance: spread / Math.max(1, size - 1) };
    });
    if (Number.isNaN(positives.mean)) return undefined;
    const value = Math.min(1, positives.mean);
    const fewer = Math.min(negatives.size, positives.size);
    const unit = value * (1 - value);
    const variance = ((fewer - 1) * (negatives.variance + positives.variance) + unit / fewer) / fewer;
    return { value, size: unit > 0 ? unit / variance : fewer };
  });
}
