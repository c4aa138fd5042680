import { InputError } from '../../core/errors';
import { filledCount, isBlank, sameCells, type GridRow } from './grid-row';
import { checkShape } from './limits';
import type { ReadOptions } from './options';
import { hasRowNames, isHeader, isUnitsRow, namesNumbers, titleCount } from './top-rows';
import { setting } from '../../core/settings';

/** Where the table lies in a grid of text, and what its columns are called. */
export interface Layout {
  /** One per cell of a row; empty where the file gives no name. */
  readonly names: readonly string[];
  readonly hasHeader: boolean;
  /** The header's cells, if no data row could be the same. */
  readonly repeatable?: readonly string[];
  /** The first line that may hold data. */
  readonly dataLine: number;
  /** The sample's data rows. */
  readonly body: readonly GridRow[];
  readonly notes: readonly string[];
}

/** How many rows the layout is judged by. */
export const SAMPLE_ROWS = 200;

const COMMENT = /^\s*([#|%;@!*]|\/\/|--)/;

const lastLine = ({ line, endLine }: GridRow) => endLine ?? line;

/** Works out the layout from a file's first rows. */
export function findLayout(sample: readonly GridRow[], options: ReadOptions): Layout {
  const filled = sample.filter((row) => filledCount(row) > 0);
  if (filled.length === 0) {
    throw new InputError(
      options.skipRows ? `Nothing is left after ${setting('skipRows')}.` : 'The file is empty.',
    );
  }
  checkShape(1, filled[0].cells.length);
  let titles = options.skipRows === undefined ? titleCount(filled) : 0;
  const headed = (at: number) => options.header ?? isHeader(filled[at], filled.slice(at + 1));
  // Above bare data, a short line is likelier a faulty header than a title; its rows are then refused.
  const mayBeHeader = titles > 0 && !COMMENT.test(filled[titles - 1].cells.join(' '));
  if (mayBeHeader && !options.names && options.header === undefined && !headed(titles)) titles--;
  const [first, ...rest] = filled.slice(titles);
  const header = headed(titles) ? first.cells : undefined;
  const units = header && rest.length > 0 && isUnitsRow(rest[0], rest.slice(1)) ? rest.shift() : undefined;
  const repeatable = header && namesNumbers(first, rest) ? header : undefined;
  const body = header
    ? rest.filter(({ cells }) => !(repeatable && sameCells(repeatable, cells)))
    : [first, ...rest];

  const notes: string[] = [];
  if (units) notes.push(`Line ${units.line + 1} was taken for units, and skipped.`);
  if (titles > 0) notes.push(`The table starts at line ${first.line + 1}; the text above it was skipped.`);
  if (!header && !options.names && options.header === undefined) {
    notes.push(
      `The first row looks like data, so the columns are named 0, 1, 2… Name them with ${setting('names')}.`,
    );
  }
  let names = first.cells.map((cell, at) => (header ? cell.trim() : String(at)));
  if (header && hasRowNames(header, body)) names.unshift('');
  if (options.names) names = givenNames(options.names, names.length, [first, ...body]);
  checkShape(1, names.length);
  const dataLine = header ? lastLine(units ?? first) + 1 : first.line;
  return { names, hasHeader: header !== undefined, repeatable, dataLine, body, notes };
}

function givenNames(names: readonly string[], width: number, rows: readonly GridRow[]): string[] {
  const spareIsEmpty = rows.every(({ cells }) => cells.slice(names.length).every(isBlank));
  if (names.length > width || (names.length < width && !spareIsEmpty)) {
    throw new InputError(
      `${setting('names')} gives ${names.length} names, but the data has ${width} columns.`,
    );
  }
  return [...names];
}
