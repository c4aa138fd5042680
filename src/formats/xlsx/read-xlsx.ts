import { InputError, quoteList } from '../../core/errors';
import { tidyText } from '../../core/table/cells';
import { spell } from '../table/column-builder';
import { readGrid } from '../table/grid';
import { findLayout, SAMPLE_ROWS, type Layout } from '../table/layout';
import type { LoadedTable, ReadRequest } from '../table/reading';
import { RowBatch } from '../table/row-batch';
import { readSheets } from './workbook';
import { setting } from '../../core/settings';

type Sheets = Awaited<ReturnType<typeof readSheets>>;
type Rows = Sheets[number]['data'];

const BATCH_ROWS = 1024;

/** The named sheet, or else the first that holds a table, which passes over most cover sheets. */
function chooseSheet(sheets: Sheets, name: string | undefined) {
  const chosen =
    name === undefined
      ? (sheets.find(({ data }) => data.length > 1 && data[0].length > 1) ??
        sheets.find(({ data }) => data.length > 0))
      : sheets.find(({ sheet }) => tidyText(sheet) === tidyText(name));
  if (chosen?.data.length) return chosen;
  if (name === undefined) throw new InputError('The workbook is empty.');
  if (chosen) throw new InputError(`Sheet "${chosen.sheet}" is empty.`);
  throw new InputError(
    `There is no sheet "${name}". The sheets are ${quoteList(sheets.map(({ sheet }) => sheet))}.`,
  );
}

function* batchesOf(data: Rows, layout: Layout): Iterable<RowBatch> {
  for (let start = layout.dataLine; start < data.length; start += BATCH_ROWS) {
    const end = Math.min(start + BATCH_ROWS, data.length);
    const batch = new RowBatch(layout, end / data.length);
    for (let line = start; line < end; line++) batch.add(data[line].map(spell), line);
    yield batch;
  }
}

function decimalColumns(data: Rows): Set<number> {
  const columns = new Set<number>();
  for (const row of data) row.forEach((cell, at) => typeof cell === 'number' && columns.add(at));
  return columns;
}

export async function readXlsx(bytes: Uint8Array, request: ReadRequest): Promise<LoadedTable> {
  const { options, rowLimit } = request;
  const { skipRows = 0 } = options;
  const sheets = await readSheets(bytes, skipRows + SAMPLE_ROWS + rowLimit);
  const { sheet, data } = chooseSheet(sheets, options.sheet);
  const sample = data
    .slice(skipRows, skipRows + SAMPLE_ROWS)
    .map((row, at) => ({ cells: row.map(spell), line: skipRows + at }));
  const layout = findLayout(sample, options);
  const loaded = await readGrid(
    {
      layout,
      presumesPoint: true,
      pointColumns: decimalColumns(data),
      batches: () => batchesOf(data, layout),
    },
    request,
  );
  const others = sheets.filter((other) => other.sheet !== sheet && other.data.length > 0);
  if (options.sheet === undefined && others.length > 0) {
    loaded.notes.unshift(
      `Sheet "${sheet}" was read. Choose ${quoteList(others.map((other) => other.sheet))} with ${setting('sheet')}.`,
    );
  }
  return loaded;
}
