import { binOf, quantiles } from '../../stats/quantiles';
import { isMissingMark } from '../../table/cells';
import type { Column } from '../../table/table';
import { cellOfEntry, entriesOf } from '../local/points';

/** How a column may change. */
export interface Freedom {
  readonly direction: 'any' | 'up' | 'down' | 'none';
  readonly isCategorical: boolean;
  /** A categorical column's entries from lowest to highest, where they have an order. */
  readonly order?: readonly number[];
}

/** The changes open to one column. Every value offered occurs in the data. */
export interface Moves {
  allows(from: number, to: number): boolean;
  /** A few values that span those allowed. */
  coarse(from: number): number[];
  /** The allowed values short of `to`, nearest to `from` first. */
  between(from: number, to: number): number[];
  /** From 0 to 1: the share of the data that the change passes. */
  effort(from: number, to: number): number;
}

/** The 1st to the 99th percentile: values beyond are too rare to suggest. */
const PERCENTILES = Array.from({ length: 99 }, (_, at) => (at + 1) / 100);
const COARSE_STEPS = 4;
const MOST_CATEGORIES = 30;
const UNORDERED_EFFORT = 0.5;

/** Evenly spaced items, the last among them. */
const spread = (items: number[]) =>
  items.filter((_, at) => (items.length - 1 - at) % Math.ceil(items.length / COARSE_STEPS) === 0);

function commonest(column: Column, weights?: Float64Array): number[] {
  const totals = new Map<number, number>();
  const entries = entriesOf(column);
  for (let row = 0; row < entries.length; row++)
    totals.set(entries[row], (totals.get(entries[row]) ?? 0) + (weights?.[row] ?? 1));
  return [...totals]
    .filter(([entry, total]) => total > 0 && !isMissingMark(String(cellOfEntry(column, entry))))
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_CATEGORIES)
    .map(([entry]) => entry);
}

/** `ladder` ascends by `rankOf`, which is NaN for a value that has no place on it. */
function orderedMoves(ladder: number[], rankOf: (entry: number) => number, { direction }: Freedom): Moves {
  const ranks = ladder.map(rankOf);
  const rungs = [...new Set(ladder)];
  const allows = (from: number, to: number) => {
    const rise = rankOf(to) - rankOf(from);
    const isOnLadder = rankOf(to) >= ranks[0] && rankOf(to) <= ranks[ranks.length - 1];
    return isOnLadder && (direction === 'any' ? rise !== 0 : direction === 'up' ? rise > 0 : rise < 0);
  };
  const outwards = (from: number, sign: number) => {
    const side = rungs.filter((to) => allows(from, to) && !(sign * (rankOf(to) - rankOf(from)) < 0));
    return sign > 0 ? side : side.reverse();
  };
  return {
    allows,
    coarse: (from) => [...new Set([1, -1].flatMap((sign) => spread(outwards(from, sign))))],
    between(from, to) {
      const sign = Math.sign(rankOf(to) - rankOf(from));
      return outwards(from, sign).filter((entry) => sign * (rankOf(to) - rankOf(entry)) > 0);
    },
    effort: (from, to) =>
      Number.isNaN(rankOf(from))
        ? UNORDERED_EFFORT
        : Math.abs(binOf(ranks, rankOf(to)) - binOf(ranks, rankOf(from))) / ranks.length,
  };
}

const unorderedMoves = (choices: number[]): Moves => ({
  allows: (from, to) => to !== from && choices.includes(to),
  coarse: (from) => choices.filter((to) => to !== from),
  between: () => [],
  effort: () => UNORDERED_EFFORT,
});

export function movesOf(column: Column, freedom: Freedom, weights?: Float64Array): Moves {
  const { direction, isCategorical, order } = freedom;
  if (direction === 'none') return unorderedMoves([]);
  if (order) {
    const ranks = new Map(order.map((entry, rank) => [entry, rank]));
    return orderedMoves([...order], (entry) => ranks.get(entry) ?? NaN, freedom);
  }
  if (column.kind === 'category' || (isCategorical && direction === 'any'))
    return unorderedMoves(direction === 'any' ? commonest(column, weights) : []);
  const ladder = quantiles(column.values, PERCENTILES, weights).filter(Number.isFinite);
  // A rare flag has one value at every percentile, and its other one is still worth trying.
  const values = new Set(ladder).size > 1 ? ladder : commonest(column, weights).sort((a, b) => a - b);
  return orderedMoves(values, (entry) => entry, freedom);
}
