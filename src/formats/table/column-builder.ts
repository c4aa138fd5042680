import { InputError } from '../../core/errors';
import { allocateCodes, type Codes, type Column } from '../../core/table/table';
import { formatCount, MAX_CELLS, MAX_LEVELS } from './limits';

const RECENT_BITS = 10;
const GOLDEN_RATIO = 0x9e3779b1 | 0;
/** V8 makes shorter substrings by copying, and longer ones by pointing into their source. */
const SLICED_LENGTH = 13;
const UNSEEN = -2;

/**
 * Room for the rows that a file will probably have, given `rowCount` in its first `share`. Memory that is
 * never written costs nothing, so a generous guess is cheaper than growing, which holds a column twice.
 */
export function expectedRows(rowCount: number, share: number, columnCount: number, rowLimit: number): number {
  const guess = Math.min((1.5 * rowCount) / Math.min(share, 1), MAX_CELLS / (columnCount || 1), rowLimit);
  return Math.max(rowCount, Math.ceil(guess));
}

/** V8 leaves its fast code to apply `===` to a slice, but not to search for one. */
const isSame = (level: string, text: string): boolean =>
  level.length === text.length && (text.length < SLICED_LENGTH ? level === text : level.includes(text));

/** A column that is numeric until it is given text. Text readers write `values` or call `setText`; typed ones `append`. */
export class ColumnBuilder {
  /** Undefined once the column is text. */
  values: Float64Array | undefined = new Float64Array(0);
  private codes: Codes = new Int8Array(0);
  private readonly levels: string[] = [];
  private readonly codeOfLevel = new Map<string, number>();
  /** Codes by a cheap hash, since a Map would hash every character of every cell. */
  private readonly recent = new Int32Array(1 << RECENT_BITS);

  /** How many rows `append` has reached. */
  private appended = 0;
  /** The last choices of `appendPicked`, as numbers or as codes. The codes start with that of a missing cell. */
  private converted?: { choices: ArrayLike<unknown>; numbers?: Float64Array; codes?: Int32Array };

  constructor(readonly name: string) {}

  /** Makes sure of room for `needed` rows, growing to `capacity` if there is none. */
  reserve(needed: number, capacity: number): void {
    const held = this.values ?? this.codes;
    if (held.length >= needed) return;
    if (this.values) (this.values = new Float64Array(capacity)).set(held);
    else (this.codes = allocateCodes(capacity, this.levels.length)).set(held);
  }

  /** Turns the column into text, spelling the numbers in its first `rowCount` rows as JavaScript does. */
  turnToText(rowCount: number): void {
    const { values } = this;
    if (!values) return;
    this.values = undefined;
    this.codes = new Int8Array(values.length);
    for (let row = 0; row < rowCount; row++) this.setNumber(row, values[row]);
  }

  private setNumber(row: number, value: number): void {
    if (this.values) this.values[row] = value;
    else this.setText(row, Number.isNaN(value) ? '' : String(value));
  }

  /** Only after `turnToText`. */
  setText(row: number, text: string): void {
    const code = text.length === 0 ? -1 : this.codeOf(text);
    this.codes[row] = code;
  }

  /** For formats whose cells are typed. Rows come in order, and those passed over are missing. */
  append(row: number, value: unknown): void {
    while (this.appended < row) this.setNumber(this.appended++, NaN);
    this.appended = row + 1;
    if (typeof value === 'number') return this.setNumber(row, value);
    if (value === null || value === undefined) return this.setNumber(row, NaN);
    if (typeof value === 'bigint') {
      const number = Number(value);
      if (Number.isSafeInteger(number)) return this.setNumber(row, number);
    }
    if (this.values) this.turnToText(row);
    this.setText(row, typeof value === 'string' ? value : spell(value));
  }

