import { InputError } from '../../core/errors';
import { readGrid, type Grid } from '../table/grid';
import { isBlank, type GridRow } from '../table/grid-row';
import { findLayout, type Layout } from '../table/layout';
import type { ReadOptions } from '../table/options';
import type { LoadedTable, ReadRequest, TextSource } from '../table/reading';
import { RowBatch } from '../table/row-batch';
import { tabbedSource } from './aligned';
import { sampleRows } from './dialect';
import { lineBreakCount, RecordScanner } from './records';
import { setting } from '../../core/settings';

const HEAD_LINES = 50;
const HEAD_LENGTH = 8_000_000;

export const readCsv = async (source: TextSource, request: ReadRequest): Promise<LoadedTable> =>
  readGrid(await openCsv(source, request.options), request);

/** The table row that covers a line of the file, both from 0. */
export async function csvRowAtLine(source: TextSource, options: ReadOptions, line: number) {
  let start = 0;
  for await (const { rows, lines } of (await openCsv(source, options)).batches()) {
    const row = lines.findLastIndex((first) => first <= line);
    if (row >= 0 && line <= lines[row] + lineBreakCount(rows[row].join())) return start + row;
    if (row < lines.length - 1) break;
    start += rows.length;
  }
  return undefined;
}

async function readHead(source: TextSource, lineCount: number): Promise<string> {
  let head = '';
  for await (const { text } of source()) {
    head += text;
    lineCount -= lineBreakCount(text);
    if (lineCount <= 0 || head.length > HEAD_LENGTH) break;
  }
  return head;
}

async function openCsv(source: TextSource, options: ReadOptions): Promise<Grid> {
  const head = await readHead(source, HEAD_LINES + (options.skipRows ?? 0));
  if (/^[^\n]{0,99}\0/.test(head)) {
    throw new InputError(`This is not a text file, or it needs ${setting('encoding')} (such as utf-16le).`);
  }
  const { separator, gap, rows } = sampleRows(head, options.skipRows, options.separator);
  const layout = findLayout(rows, options);
  return {
    layout,
    presumesPoint: separator === ',' || gap !== undefined,
    batches: () => scanRows(gap ? tabbedSource(source, gap) : source, layout, separator),
  };
}

async function* scanRows(source: TextSource, layout: Layout, separator: string) {
  const scanner = new RecordScanner(separator, layout.dataLine);
  for await (const { text, share } of source()) {
    scanner.append(text);
    const batch = new RowBatch(layout, share);
    for (let row; (row = scanner.next());) batch.add(fitWidth(row, layout), row.line);
    yield batch;
  }
  scanner.end();
}

/** Only empty cells may be surplus, and only cells of unnamed last columns may be absent. */
function fitWidth({ cells, line }: GridRow, { names, hasHeader }: Layout): string[] {
  if (cells.length === names.length || cells.every(isBlank)) return cells;
  if (cells.slice(names.length).every(isBlank) && names.slice(cells.length).every(isBlank)) {
    return names.map((_, at) => cells[at] ?? '');
  }
  const fix =
    cells.length > names.length ? 'Put quotes around cells that hold the separator' : 'Complete or remove it';
  throw new InputError(
    `Line ${line + 1} has ${cells.length} ${cells.length === 1 ? 'cell' : 'cells'}, but the ` +
      `${hasHeader ? 'header' : 'first row'} has ${names.length}. ${fix}, or check ${setting('separator')} and ${setting('skipRows')}.`,
  );
}
