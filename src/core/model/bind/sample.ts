import type { Column, Table } from '../../table/table';

/** At most `count` row numbers, spread over the table without keeping step with any period in it. */
export function spreadRows(rowCount: number, count: number): number[] {
  if (rowCount <= count) return Array.from({ length: rowCount }, (_, row) => row);
  const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
  return Array.from({ length: count }, (_, i) =>
    Math.floor(((i + ((i * GOLDEN_RATIO) % 1)) * rowCount) / count),
  );
}

const MOST_LEVELS = 1000;

/** The rows with a column's least, greatest and first missing value, or the first row of each level. */
function unusualRows(column: Column): number[] {
  if (column.kind === 'category') {
    const firstRow = new Int32Array(column.levels.length + 1).fill(-1);
    for (let row = column.codes.length - 1; row >= 0; row--) firstRow[column.codes[row] + 1] = row;
    return [...firstRow.filter((row) => row >= 0).subarray(0, MOST_LEVELS)];
  }
  const { values } = column;
  let [least, greatest, missing] = [0, 0, 0];
  for (let row = 0, low = Infinity, high = -Infinity; row < values.length; row++) {
    const value = values[row];
    if (value < low) [low, least] = [value, row];
    if (value > high) [high, greatest] = [value, row];
    if (Number.isNaN(value)) missing ||= row;
  }
  return [least, greatest, missing];
}

/** A spread of rows, and the rare ones on which two implementations are likeliest to differ. */
export const tellingRows = (table: Table, count: number): number[] => [
  ...new Set([
    ...spreadRows(table.rowCount, count),
    ...(table.rowCount > count ? table.columns.flatMap(unusualRows) : []),
  ]),
];

export interface Spread {
  /** Ascending, without missing values. */
  readonly values: Float64Array;
  readonly distinct: number;
  readonly min: number;
  readonly max: number;
  readonly mean: number;
  readonly deviation: number;
  /** The median size of the values other than zero. */
  readonly typical: number;
  readonly whole: boolean;
  /** What the values are rounded to, if to two decimals or fewer. Scaled values hardly ever are. */
  readonly step?: number;
}

export const isMultiple = (value: number, step: number) =>
  Math.abs(value / step - Math.round(value / step)) < 1e-3;

export const medianSize = (values: Float64Array): number =>
  values.map(Math.abs).sort()[values.length >> 1] ?? 0;

export function spreadOf(all: Float64Array): Spread {
  const values = all.filter(Number.isFinite).sort();
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  return {
    values,
    distinct: values.filter((value, i) => value !== values[i - 1]).length,
    min: values[0],
    max: values[values.length - 1],
    mean,
    deviation: Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length),
    typical: medianSize(values.filter((value) => value !== 0)),
    whole: values.every(Number.isInteger),
    step: [1, 0.1, 0.01].find((step) => values.every((value) => isMultiple(value, step))),
  };
}
