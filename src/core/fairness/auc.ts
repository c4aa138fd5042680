import { massOf, type Amounts } from '../stats/moments';
import type { Share } from './metrics';
import { endOfTie, type Ranking } from './ranking';

/** By key: the weight, the squared weight, and two moments of how much of the other class lies below each person. */
function placements({ order, sorted }: Ranking, keys: Int32Array, count: number, amounts: Amounts) {
  const { weights } = amounts;
  const [seen, tied, squares, firsts, seconds] = Array.from({ length: 5 }, () => new Float64Array(count));
  // Gathered first, so that the reads from all over memory do not wait for each other.
  const ranked = new Int32Array(order.length);
  for (let at = 0; at < order.length; at++) ranked[at] = keys[order[at]];
  for (let start = 0, end: number; start < order.length; start = end) {
    end = endOfTie(sorted, start);
    const isTie = end - start > 1;
    if (isTie) for (let at = start; at < end; at++) tied[ranked[at]] += massOf(amounts, order[at]);
    for (let at = start; at < end; at++) {
      const key = ranked[at];
      const mass = massOf(amounts, order[at]);
      const othersBelow = seen[key ^ 1] + tied[key ^ 1] / 2;
      squares[key] += weights ? mass * weights[order[at]] : mass;
      firsts[key] += mass * othersBelow;
      seconds[key] += mass * othersBelow * othersBelow;
      if (!isTie) seen[key] += mass;
    }
    for (let at = start; isTie && at < end; at++) {
      seen[ranked[at]] += tied[ranked[at]];
      tied[ranked[at]] = 0;
    }
  }
  return { seen, squares, firsts, seconds };
}

/**
 * Each group's chance that a positive outscores a negative, ties counting half. `keys` is 2 × group + truth.
 * The size is that of a share with DeLong's variance, drawn towards the largest variance that an AUC can
 * have where one class has few people, since DeLong's is then often far too small.
 */
export function aucByGroup(
  ranking: Ranking,
  keys: Int32Array,
  groupCount: number,
  amounts: Amounts,
): (Share | undefined)[] {
  const { seen, squares, firsts, seconds } = placements(ranking, keys, 2 * groupCount, amounts);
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
