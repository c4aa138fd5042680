// Whether one column is a function of another, and how unlikely that would be by chance. Scaling, encoding and
// imputing by a constant all keep this, so it holds between a model's input and its raw column only if rows are paired
// rightly.
import { remember } from '../maps';
import { denseRanks } from '../stats/distinct';
import { cellAt, type Column } from '../table/table';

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

/** By the cells, which equal columns of different frames share. */
const ranked = new WeakMap<object, Ranks>();

function rankCells(column: Column): Ranks {
  if (column.kind === 'numeric') {
    const { ranks, sorted } = denseRanks(column.values);
    return { ranks, count: sorted.length };
  }
  const { codes, levels } = column;
  const order = [...levels.keys()].sort((a, b) => (levels[a] < levels[b] ? -1 : 1));
  const rankOf = new Int32Array(order.length + 1).fill(-1);
  order.forEach((code, rank) => (rankOf[code + 1] = rank));
  const ranks = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) ranks[row] = rankOf[codes[row] + 1];
  return { ranks, count: order.length };
}

export const ranksOf = (column: Column): Ranks =>
  remember(ranked, column.kind === 'numeric' ? column.values : column, () => rankCells(column));

/** Whether each cell is its person's, or that rounded to float32. */
export function passesThrough(column: Column, cause: Column, { at, people }: Pairs): boolean {
  if (column.kind === 'category' || cause.kind === 'category')
    return people.every((who, i) => Object.is(cellAt(cause, who), cellAt(column, at[i])));
  for (let i = 0; i < at.length; i++) {
    const raw = cause.values[people[i]];
    if (!Object.is(raw, column.values[at[i]]) && Math.fround(raw) !== column.values[at[i]]) return false;
  }
  return true;
}

/** A column's cells at some rows as ranks. */
export interface Effect {
  readonly values: Int32Array;
  /** In bits, by one more than the rank. */
  readonly surprise: Float64Array;
  readonly bits: number;
}

export function effectOf(column: Column, at: Int32Array): Effect {
  const { ranks, count } = ranksOf(column);
  const [values, surprise] = [new Int32Array(at.length), new Float64Array(count + 1)];
  for (let i = 0; i < at.length; i++) surprise[(values[i] = ranks[at[i]]) + 1]++;
  let bits = 0;
  for (let slot = 0; slot <= count; slot++) {
    const times = surprise[slot];
    if (times > 0) bits += times * (surprise[slot] = Math.log2(at.length / times));
  }
  return { values, surprise, bits };
}

export interface Dependence {
  readonly bits: number;
  readonly isMonotone: boolean;
}

const UNSEEN = -2;

/** The effect of each of a cause's values, and the values that were met. Reused, since most causes fail in a few rows. */
let [valueOf, met] = [new Int32Array(), new Int32Array()];

/**
 * Undefined where equal causes have different effects. The evidence comes from causes that repeat or, since a column of
 * distinct values determines any other, from order being kept. People who lack the cause may have been given anything.
 */
export function dependenceOf(effect: Effect, cause: Column, people: Int32Array): Dependence | undefined {
  const [{ ranks, count }, { values, surprise }] = [ranksOf(cause), effect];
  if (valueOf.length < count) [valueOf, met] = [new Int32Array(count).fill(UNSEEN), new Int32Array(count)];
  let metCount = 0;
  let repeated = 0;
  let known = 0;
  for (let i = 0; i < people.length; i++) {
    const rank = ranks[people[i]];
    if (rank < 0) continue;
    if (valueOf[rank] === values[i]) repeated += surprise[values[i] + 1];
    else if (valueOf[rank] === UNSEEN) valueOf[(met[metCount++] = rank)] = values[i];
    else {
      while (metCount > 0) valueOf[met[--metCount]] = UNSEEN;
      return undefined;
    }
    known += surprise[values[i] + 1];
  }
  const { varies, isMonotone } = takeEffects(count);
  // Half, since the surprise of values that all differ overstates the number of their orders.
  return { bits: !varies ? 0 : isMonotone ? Math.max(repeated, known / 2) : repeated, isMonotone };
}

/** Reads the effects in the order of their causes, and clears them. */
function takeEffects(count: number) {
  let [rises, falls, hasMissing, last] = [false, false, false, -1];
  for (let rank = 0; rank < count; rank++) {
    const value = valueOf[rank];
    valueOf[rank] = UNSEEN;
    hasMissing ||= value === -1;
    if (value < 0) continue;
    rises ||= last >= 0 && value > last;
    falls ||= value < last;
    last = value;
  }
  return { varies: rises || falls || (hasMissing && last >= 0), isMonotone: rises !== falls };
}

export const isExplainedBy = (effect: Effect, cause: Column, people: Int32Array): boolean =>
  (dependenceOf(effect, cause, people)?.bits ?? 0) >= ENOUGH_BITS;
