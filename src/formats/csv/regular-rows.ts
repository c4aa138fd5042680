// uDSV trusts its input: it would merge a short row with the next and swallow the file after a stray quote.
// So only regular rows are taken from it: those with the table's width, on one line each.
import { initParser, type SchemaColumn } from 'udsv';

/** The regular rows from `start` on, maybe none, and where they end. */
export type RowTaker = (text: string, start: number) => { rows: string[][]; end: number };

export interface RowShape {
  readonly separator: string;
  readonly lineBreak: string;
  readonly width: number;
}

const TEXT: SchemaColumn = {
  name: '',
  type: 's',
  repl: { empty: undefined, null: undefined, NaN: undefined },
};

export const escaped = (separator: string) => `\\u${separator.charCodeAt(0).toString(16).padStart(4, '0')}`;

function splitter({ separator, lineBreak, width }: RowShape, quote: string) {
  const cols = Array<SchemaColumn>(width).fill(TEXT);
  return initParser({ col: separator, row: lineBreak, encl: quote, esc: quote, trim: false, cols });
}

/** Finds the regular rows before they are split. */
export function matchedRows(shape: RowShape): RowTaker {
  const { lineBreak, width } = shape;
  const mark = escaped(shape.separator);
  const cell = `(?:[^"${mark}\\r\\n]*|"[^"\\r\\n]*(?:""[^"\\r\\n]*)*")`;
  const ending = lineBreak === '\r' ? '\\r(?!\\n)' : lineBreak;
  const run = new RegExp(`(?:(?:${cell}${mark}){${width - 1}}${cell}${ending}){0,4096}`, 'y');
  const [plain, quoting] = [splitter(shape, ''), splitter(shape, '"')];
  return (text, start) => {
    run.lastIndex = start;
    // uDSV loses rows of a single cell.
    if (width > 1) run.test(text);
    const matched = text.slice(start, run.lastIndex);
    const rows = matched ? (matched.includes('"') ? quoting : plain).stringArrs<string[]>(matched) : [];
    return { rows, end: run.lastIndex };
  };
}

function countOf(mark: string, text: string): number {
  let count = 0;
  for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) count++;
  return count;
}

/**
 * Quicker, for text without quotes, but all or nothing, so call it once for each text. A short row would
 * leave fewer rows than lines, and a long one a separator in its last cell.
 */
export function countedRows(shape: RowShape): RowTaker {
  const { separator, lineBreak, width } = shape;
  return (text, start) => {
    const last = text.lastIndexOf(lineBreak);
    const none = { rows: [], end: start };
    if (width === 1 || last < start || text.includes('"', start)) return none;
    const lines = text.slice(start, last + lineBreak.length);
    const rows: string[][] = [];
    const parser = splitter(shape, '');
    // As a chunk, since uDSV starts over when a whole text ends in a short row.
    parser.chunk<string[]>(lines, parser.stringArrs, (cells) => {
      if (!cells[width - 1].includes(separator)) rows.push(cells);
    });
    const isRegular = ['\r', '\n'].every(
      (mark) => countOf(mark, lines) === (lineBreak.includes(mark) ? rows.length : 0),
    );
    return isRegular ? { rows, end: start + lines.length } : none;
  };
}
