import { InputError } from '../../core/errors';
import { checkShape } from './limits';
import { fittingMarks, isNumberText } from './numbers';
import type { ReadOptions } from './options';

/** One row of a text file or a sheet. */
export interface GridRow {
  readonly cells: string[];
  /** Where it starts, from 0. */
  readonly line: number;
}

/** Where the table lies in a grid of text, and what its columns are called. */
export interface Layout {
  /** One per cell of a row; empty where the file gives no name. */
  readonly names: readonly string[];
  readonly header?: readonly string[];
  /** The line of the header, or of the first row where there is none. */
  readonly firstLine: number;
  /** The sample's data rows. */
  readonly body: readonly GridRow[];
  readonly notes: readonly string[];
}

export const isBlank = (cell: string): boolean => cell.trim() === '';
export const sameCells = (a: readonly string[], b: readonly string[]): boolean =>
  a.every((cell, at) => cell === (b[at] ?? ''));
export const columnCells = (rows: readonly GridRow[], at: number): string[] =>
  rows.map(({ cells }) => cells[at] ?? '');

const filledCount = ({ cells }: GridRow) => cells.filter((cell) => !isBlank(cell)).length;
const isNumeric = (cells: readonly string[]) => fittingMarks(cells).length > 0 && cells.some(isNumberText);

/** The most frequent count; of equally frequent ones, the first. */
export function commonest(counts: readonly number[]): number {
  const times = new Map<number, number>();
  for (const count of counts) times.set(count, (times.get(count) ?? 0) + 1);
  return [...times].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}

/** Whether `row` names the columns of `body`, rather than being its first row. */
function isHeader(row: GridRow, rest: readonly GridRow[]): boolean {
  const body = rest.filter(({ cells }) => !sameCells(row.cells, cells));
  const columns = row.cells.map((cell, at) => ({ cell, below: columnCells(body, at) }));
  if (columns.some(({ cell, below }) => fittingMarks([cell]).length === 0 && isNumeric(below))) return true;
  const words = columns.filter(({ cell }) => fittingMarks([cell]).length === 0);
  const recurring = words.filter(({ cell, below }) => below.includes(cell)).length;
  if (recurring > words.length / 2) return false;
  // Numbers name columns only when they count up: pandas' default names, or years.
  const numbers = row.cells.filter(isNumberText);
  if (numbers.length === 0) return true;
  const countsUp = numbers.every((cell, at) => cell.trim() === String(Number(numbers[0]) + at));
  return countsUp && numbers.length > 1 && (Number(numbers[0]) === 0 || words.length > 0);
}

/** How many rows at the top are titles or comments: they fill few cells, or lie above a fuller header. */
function titleCount(rows: readonly GridRow[]): number {
  const usual = commonest(rows.slice(rows.length >> 1).map(filledCount));
  const followsIndex = ({ cells }: GridRow) => isBlank(cells[0]) && !cells.slice(1).some(isBlank);
  const isTitle = (row: GridRow, at: number) => {
    const next = rows.at(at + 1);
    if (!next || followsIndex(row)) return false;
    if (filledCount(row) <= usual / 2) return true;
    const nextIsWordy = !next.cells.some(isNumberText) && rows.at(at + 2)?.cells.some(isNumberText) === true;
    const isLess = filledCount(row) < filledCount(next) || row.cells[0].startsWith('#');
    return (isLess || row.cells.length !== next.cells.length) && nextIsWordy && filledCount(next) >= usual;
  };
  return rows.findIndex((row, at) => !isTitle(row, at));
}

/** Works out the layout from a file's first rows. */
export function findLayout(sample: readonly GridRow[], options: ReadOptions): Layout {
  const filled = sample.filter((row) => filledCount(row) > 0);
  if (filled.length === 0) {
    throw new InputError(options.skipRows ? 'Nothing is left after --skip-rows.' : 'The file is empty.');
  }
  checkShape(1, filled[0].cells.length);
  let titles = options.skipRows === undefined ? titleCount(filled) : 0;
  const headed = (at: number) => options.header ?? isHeader(filled[at], filled.slice(at + 1));
  // Above bare data, a short line is likelier a faulty header than a title; its rows are then refused.
  if (titles > 0 && !options.names && options.header === undefined && !headed(titles)) titles--;
  const [first, ...rest] = filled.slice(titles);
  const header = headed(titles) ? first.cells : undefined;
  const body = header ? rest.filter(({ cells }) => !sameCells(header, cells)) : [first, ...rest];

  const notes: string[] = [];
  if (titles > 0) notes.push(`The table starts at line ${first.line + 1}; the text above it was skipped.`);
  if (!header && !options.names && options.header === undefined) {
    notes.push('The first row looks like data, so the columns are named 0, 1, 2… Name them with --names.');
  }
  let names = first.cells.map((cell, at) => (header ? cell.trim() : String(at)));
  if (header && hasRowNames(header, body)) names.unshift('');
  if (options.names) names = givenNames(options.names, names.length, [first, ...body]);
  checkShape(1, names.length);
  return { names, header, firstLine: first.line, body, notes };
}

/** R's `write.table` starts each row with its number, and gives that column no header cell. */
function hasRowNames(header: readonly string[], body: readonly GridRow[]): boolean {
  const isLonger = ({ cells }: GridRow) => cells.length === header.length + 1 && /^\d+$/.test(cells[0]);
  const rowNames = new Set(columnCells(body, 0));
  return (
    body.length > 1 &&
    body.every(isLonger) &&
    rowNames.size === body.length &&
    Number(body[0].cells[0]) <= 1 &&
    !columnCells(body, header.length).every(isBlank)
  );
}

function givenNames(names: readonly string[], width: number, rows: readonly GridRow[]): string[] {
  const spareIsEmpty = rows.every(({ cells }) => cells.slice(names.length).every(isBlank));
  if (names.length > width || (names.length < width && !spareIsEmpty)) {
    throw new InputError(`--names gives ${names.length} names, but the data has ${width} columns.`);
  }
  return [...names];
}

/** As pandas names them: "Unnamed: 3" for a blank, "age.1" for a second "age". */
export function distinctNames(names: readonly string[]): string[] {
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
