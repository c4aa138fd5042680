import { interpolatedQuantile } from '../stats/quantiles';
import { sumOf } from '../stats/sums';
import { mapColumn } from '../table/build';
import { isMissing } from '../table/cells';
import { cellAt, takeColumnRows, type Cell, type Column, type NumericColumn } from '../table/table';
import { compareCells, toNumber } from './cell-functions';
import type { Statistic } from './recipe';

/** How often each value occurs in the rows, in order of first appearance. */
export function tally(column: Column, rows: Int32Array): Map<Cell, number> {
  const counts = new Map<Cell, number>();
  for (const row of rows) {
    const cell = cellAt(column, row);
    counts.set(cell, (counts.get(cell) ?? 0) + 1);
  }
  return counts;
}

const BLOCK = 128;

/** numpy's pairwise sum, to the last bit, since that decides the side of a value that lies right on a tree's threshold. */
function pairwiseSum(values: Float64Array): number {
  const { length } = values;
  if (length > BLOCK) {
    const half = (length >> 4) << 3;
    return pairwiseSum(values.subarray(0, half)) + pairwiseSum(values.subarray(half));
  }
  const [lanes, whole] = [new Float64Array(8), length - (length % 8)];
  for (let at = 0; at < whole; at++) lanes[at & 7] += values[at];
  let sum = lanes[0] + lanes[1] + (lanes[2] + lanes[3]) + (lanes[4] + lanes[5] + (lanes[6] + lanes[7]));
  for (let at = whole; at < length; at++) sum += values[at];
  return sum;
}

/** Gaps are skipped, as pandas and scikit-learn skip them. For `byRow`, see `ScriptReading.sumsByRow`. */
export function measure(name: Statistic, at: number, column: Column, rows: Int32Array, byRow = false): Cell {
  if (name === 'mode') {
    const counts = [...tally(column, rows)].filter(([cell]) => !isMissing(cell));
    return counts.sort(([a, first], [b, second]) => second - first || compareCells(a, b)).at(0)?.[0] ?? NaN;
  }
  const numeric = column.kind === 'numeric' ? column : mapColumn(column, toNumber);
  const { values } = takeColumnRows(numeric, rows) as NumericColumn;
  let count = 0;
  for (let i = 0; i < values.length; i++) if (!Number.isNaN(values[i])) count++;
  if (name === 'quantile') return interpolatedQuantile(values.sort().subarray(0, count), at);
  const terms = new Float64Array(values.length);
  const sumAbout = (centre: number, isSquared: boolean) => {
    for (let i = 0; i < values.length; i++) {
      const off = values[i] - centre || 0;
      terms[i] = isSquared ? off * off : off;
    }
    return byRow ? sumOf(terms) : pairwiseSum(terms);
  };
  const sum = sumAbout(0, false);
  if (name === 'sum' || name === 'mean') return name === 'sum' ? sum : sum / count;
  const squares = sumAbout(sum / count, true);
  if (name === 'std') return Math.sqrt(squares / (count - 1));
  return Math.sqrt(Math.max(0, squares - sumAbout(sum / count, false) ** 2 / count) / count);
}
