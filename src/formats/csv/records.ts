import { initParser } from 'udsv';
import { InputError } from '../../core/errors';
import type { GridRow } from '../table/grid-row';
import { checkRowLength } from '../table/limits';

const LINE_BREAK = /\r\n?|\n/g;

const NO_REPLACEMENTS = { empty: undefined, null: undefined, NaN: undefined };

export const lineBreakCount = (text: string): number => text.match(LINE_BREAK)?.length ?? 0;

const escaped = (separator: string) => `\\u${separator.charCodeAt(0).toString(16).padStart(4, '0')}`;

/**
 * Walks delimited text as it arrives. uDSV trusts its input: it would merge a short row with the next and
 * swallow the file after a stray quote. So it gets only runs of regular rows, and `next` takes the rest.
 */
export class RecordScanner {
  private text = '';
  private at = 0;
  /** The line of `at`, from 0. */
  line = 0;
  private readonly cell: RegExp;
  private readonly openQuote: RegExp;

  constructor(
    private readonly separator: string,
    private readonly firstLine: number,
  ) {
    const mark = escaped(separator);
    const padding = separator === ' ' ? '' : ' *';
    const quoted = `${padding}"([^"]*(?:""[^"]*)*)`;
    this.cell = new RegExp(
      `(?:${quoted}"${padding}|(?!${padding}")([^${mark}\\r\\n]*))(${mark}|\\r\\n?|\\n)`,
      'y',
    );
    this.openQuote = new RegExp(`${quoted}(?:"${padding})?$|(?!${padding}")`, 'y');
  }

  append(text: string): void {
    checkRowLength(this.text.length - this.at, this.line, ' Is a closing quote missing?');
    this.text = this.text.slice(this.at) + text;
    this.at = 0;
    for (; this.line < this.firstLine; this.line++) {
      const lineBreak = new RegExp(LINE_BREAK);
      lineBreak.lastIndex = this.at;
      if (!lineBreak.test(this.text)) return void (this.text = '');
      this.at = lineBreak.lastIndex;
    }
  }

  /** The next row, of any width; undefined when it needs more text. */
  next(): GridRow | undefined {
    const cells: string[] = [];
    let lineCount = 1;
    for (let at = this.at; ; at = this.cell.lastIndex) {
      this.cell.lastIndex = at;
      const match = this.cell.exec(this.text);
      if (!match) return this.checkUnfinished(at, this.line + lineCount);
      const quoted = match.at(1);
      cells.push(quoted === undefined ? match[2] : quoted.replaceAll('""', '"'));
      if (quoted) lineCount += lineBreakCount(quoted);
      if (match[3] !== this.separator) break;
    }
    const row = { cells, line: this.line, endLine: this.line + lineCount - 1 };
    this.at = this.cell.lastIndex;
    this.line += lineCount;
    return row;
  }

  /** Returns a function that takes the coming rows that have `width` cells and one line each, maybe none. */
  regularRows(width: number, lineBreak: string): () => string[][] {
    // uDSV loses rows of a single cell.
    if (width === 1) return () => [];
    const mark = escaped(this.separator);
    const cell = `(?:[^"${mark}\\r\\n]*|"[^"\\r\\n]*(?:""[^"\\r\\n]*)*")`;
    const ending = lineBreak === '\r' ? '\\r(?!\\n)' : lineBreak;
    const run = new RegExp(`(?:(?:${cell}${mark}){${width - 1}}${cell}${ending}){0,4096}`, 'y');
    const cols = Array.from({ length: width }, () => ({
      name: '',
      type: 's' as const,
      repl: NO_REPLACEMENTS,
    }));
    const parserWith = (quote: string) =>
      initParser({ col: this.separator, row: lineBreak, encl: quote, esc: quote, trim: false, cols });
    const [plain, quoting] = [parserWith(''), parserWith('"')];
    return () => {
      run.lastIndex = this.at;
      run.test(this.text);
      if (run.lastIndex === this.at) return [];
      const text = this.text.slice(this.at, run.lastIndex);
      const rows = (text.includes('"') ? quoting : plain).stringArrs<string[]>(text);
      this.at = run.lastIndex;
      this.line += rows.length;
      return rows;
    };
  }

  /** Call when the text has ended and `next` has no more. */
  end(): void {
    if (this.at < this.text.length) {
      throw new InputError(`The row at line ${this.line + 1} opens a quote that is never closed.`);
    }
  }

  private checkUnfinished(at: number, lineNumber: number): undefined {
    this.openQuote.lastIndex = at;
    if (this.openQuote.test(this.text)) return;
    throw new InputError(
      `Line ${lineNumber} opens a quote that is not closed at the end of its cell. ` +
        'Inside a quoted cell, write a quote twice ("").',
    );
  }
}
