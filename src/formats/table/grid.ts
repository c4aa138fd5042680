import { InputError } from '../../core/errors';
import { columnLength, type Column } from '../../core/table/table';
import { ColumnBuilder, expectedRows } from './column-builder';
import { columnCells } from './grid-row';
import type { Layout } from './layout';
import { checkShape, formatCount } from './limits';
import { settleNumbers } from './number-columns';
import { evidentMark, fittingMarks, markCode, readCell, shortNumber, type Notation } from './numbers';
import { OddSpellings } from './odd-spellings';
import type { LoadedTable, ReadRequest } from './reading';
import type { RowBatch } from './row-batch';
import { setIndexAside, withoutFooter } from './trim';

/** As pandas names them: "Unnamed: 3" for a blank, "age.1" for a second "age". */
function distinctNames(names: readonly string[]): string[] {
  const filled = names.map((name, at) => name || `Unnamed: ${at}`);
  const taken = new Set(filled);
  const repeats = new Map<string, number>();
  return filled.map((name) => {
    let repeat = repeats.get(name) ?? 0;
    while (repeat > 0 && taken.has(`${name}.${repeat}`)) repeat++;
    repeats.set(name, repeat + 1);
    const distinct = repeat === 0 ? name : `${name}.${repeat}`;
    taken.add(distinct);
    return distinct;
  });
}

/** Rows of text: a delimited file or a sheet. */
export interface Grid {
  readonly layout: Layout;
  /** Whether `1.234` is taken for a decimal when nothing in the file says otherwise. */
  readonly presumesPoint: boolean;
  /** Columns with a sheet's own decimals, which have a point whatever the cells saved as text have. */
  readonly pointColumns?: ReadonlySet<number>;
  /** Each call starts again from the first data row. */
  batches(): AsyncIterable<RowBatch> | Iterable<RowBatch>;
}

export async function readGrid(grid: Grid, request: ReadRequest): Promise<LoadedTable> {
  const { names, body, hasHeader } = grid.layout;
  const { options } = request;
  const { presumesPoint } = grid;
  const fits = names.map((_, at) => fittingMarks(columnCells(body, at)));
  const known = options.decimal ?? evidentMark(fits, presumesPoint);
  const notation = known ?? (presumesPoint ? 'plain' : 'either');
  const unneeded = new Set(options.unneeded);
  const parsed = distinctNames(names).flatMap((name, place) =>
    unneeded.has(name) ? [] : { name, place, odd: new OddSpellings(options.decimal) },
  );
  const { columns: raw, rowCount: readCount, skipped } = await fillColumns(grid, notation, request, parsed);
  const footed = readCount < request.rowLimit ? withoutFooter(raw) : { columns: raw, notes: [] };
  const placeOf = async (row: number) => `Line ${(await lineOfRow(grid, row)) + 1}`;
  const settled = (await settleNumbers(footed.columns, { known, presumesPoint, placeOf })).map(
    (column, at) => (options.text?.includes(column.name) ? footed.columns[at] : column),
  );
  const spellings = new Map(
    settled.map(({ name }, at) => [name, parsed[at].odd.of(footed.columns[at], settled[at], known)]),
  );
  const isNameless = (at: number) =>
    names[at] === '' || (!hasHeader && !options.names && at === names.length - 1);
  const columns = settled.filter((column, at) => !(isNameless(parsed[at].place) && isEmpty(column)));
  if (columns.length === 0) throw new InputError('The file has no values.');

  const notes = [...grid.layout.notes, ...footed.notes];
  if (known === ',' && !options.decimal) notes.push('Numbers were read with a decimal comma.');
  if (skipped > 0)
    notes.push(`Rows left out for being empty or repeating the header: ${formatCount(skipped)}.`);
  const rowCount = columnLength(columns[0]);
  return setIndexAside({
    table: { rowCount, columns },
    notes,
    spellings,
    decimal: known,
    lostRows: skipped > 0 || rowCount < readCount,
  });
}

async function fillColumns(
  grid: Grid,
  notation: Notation,
  request: ReadRequest,
  parsed: readonly { name: string; place: number; odd: OddSpellings }[],
) {
  const builders = parsed.map(({ name }) => new ColumnBuilder(name));
  for (const builder of builders) if (request.options.text?.includes(builder.name)) builder.turnToText(0);
  // A column that proves to be text after its first batch is read again, for its numbers' exact spelling.
  const lateText = new Set<number>();
  const { rowCount, skipped } = await eachBatch(grid, builders, request, (rows, start) => {
    builders.forEach((builder, at) => {
      if (lateText.has(at)) return;
      const { place, odd } = parsed[at];
      const own = grid.pointColumns?.has(place) ? 'plain' : notation;
      if (builder.values && fillNumbers(builder.values, rows, place, start, own, odd)) return;
      if (builder.values && start > 0) lateText.add(at);
      builder.turnToText(0);
      if (!lateText.has(at)) fillText(builder, rows, place, start);
    });
  });
  if (rowCount === 0) throw new InputError('The file has a header but no rows of data.');
  if (lateText.size > 0) {
    await eachBatch(grid, builders, { ...request, rowLimit: rowCount }, (rows, start) => {
      for (const at of lateText) fillText(builders[at], rows, parsed[at].place, start);
    });
  }
  return { columns: builders.map((builder) => builder.finish(rowCount)), rowCount, skipped };
}

async function eachBatch(
  grid: Grid,
  builders: readonly ColumnBuilder[],
  { rowLimit, job }: ReadRequest,
  fill: (rows: string[][], start: number) => void,
) {
  let skipped = 0;
  let rowCount = 0;
  for await (const batch of grid.batches()) {
    const { rows, share } = batch;
    skipped += batch.skipped;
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
  return { rowCount, skipped };
}

/** False when a cell is not a number. */
function fillNumbers(
  values: Float64Array,
  rows: string[][],
  at: number,
  start: number,
  notation: Notation,
  odd: OddSpellings,
) {
  const mark = markCode(notation);
  for (let row = 0; row < rows.length; row++) {
    const short = shortNumber(rows[row][at], mark);
    values[start + row] = short;
    if (!Number.isNaN(short)) continue;
    const value = readCell(rows[row][at], notation);
    if (value === undefined) return false;
    values[start + row] = value;
    odd.note(rows[row][at], value);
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
