// Whether one column is a function of another, and how unlikely that would be by chance. Scaling, encoding and
// imputing by a constant all keep this, so it holds between a model's input and its raw column only if rows are paired
// rightly.
import type { Column } from '../table/table';

/** Row `at[i]` of a frame's columns is person `people[i]`. */
export interface Pairs {
  readonly at: Int32Array;
  readonly people: Int32Array;
}

/** Each cell's place among the column's distinct values in ascending order, or -1 where it is missing. */
export interface Ranks {
  readonly ranks: Int32Array;
  readonly count: number;
}

/** Chance passes about one test in 2^24. */
export const ENOUGH_BITS = 24;

const ranked = new WeakMap<Column, Ranks>();

function rankCells(column: Column): Ranks {
  if (column.kind === 'category') {
    const order = [...column.levels.keys()].sort((a, b) => (column.levels[a] < column.levels[b] ? -1 : 1));
    const rankOf = new Int32Array(order.length + 1).fill(-1);
    order.forEach((code, rank) => (rankOf[code + 1] = rank));
    return { ranks: new Int32Array(column.codes).map((code) => rankOf[code + 1]), count: order.length };
  }
  const { values } = column;
  const sorted = values.toSorted();
  let count = 0;
  for (const value of sorted)
    if (!Number.isNaN(value) && (count === 0 || value !== sorted[count - 1])) sorted[count++] = value;
  const ranks = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++) {
    let low = 0;
    for (let high = count - 1; low < high;) {
      const middle = (low + high) >>> 1;
      if (sorted[middle] < values[row]) low = middle + 1;
      else high = middle;
    }
    ranks[row] = Number.isNaN(values[row]) ? -1 : low;
  }
  return { ranks, count };
}

export function ranksOf(column: Column): Ranks {
  if (!ranked.has(column)) ranked.set(column, rankCells(column));
  return ranked.get(column)!;
}

/** A column's cells at some rows as ranks, and the surprise of each in bits. */
export interface Effect {
  readonly values: Int32Array;
  readonly surprise: Float64Array;
  readonly bits: number;
}

export function effectOf(column: Column, at: Int32Array): Effect {
  const { ranks, count } = ranksOf(column);
  const values = at.map((row) => ranks[row]);
  const counts = new Int32Array(count + 1);
  for (const value of values) counts[value + 1]++;
  const surprise = new Float64Array(at.length);
  let bits = 0;
  for (let i = 0; i < at.length; i++) bits += surprise[i] = Math.log2(at.length / counts[values[i] + 1]);
  return { values, surprise, bits };
}

export interface Dependence {
  readonly bits: number;
  readonly isMonotone: boolean;
}

const UNSEEN = -2;

/** The effect of each of a cause's values. Reused, since most causes are ruled out after a few rows. */
let valueOf = new Int32Array();

function isMonotoneIn(causes: Int32Array): boolean {
  let [rises, falls, last] = [false, false, -1];
  for (const rank of causes.sort()) {
    const value = valueOf[rank];
    if (value < 0) continue;
    rises ||= last >= 0 && value > last;
    falls ||= value < last;
    last = value;
  }
  return rises !== falls;
}

/**
 * Undefined where equal causes have different effects. The evidence comes from causes that repeat or, since a column of
 * distinct values determines any other, from order being kept. People who lack the cause may have been given anything.
 */
export function dependenceOf(effect: Effect, cause: Column, people: Int32Array): Dependence | undefined {
  const { ranks, count } = ranksOf(cause);
  if (valueOf.length < count) valueOf = new Int32Array(count).fill(UNSEEN);
  const seen: number[] = [];
  let [repeated, known] = [0, 0];
  try {
    for (let i = 0; i < people.length; i++) {
      const rank = ranks[people[i]];
      if (rank < 0) continue;
      if (valueOf[rank] === effect.values[i]) repeated += effect.surprise[i];
      else if (valueOf[rank] === UNSEEN) seen.push(rank);
      else return undefined;
      valueOf[rank] = effect.values[i];
      known += effect.surprise[i];
    }
    if (seen.every((rank) => valueOf[rank] === valueOf[seen[0]])) return { bits: 0, isMonotone: false };
    const isMonotone = isMonotoneIn(Int32Array.from(seen));
    // Half, since the surprise of values that all differ overstates the number of their orders.
    return { bits: isMonotone ? Math.max(repeated, known / 2) : repeated, isMonotone };
  } finally {
    for (const rank of seen) valueOf[rank] = UNSEEN;
  }
}

export const isExplainedBy = (effect: Effect, cause: Column, people: Int32Array): boolean =>
  (dependenceOf(effect, cause, people)?.bits ?? 0) >= ENOUGH_BITS;
