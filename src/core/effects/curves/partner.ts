import { weightedCorrelation } from '../../stats/sums';
import type { Column, Table } from '../../table/table';
import { tidyLevels } from '../../table/tidy';

/** How many standard errors a correlation must reach before a column is named. */
const LEAST_Z = 3;
const FEW_VALUES = 20;

/** How far apart two rows are in a column: in rank for numbers, and 0 or 1 for categories. */
function distanceIn(column: Column): (a: number, b: number) => number {
  const { codes } = tidyLevels(column)!;
  return column.kind === 'numeric'
    ? (a, b) => Math.abs(codes[a] - codes[b])
    : (a, b) => +(codes[a] !== codes[b]);
}

/**
 * The input that interacts most with `input`, judged from its SHAP values alone, so for any model. Rows
 * that agree in `input` can differ in its SHAP value only through interactions, so this is the column
 * whose differences between such neighbours best follow those of the value.
 */
export function strongestPartner(rows: Table, input: number, shap: readonly number[]): number | undefined {
  const column = rows.columns[input];
  const { codes, labels } = tidyLevels(column)!;
  const isSmooth = column.kind === 'numeric' && labels.length > FEW_VALUES;
  const order = shap.map((_, row) => row).sort((a, b) => codes[a] - codes[b]);
  const pairs = order
    .slice(1)
    .map((row, at) => [order[at], row])
    .filter(([a, b]) => isSmooth || codes[a] === codes[b]);
  const gaps = pairs.map(([a, b]) => Math.abs(shap[a] - shap[b]));
  const rounding = 1e-9 * shap.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  if (!gaps.some((gap) => gap > rounding)) return undefined;
  const once = pairs.map(() => 1);
  const strengths = rows.columns.map((other, at) => {
    const distance = distanceIn(other);
    return at === input
      ? 0
      : weightedCorrelation(
          gaps,
          pairs.map(([a, b]) => distance(a, b)),
          once,
        );
  });
  const strongest = Math.max(...strengths);
  return strongest * Math.sqrt(pairs.length) > LEAST_Z ? strengths.indexOf(strongest) : undefined;
}
