import { InputError } from '../../../core/errors';
import { cellAt, type Cell, type Table } from '../../../core/table/table';
import type { CellValue } from '../../../protocol/audit';
import type { RowRange } from '../contract/attributions';
import type { Data } from '../../../engine/open/data';

export const cellValue = (cell: Cell): CellValue =>
  // JSON has no infinity.
  Number.isNaN(cell) ? null : cell === Infinity ? '∞' : cell === -Infinity ? '−∞' : cell;

export const cellsOfRow = (table: Table, row: number): CellValue[] =>
  table.columns.map((column) => cellValue(cellAt(column, row)));

/** The rows asked for, less any that the script filters out, since the model may not be able to take those. */
export function rowsInRange(range: RowRange, data: Data): Int32Array {
  const { rowCount } = data.table;
  const { first, last } = range === 'all' ? { first: 0, last: rowCount - 1 } : range;
  if (!(first >= 0 && first <= last && last < rowCount)) {
    throw new InputError(
      `There is no row ${first < 0 ? first : last}: the data has ${rowCount} rows, counted from 0.`,
    );
  }
  const rows =
    data.kept?.filter((row) => row >= first && row <= last) ??
    new Int32Array(last - first + 1).map((_, at) => first + at);
  if (rows.length === 0)
    throw new InputError('The training script filters this row out, so the model was not made for it.');
  return rows;
}

const MOST_VALUES = 2_000_000;

export function requireFewEnough(rows: Int32Array, valuesPerRow: number): void {
  const most = Math.floor(MOST_VALUES / valuesPerRow);
  if (rows.length > most)
    throw new InputError(
      `${rows.length} rows are too many to explain with this method. Choose at most ${most}.`,
    );
}

/** A flat, row-by-row array as one plain array for each row. */
export const splitRowsOf = (flat: Float64Array, width: number): number[][] =>
  Array.from({ length: flat.length / width }, (_, row) =>
    Array.from(flat.subarray(row * width, (row + 1) * width)),
  );
