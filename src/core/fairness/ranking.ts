import { massOf, type Amounts } from '../stats/moments';
import { orderBy } from '../stats/order';

/** The rows that have a value and some weight, from the lowest value up. */
export interface Ranking {
  readonly order: Int32Array;
  readonly sorted: Float64Array;
}

export function rank(values: Float64Array, amounts: Amounts): Ranking {
  const rows = new Int32Array(values.length);
  let count = 0;
  for (let row = 0; row < values.length; row++)
    if (!Number.isNaN(values[row]) && massOf(amounts, row) > 0) rows[count++] = row;
  const order = orderBy(values, rows.subarray(0, count));
  const sorted = new Float64Array(count);
  for (let at = 0; at < count; at++) sorted[at] = values[order[at]];
  return { order, sorted };
}

/** Where the run of equal values that begins at `start` ends. */
export function endOfTie(sorted: Float64Array, start: number): number {
  let end = start + 1;
  while (end < sorted.length && sorted[end] === sorted[start]) end++;
  return end;
}

/** For each ascending share, the lowest value with more than that share of the weight at or below it. */
export function valuesAt({ order, sorted }: Ranking, shares: readonly number[], amounts: Amounts): number[] {
  let total = 0;
  for (let at = 0; at < order.length; at++) total += massOf(amounts, order[at]);
  let [at, passed] = [0, 0];
  return shares.map((share) => {
    while (at < order.length - 1 && passed + massOf(amounts, order[at]) <= share * total)
      passed += massOf(amounts, order[at++]);
    return sorted[at];
  });
}

/** The shares that cut a whole into `count` equal parts. */
export const evenShares = (count: number): number[] =>
  Array.from({ length: count - 1 }, (_, cut) => (cut + 1) / count);

/** The part of a ranking from `start` to `end`. */
export const partOfRanking = ({ order, sorted }: Ranking, start: number, end?: number): Ranking => ({
  order: order.subarray(start, end),
  sorted: sorted.subarray(start, end),
});

/** For each row, how many of the ascending `edges` its value reaches; 0 for rows that are not ranked. */
export function binsOf({ order, sorted }: Ranking, edges: readonly number[], rowCount: number): Int32Array {
  const bins = new Int32Array(rowCount);
  for (let at = 0, bin = 0; at < order.length; at++) {
    while (bin < edges.length && edges[bin] <= sorted[at]) bin++;
    bins[order[at]] = bin;
  }
  return bins;
}
