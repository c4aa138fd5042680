import { InputError } from '../../core/errors';
import type { GridRow } from '../table/grid-row';
import { checkRowLength } from '../table/limits';

const LINE_BREAK = /\r\n?|\n/g;
const [LINE_FEED, RETURN, SPACE, QUOTE] = ['\n', '\r', ' ', '"'].map((mark) => mark.charCodeAt(0));

export const lineBreakCount = (text: string): number => text.match(LINE_BREAK)?.length ?? 0;

/** The first `mark` from `start` on, or else the end of the text. */
function find(text: string, mark: string, start: number): number {
  const at = text.indexOf(mark, start);
  return at < 0 ? text.length : at;
}

/** Splits delimited text into rows as it arrives. Quotes are as in RFC 4180, and may have spaces around them. */
export class RecordScanner {
  private text = '';
  private at = 0;
  /** The line of `at`, from 0. */
  private line = 0;
  /** Where each mark was last found, so that no stretch of the text is searched for it twice. */
  private nextSeparator = -1;
  private nextFeed = -1;
  private nextReturn = -1;
  /** That of the row before. An array that starts at its full size is quicker to fill. */
  private width = 0;

  constructor(
    private readonly separator: string,
    private readonly firstLine: number,
  ) {}

  append(text: string): void {
    checkRowLength(this.text.length - this.at, this.line, ' Is a closing quote missing?');
    // Unlike `+`, `join` gives a flat string, which is quicker to read.
    this.text = [this.text.slice(this.at), text].join('');
    this.at = 0;
    this.nextSeparator = this.nextFeed = this.nextReturn = -1;
    for (; this.line < this.firstLine; this.line++) {
      const end = this.lineEnd(this.at);
      if (end === this.text.length) return void (this.at = end);
      this.at = this.afterLineBreak(end);
    }
  }

  /** The next row, of any width. When there is none, `append` more text before asking again. */
  next(): GridRow | undefined {
    const { text, separator, line } = this;
    const cells = new Array<string>(this.width);
    let [at, endLine, count] = [this.at, line, 0];
    let lineEnd = this.lineEnd(at);
    for (; at <= lineEnd; at++) {
      if (at === text.length) return undefined;
      const start = this.afterPadding(at);
      if (text.charCodeAt(start) !== QUOTE) {
        if (this.nextSeparator < at) this.nextSeparator = find(text, separator, at);
        const end = Math.min(this.nextSeparator, lineEnd);
        if (end === text.length) return undefined;
        cells[count++] = text.slice(at, end);
        at = end;
        continue;
      }
      const firstQuote = find(text, '"', start + 1);
      let close = firstQuote;
      while (close + 1 < text.length && text.charCodeAt(close + 1) === QUOTE)
        close = find(text, '"', close + 2);
      at = this.afterPadding(close + 1);
      if (at >= text.length) return undefined;
      const cell = text.slice(start + 1, close);
      const spansLines = close > lineEnd;
      if (spansLines) lineEnd = this.lineEnd(at);
      if (at !== lineEnd && text[at] !== separator) throw strayQuote(endLine);
      if (spansLines) endLine += lineBreakCount(cell);
      cells[count++] = close === firstQuote ? cell : cell.replaceAll('""', '"');
    }
    if (count !== this.width) cells.length = this.width = count;
    this.at = this.afterLineBreak(lineEnd);
    this.line = endLine + 1;
    return { cells, line, endLine };
  }

  /** Call when the text has ended and `next` has no more. */
  end(): void {
    if (this.at < this.text.length) {
      throw new InputError(`The row at line ${this.line + 1} opens a quote that is never closed.`);
    }
  }

  private lineEnd(start: number): number {
    if (this.nextFeed < start) this.nextFeed = find(this.text, '\n', start);
    if (this.nextReturn < start) this.nextReturn = find(this.text, '\r', start);
    return Math.min(this.nextFeed, this.nextReturn);
  }

  private afterLineBreak(at: number): number {
    return at + (this.text.charCodeAt(at) === RETURN && this.text.charCodeAt(at + 1) === LINE_FEED ? 2 : 1);
  }

  private afterPadding(start: number): number {
    let at = start;
    while (at < this.text.length && this.text.charCodeAt(at) === SPACE && this.separator !== ' ') at++;
    return at;
  }
}

const strayQuote = (line: number) =>
  new InputError(
    `Line ${line + 1} opens a quote that is not closed at the end of its cell. ` +
      'Inside a quoted cell, write a quote twice ("").',
  );