  /** Appends `choices[pick]` for each of `picks`, from `row` on; -1 is missing. Each choice is converted once. */
  appendPicked(row: number, choices: ArrayLike<unknown>, picks: Int32Array): void {
    if (this.appended < row) this.append(row - 1, null);
    if (this.converted?.choices !== choices) {
      this.converted = { choices, numbers: this.values && asNumbers(choices) };
    }
    const { values, converted } = this;
    const { numbers } = converted;
    if (values && numbers) {
      for (let at = 0; at < picks.length; at++) values[row + at] = picks[at] < 0 ? NaN : numbers[picks[at]];
    } else {
      const codes = (converted.codes ??= new Int32Array(choices.length + 1).fill(UNSEEN));
      for (let at = 0; at < picks.length; at++) {
        const code = codes[picks[at] + 1];
        if (code !== UNSEEN) this.codes[row + at] = code;
        else {
          this.appended = row + at;
          this.append(row + at, picks[at] < 0 ? null : choices[picks[at]]);
          if (!this.values) codes[picks[at] + 1] = this.codes[row + at];
        }
      }
    }
    this.appended = row + picks.length;
  }

  finishAppending(rowCount: number): Column {
    if (this.appended < rowCount) this.append(rowCount - 1, null);
    return this.finish(rowCount);
  }

  finish(rowCount: number): Column {
    const { name, values, codes, levels } = this;
    return values
      ? { kind: 'numeric', name, values: values.subarray(0, rowCount) }
      : { kind: 'category', name, codes: codes.subarray(0, rowCount), levels };
  }

  private codeOf(text: string): number {
    const { length } = text;
    const sketch =
      length ^
      (text.charCodeAt(0) << 6) ^
      (text.charCodeAt(length >> 1) << 14) ^
      (text.charCodeAt(length - 1) << 22);
    const slot = Math.imul(sketch, GOLDEN_RATIO) >>> (32 - RECENT_BITS);
    const guess = this.recent[slot];
    if (guess > 0 && isSame(this.levels[guess - 1], text)) return guess - 1;
    const code = this.codeOfLevel.get(text) ?? this.addLevel(text);
    this.recent[slot] = code + 1;
    return code;
  }

  private addLevel(text: string): number {
    const code = this.levels.length;
    if (code === MAX_LEVELS) {
      throw new InputError(
        `Column "${this.name}" has more than ${formatCount(MAX_LEVELS)} different texts, which is the limit. Leave it out of the file.`,
      );
    }
    // A copy, because a slice would keep alive the whole chunk that it was cut from.
    const level = text.length < SLICED_LENGTH ? text : [text[0], text.slice(1)].join('');
    this.levels.push(level);
    this.codeOfLevel.set(level, code);
    if (code === 2 ** (8 * this.codes.BYTES_PER_ELEMENT - 1)) {
      const narrow = this.codes;
      this.codes = allocateCodes(narrow.length, code + 1);
      this.codes.set(narrow);
    }
    return code;
  }
}

/** A typed array as doubles, if they hold it exactly. */
function asNumbers(values: ArrayLike<unknown>): Float64Array | undefined {
  if (values instanceof Float64Array) return values;
  if (values instanceof Float32Array || values instanceof Int32Array) return new Float64Array(values);
  if (!(values instanceof BigInt64Array)) return undefined;
  // By halves, because reading a bigint allocates one.
  const view = new DataView(values.buffer, values.byteOffset, values.byteLength);
  const numbers = new Float64Array(values.length);
  for (let at = 0; at < numbers.length; at++) {
    numbers[at] = view.getInt32(8 * at + 4, true) * 2 ** 32 + view.getUint32(8 * at, true);
    if (Math.abs(numbers[at]) > Number.MAX_SAFE_INTEGER) return undefined;
  }
  return numbers;
}

/** A typed value as pandas would write it to a CSV file; lists and objects as JSON. */
export function spell(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint')
    return String(value);
  if (value instanceof Date) {
    if (Number.isNaN(value.getTime())) return '';
    return value
      .toISOString()
      .replace('T', ' ')
      .replace(/( 00:00:00)?\.000Z$|Z$/, '');
  }
  return JSON.stringify(value, (_, part: unknown) => (typeof part === 'bigint' ? String(part) : part));
}
