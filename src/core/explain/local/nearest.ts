import type { Table } from '../../table/table';
import { entriesOf, type Point } from './points';

/** Gower's distance, from 0 to 1, between a point and each row of a table. */
export type Distances = (point: Point) => Float64Array;

function rangeOf(values: ArrayLike<number>): number {
  let [low, high] = [Infinity, -Infinity];
  for (let row = 0; row < values.length; row++) {
    if (values[row] < low) low = values[row];
    if (values[row] > high) high = values[row];
  }
  return high > low && high - low < Infinity ? high - low : 0;
}

export function distancesTo(rows: Table, categorical: readonly boolean[]): Distances {
  const columns = rows.columns.map((column) => Float64Array.from(entriesOf(column)));
  const ranges = columns.map((entries, at) => (categorical[at] ? 0 : rangeOf(entries)));
  const share = 1 / columns.length;
  return (point) => {
    const sums = new Float64Array(rows.rowCount);
    for (let at = 0; at < columns.length; at++) {
      const [entries, own, perUnit] = [columns[at], point[at], 1 / ranges[at]];
      if (Number.isNaN(own)) {
        for (let row = 0; row < sums.length; row++) if (!Number.isNaN(entries[row])) sums[row] += share;
        continue;
      }
      for (let row = 0; row < sums.length; row++) {
        // A missing entry makes the gap NaN, which counts as wholly different.
        const gap = Math.abs(entries[row] - own) * perUnit;
        if (entries[row] !== own) sums[row] += gap < 1 ? gap * share : share;
      }
    }
    return sums;
  };
}

/** The `count` nearest rows that `admits` allows, nearest first. */
export function nearestRows(distances: Float64Array, count: number, admits: (row: number) => boolean) {
  const nearest: number[] = [];
  distances.forEach((distance, row) => {
    if ((nearest.length === count && distance >= distances[nearest[count - 1]]) || !admits(row)) return;
    nearest.splice(nearest.findLastIndex((other) => distances[other] <= distance) + 1, 0, row);
    nearest.length = Math.min(nearest.length, count);
  });
  return nearest;
}
