import { InputError } from '../../core/errors';
import { ColumnBuilder, expectedRows } from '../table/column-builder';
import { checkRowLength, checkShape, MAX_NESTING } from '../table/limits';
import { settleNumbers } from '../table/number-columns';
import type { ReadOptions } from '../table/options';
import type { LoadedTable, ReadRequest, TextSource } from '../table/reading';
import { scanList } from './list';

type JsonObject = Record<string, unknown>;

const SHAPES = 'Save one object on each line, or a list of them, as to_json(orient="records") does.';

/** The lines that hold a row, with their numbers from 0. */
async function* scanLines(source: TextSource, { skipRows = 0 }: ReadOptions) {
  let unfinished = '';
  let line = 0;
  for await (const { text, share } of source()) {
    checkRowLength(unfinished.length, line, ` ${SHAPES}`);
    const parts = (unfinished + text).split(text.includes('\r') ? /\r\n?|\n/ : '\n');
    unfinished = parts.pop()!;
    const batch = { texts: [] as string[], lines: [] as number[], share };
    for (const part of parts) {
      if (line++ < skipRows || part.trim() === '') continue;
      batch.texts.push(part);
      batch.lines.push(line - 1);
    }
    yield batch;
  }
}

/** The objects of a file that has one on each line, or all in one list. */
async function* scanObjects(source: TextSource, options: ReadOptions) {
  let head = '';
  for await (const { text } of source()) if ((head = text.trimStart()) !== '') break;
  yield* /^\[\s*[{\]]/.test(head) ? scanList(source) : scanLines(source, options);
}

/** The table row that starts on a line of the file, both from 0. */
export async function jsonlRowAtLine(source: TextSource, options: ReadOptions, line: number) {
  let start = 0;
  for await (const { lines } of scanObjects(source, options)) {
    if (lines.at(-1)! >= line) return lines.includes(line) ? start + lines.indexOf(line) : undefined;
    start += lines.length;
  }
  return undefined;
}

/** Strings are matched only to step over them. */
const BEYOND_JSON = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*|NaN|-?Infinity/g;

/** Rewrites Python's `NaN` and `Infinity`, and quotes whole numbers that a double would round. */
const asStrictJson = (text: string): string =>
  text.replace(BEYOND_JSON, (token) => {
    if (token === 'NaN') return 'null';
    if (token.endsWith('Infinity')) return token.replace('Infinity', '1e999');
    return /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
  });

const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function parseRow(text: string, line: number): JsonObject {
  let row: unknown;
  try {
    row = JSON.parse(/:\s*-?\d{16}|NaN|Infinity/.test(text) ? asStrictJson(text) : text);
  } catch {
    throw new InputError(`Line ${line + 1} does not start a valid JSON object. ${SHAPES}`);
  }
  if (!isObject(row)) throw new InputError(`Line ${line + 1} is not a JSON object, such as {"age": 31}.`);
  return row;
}

function checkNesting(value: unknown, depth: number, line: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth >= MAX_NESTING) {
    throw new InputError(`Line ${line + 1} nests deeper than ${MAX_NESTING} levels, which is the limit.`);
  }
  for (const part of Object.values(value)) checkNesting(part, depth + 1, line);
}

/** Columns in order of first appearance. Nested objects flatten to `outer.inner`, as `json_normalize` does. */
class RowCollector {
  readonly builders = new Map<string, ColumnBuilder>();
  rowCount = 0;
  private capacity = 0;

  reserve(moreRows: number, share: number, rowLimit: number): void {
    const needed = this.rowCount + moreRows;
    checkShape(needed, this.builders.size);
    if (needed > this.capacity) this.capacity = expectedRows(needed, share, this.builders.size, rowLimit);
    for (const builder of this.builders.values()) builder.reserve(this.capacity, this.capacity);
  }

  add(row: JsonObject, line: number, prefix = ''): void {
    for (const key in row) {
      const value = row[key];
      if (typeof value === 'object') checkNesting(value, 1, line);
      const name = prefix === '' ? key : prefix + key;
      if (isObject(value)) this.add(value, line, `${name}.`);
      else (this.builders.get(name) ?? this.addColumn(name)).append(this.rowCount, value);
    }
  }

  private addColumn(name: string): ColumnBuilder {
    checkShape(this.rowCount, this.builders.size + 1);
    const builder = new ColumnBuilder(name);
    builder.reserve(this.capacity, this.capacity);
    this.builders.set(name, builder);
    return builder;
  }
}

export async function readJsonl(
  source: TextSource,
  { options, rowLimit, job }: ReadRequest,
): Promise<LoadedTable> {
  const rows = new RowCollector();
  for await (const { texts, lines, share } of scanObjects(source, options)) {
    const count = Math.min(texts.length, rowLimit - rows.rowCount);
    rows.reserve(count, share, rowLimit);
    for (let at = 0; at < count; at++, rows.rowCount++) rows.add(parseRow(texts[at], lines[at]), lines[at]);
    if (rows.rowCount === rowLimit) break;
    job.progress(share);
    await job.checkpoint();
  }
  const { rowCount, builders } = rows;
  if (builders.size === 0) throw new InputError('The file is empty.');
  if (rowCount === 1 && rowLimit > 1 && [...builders.keys()].some((name) => /^(data|.*\.\d+)$/.test(name)))
    throw new InputError(`The file is one object that holds a whole table. ${SHAPES}`);
  const read = [...builders.values()].map((builder) => builder.finishAppending(rowCount));
  const settled = await settleNumbers(read, {
    known: options.decimal,
    presumesPoint: true,
    placeOf: (row) => Promise.resolve(`Object ${row + 1}`),
  });
  const columns = settled.map((column, at) => (options.text?.includes(column.name) ? read[at] : column));
  return { table: { rowCount, columns }, notes: [] };
}
