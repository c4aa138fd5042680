import { interpolatedQuantile } from '../stats/quantiles';
import { cellNumber, isMissing } from '../table/cells';
import { cellAt, type Cell, type Column } from '../table/table';
import { compareCells } from './cell-functions';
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

/** Gaps are skipped, as pandas and scikit-learn skip them. */
export function measure(name: Statistic, at: number, column: Column, rows: Int32Array): Cell {
  if (name === 'mode') {
    const counts = [...tally(column, rows)].filter(([cell]) => !isMissing(cell));
    return counts.sort(([a, first], [b, second]) => second - first || compareCells(a, b)).at(0)?.[0] ?? NaN;
  }
  const all = new Float64Array(rows.length);
  let count = 0;
  let sum = 0;
  for (let i = 0; i < rows.length; i++) {
    const number =
      column.kind === 'numeric' ? column.values[rows[i]] : (cellNumber(cellAt(column, rows[i])) ?? NaN);
    if (Number.isNaN(number)) continue;
    all[count++] = number;
    sum += number;
  }
  const numbers = all.subarray(0, count);
  if (name === 'quantile') return interpolatedQuantile(numbers.sort(), at);

  if (name === 'sum' || name === 'mean') return name === 'sum' ? sum : sum / count;
  let squares = 0;
  for (let i = 0; i < count; i++) squares += (numbers[i] - sum / count) ** 2;
  return Math.sqrt(squares / (name === 'std' ? count - 1 : count));
}
