import { InputError, quoteList } from '../errors';
import { tidyText } from './cells';

/** One value of a table. NaN is the missing value of every column. */
export type Cell = number | string;

export interface NumericColumn {
  readonly kind: 'numeric';
  readonly name: string;
  readonly values: Float64Array;
}

export type Codes = Int8Array | Int16Array | Int32Array;

export interface CategoryColumn {
  readonly kind: 'category';
  readonly name: string;
  /** Index into `levels`, or -1 for an empty cell. */
  readonly codes: Codes;
  /** Exactly as in the file, padding and `?` included, because a model may know them so. See `tidyLevels`. */
  readonly levels: readonly string[];
}

export type Column = NumericColumn | CategoryColumn;

/** Immutable, so results derived from a table or column may be cached against it. */
export interface Table {
  readonly rowCount: number;
  readonly columns: readonly Column[];
}

export function cellAt(column: Column, row: number): Cell {
  if (column.kind === 'numeric') return column.values[row];
  const code = column.codes[row];
  return code < 0 ? NaN : column.levels[code];
}

export const columnLength = (column: Column): number =>
  column.kind === 'numeric' ? column.values.length : column.codes.length;

export const columnNames = (table: Table): string[] => table.columns.map((column) => column.name);

/** The narrowest array that can index `levelCount` levels. */
export function allocateCodes(length: number, levelCount: number): Codes {
  if (levelCount <= 0x80) return new Int8Array(length);
  return levelCount <= 0x8000 ? new Int16Array(length) : new Int32Array(length);
}

/** The column of that exact name, or else the only one that differs just in letter case or padding. */
export function findColumn(table: Table, name: string): Column | undefined {
  const exact = table.columns.find((column) => column.name === name);
  if (exact) return exact;
  const wanted = tidyText(name);
  const alike = table.columns.filter((column) => tidyText(column.name) === wanted);
  return alike.length === 1 ? alike[0] : undefined;
}

/** `role` words the refusal: "the label", "a protected attribute". */
export function requireColumn(table: Table, name: string, role: string): Column {
  const column = findColumn(table, name);
  if (column) return column;
  throw new InputError(
    `The data has no column "${name}" to use as ${role}. Its columns are ${quoteList(columnNames(table), 20)}.`,
  );
}

export function takeRows(table: Table, rows: ArrayLike<number>): Table {
  return { rowCount: rows.length, columns: table.columns.map((column) => takeColumnRows(column, rows)) };
}

export function takeColumnRows(column: Column, rows: ArrayLike<number>): Column {
  if (column.kind === 'numeric') {
    const values = new Float64Array(rows.length);
    for (let i = 0; i < rows.length; i++) values[i] = column.values[rows[i]];
    return { ...column, values };
  }
  const codes = allocateCodes(rows.length, column.levels.length);
  for (let i = 0; i < rows.length; i++) codes[i] = column.codes[rows[i]];
  return { ...column, codes };
}

/** Rows `start` to `end` (exclusive), sharing the table's memory. */
export function sliceRows(table: Table, start: number, end: number): Table {
  const columns = table.columns.map((column) =>
    column.kind === 'numeric'
      ? { ...column, values: column.values.subarray(start, end) }
      : { ...column, codes: column.codes.subarray(start, end) },
  );
  return { rowCount: Math.min(end, table.rowCount) - start, columns };
}
