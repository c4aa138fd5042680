import { DistinctNumbers, distinctIn } from '../stats/distinct';
import { cellNumber } from '../table/cells';
import { columnLength, type Column } from '../table/table';
import type { Frame } from './recording';

const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);
const MISSING_BITS = 0x7fc00000;

/** In float32, since a tensor is a rounded copy of its array. */
function numberBits(value: number): number {
  single[0] = value + 0;
  return Number.isNaN(value) ? MISSING_BITS : singleBits[0];
}

function mix(state: number, word: number, prime: number): number {
  const mixed = Math.imul(state ^ word, prime);
  return Math.imul(mixed ^ (mixed >>> 15), prime) ^ (mixed >>> 13);
}

const PRIMES = [0x85ebca6b, 0xc2b2ae35];

function textBits(text: string, prime: number): number {
  const number = cellNumber(text);
  if (number !== undefined) return numberBits(number);
  let state = prime;
  for (let at = 0; at < text.length; at++) state = mix(state, text.charCodeAt(at), prime);
  return state;
}

/** A 53-bit hash of each row, equal for rows of equal cells. */
export function rowKeys(columns: readonly Column[]): Float64Array {
  const [high, low] = PRIMES.map((prime) => {
    const states = new Int32Array(columnLength(columns[0])).fill(prime);
    for (const column of columns) {
      if (column.kind === 'numeric') {
        const { values } = column;
        for (let row = 0; row < values.length; row++)
          states[row] = mix(states[row], numberBits(values[row]), prime);
        continue;
      }
      const { codes, levels } = column;
      const bits = Int32Array.from([undefined, ...levels], (level) =>
        level === undefined ? MISSING_BITS : textBits(level, prime),
      );
      for (let row = 0; row < codes.length; row++)
        states[row] = mix(states[row], bits[codes[row] + 1], prime);
    }
    return states;
  });
  return new Float64Array(high.length).map((_, row) => (high[row] >>> 11) * 2 ** 32 + (low[row] >>> 0));
}

export function areEqual(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a.length !== b.length) return false;
  if (a !== b) for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** The place in `source` of each key, if the keys are a subsequence of it and each is taken as early as it can be. */
function earliestPlaces(keys: Float64Array, source: Float64Array): Int32Array | undefined {
  const places = new Int32Array(keys.length);
  for (let at = 0, place = 0; at < keys.length; at++) {
    place = source.indexOf(keys[at], place);
    if (place < 0) return undefined;
    places[at] = place++;
  }
  return places;
}

const NO_ROWS: readonly number[] = [];

/** The rows of `source` that each key may be. Where a filter has kept their order, that tells most equal rows apart. */
export function matchKeys(keys: Float64Array, source: Float64Array): (readonly number[])[] {
  const known = new DistinctNumbers();
  const rowsOf: number[][] = [];
  known.addAll(source).forEach((code, row) => (rowsOf[code] ??= []).push(row));
  // A few patterns, often repeated, are a subsequence of anything.
  const first = 4 * distinctIn(keys).count >= keys.length ? earliestPlaces(keys, source) : undefined;
  const last = first && earliestPlaces(keys.toReversed(), source.toReversed())!.reverse();
  const matches = new Array<readonly number[]>(keys.length);
  for (let at = 0; at < keys.length; at++) {
    const rows = rowsOf[known.codeOf(keys[at])] ?? NO_ROWS;
    matches[at] =
      first && last ? rows.filter((row) => row >= first[at] && row < source.length - last[at]) : rows;
  }
  return matches;
}

const keyed = new WeakMap<Frame, Float64Array>();

export function keysOf(frame: Frame): Float64Array {
  if (!keyed.has(frame))
    keyed.set(frame, frame.columns.length > 0 ? rowKeys(frame.columns) : new Float64Array());
  return keyed.get(frame)!;
}

export const haveSameRows = (a: Frame, b: Frame): boolean =>
  a.rowCount === b.rowCount && a.columns.length === b.columns.length && areEqual(keysOf(a), keysOf(b));
