import { InputError } from '../../core/errors';
import type { Column } from '../../core/table/table';
import { ColumnBuilder, expectedRows } from './column-builder';
import { columnCells, distinctNames, isBlank, sameCells, type Layout } from './layout';
import { checkShape } from './limits';
import { settleNumbers } from './number-columns';
import { evidentMark, fittingMarks, readCell } from './numbers';
import type { DecimalMark } from './options';
import type { LoadedTable, ReadRequest } from './reading';

/** Data rows, each with a cell for every name in the layout. */
export interface RowBatch {
  readonly rows: string[][];
  /** The line on which each row starts, from 0. */
  readonly lines: number[];
  readonly share: number;
}

/** Rows of text: a delimited file or a sheet. */
export interface Grid {
  readonly layout: Layout;
  /** Whether `1.234` is taken for a decimal when nothing in the file says otherwise. */
  readonly presumesPoint: boolean;
  /** Each call starts again from the first data row. */
  batches(): AsyncIterable<RowBatch> | Iterable<RowBatch>;
}

/** Blank rows are not data, nor is the header again where files were concatenated. */
export const isDataRow = (cells: readonly string[], { header }: Layout): boolean =>
  !cells.every(isBlank) && !(header && cells[0] === header[0] && sameCells(header, cells));

export async function readGrid(grid: Grid, request: ReadRequest): Promise<LoadedTable> {
  const { names, body, notes } = grid.layout;
  const known =
    request.options.decimal ?? evidentMark(names.map((_, at) => fittingMarks(columnCells(body, at))));
  const decimal = known ?? (grid.presumesPoint ? '.' : undefined);
  const builders = distinctNames(names).map((name) => new ColumnBuilder(name));

  // A column that proves to be text after its first batch is read again, for its numbers' exact spelling.
  const lateText = new Set<number>();
  const rowCount = await eachBatch(grid, builders, request, (rows, start) => {
    builders.forEach((builder, at) => {
      if (lateText.has(at)) return;
      if (builder.values && fillNumbers(builder.values, rows, at, start, decimal)) return;
      if (builder.values && start > 0) lateText.add(at);
      builder.turnToText(0);
      if (!lateText.has(at)) fillText(builder, rows, at, start);
    });
  });
  if (rowCount === 0) throw new InputError('The file has a header but no rows of data.');
  if (lateText.size > 0) {
    await eachBatch(grid, builders, { ...request, rowLimit: rowCount }, (rows, start) => {
      for (const at of lateText) fillText(builders[at], rows, at, start);
    });
  }

  const columns = await settleNumbers(
    builders.map((builder) => builder.finish(rowCount)),
    { known, placeOf: async (row) => `Line ${(await lineOfRow(grid, row)) + 1}` },
  );
  const isNameless = (at: number) => names[at] === '' || (!grid.layout.header && !request.options.names);
  const kept = columns.filter((column, at) => !(isNameless(at) && isEmpty(column)));
  const loaded = { table: { rowCount, columns: kept }, notes: [...notes] };
  if (known === ',' && !request.options.decimal) loaded.notes.push('Numbers were read with a decimal comma.');
  return setIndexAside(loaded);
}

async function eachBatch(
  grid: Grid,
  builders: readonly ColumnBuilder[],
  { rowLimit, job }: ReadRequest,
  fill: (rows: string[][], start: number) => void,
): Promise<number> {
  let rowCount = 0;
  for await (const { rows, share } of grid.batches()) {
    const start = rowCount;
    rowCount = Math.min(rowCount + rows.length, rowLimit);
    checkShape(rowCount, builders.length);
    const capacity = expectedRows(rowCount, share, builders.length, rowLimit);
    for (const builder of builders) builder.reserve(rowCount, capacity);
    fill(rowCount === rowLimit ? rows.slice(0, rowCount - start) : rows, start);
    if (rowCount === rowLimit) break;
    job.progress(share);
    await job.checkpoint();
  }
  return rowCount;
}

/** False when a cell is not a number. */
function fillNumbers(values: Float64Array, rows: string[][], at: number, start: number, mark?: DecimalMark) {
  for (let row = 0; row < rows.length; row++) {
    const value = readCell(rows[row][at], mark);
    if (value === undefined) return false;
    values[start + row] = value;
  }
  return true;
}

function fillText(builder: ColumnBuilder, rows: string[][], at: number, start: number): void {
  for (let row = 0; row < rows.length; row++) builder.setText(start + row, rows[row][at]);
}

async function lineOfRow(grid: Grid, row: number): Promise<number> {
  let start = 0;
  for await (const { lines } of grid.batches()) {
    if (row < start + lines.length) return lines[row - start];
    start += lines.length;
  }
  throw new InputError('The file changed while it was being read.');
}

const isEmpty = (column: Column) => column.kind === 'numeric' && column.values.every(Number.isNaN);

function setIndexAside(loaded: LoadedTable): LoadedTable {
  const [index, ...columns] = loaded.table.columns;
  const isIndex =
    columns.length > 0 &&
    index.name === 'Unnamed: 0' &&
    index.kind === 'numeric' &&
    index.values.every(Number.isInteger);
  if (!isIndex) return loaded;
  const notes = [...loaded.notes, 'The unnamed first column was taken for row numbers.'];
  return { table: { ...loaded.table, columns }, notes, index };
}
