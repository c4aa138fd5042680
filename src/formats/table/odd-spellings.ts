import type { Column } from '../../core/table/table';
import { readCell } from './numbers';
import type { DecimalMark } from './options';

/** Longer texts are decimals at full precision, which it would be slow to parse twice. */
const LONGEST_CHECKED = 15;

/** Notes how a column of numbers departs from plain ones, since other readers may then take it for text. */
export class OddSpellings {
  private readonly marks = new Set<string>();
  private number?: string;

  constructor(private readonly statedMark?: DecimalMark) {}

  note(text: string, value: number): void {
    if (Number.isNaN(value)) this.marks.add(text);
    else if (this.number === undefined && text.length <= LONGEST_CHECKED && Number.isFinite(value))
      if (Number(this.statedMark ? text.replace(this.statedMark, '.') : text) !== value) this.number = text;
  }

  /** `read` is the column as it was first read, and `settled` as it ends up. */
  of(read: Column, settled: Column, mark?: DecimalMark): string[] {
    if (settled.kind !== 'numeric') return [];
    if (read.kind === 'category') {
      if (read.codes.includes(-1)) this.note('', NaN);
      for (const level of read.levels) this.note(level, readCell(level, mark ?? '.') ?? 0);
    }
    if (mark === ',' && !this.statedMark && settled.values.some((value) => value % 1)) this.number ??= '0,5';
    return [...this.marks, ...(this.number === undefined ? [] : [this.number])];
  }
}
