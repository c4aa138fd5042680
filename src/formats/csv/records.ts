import { InputError } from '../../core/errors';
import type { GridRow } from '../table/grid-row';
import { checkRowLength } from '../table/limits';
import { escaped, type RowTaker } from './regular-rows';

const LINE_BREAK = /\r\n?|\n/g;

export const lineBreakCount = (text: string): number => text.match(LINE_BREAK)?.length ?? 0;

/** Walks delimited text as it arrives: runs of regular rows through uDSV, and the rest through `next`. */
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

  /** The coming rows that `take` finds regular, maybe none. */
  regularRows(take: RowTaker): string[][] {
    const { rows, end } = take(this.text, this.at);
    this.at = end;
    this.line += rows.length;
    return rows;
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
