import { InputError } from '../errors';
import { cellNumber, isMissing } from '../table/cells';
import type { Cell } from '../table/table';
import { addMonths, DATE_PARTS } from './dates';
import type { CellFunction } from './recipe';

type Implementation = (...cells: Cell[]) => Cell;

export const toNumber = (cell: Cell): number => (typeof cell === 'number' ? cell : (cellNumber(cell) ?? NaN));
export const isTrue = (cell: Cell): boolean => Boolean(cell);
const same = (a: Cell, b: Cell) => a === b || (isMissing(a) && isMissing(b));

/** Python's order: numbers by value, texts by code. */
export function compareCells(a: Cell, b: Cell): number {
  if (typeof a !== typeof b) return typeof a === 'number' ? -1 : 1;
  return a < b ? -1 : a > b ? 1 : 0;
}

/** numpy and Python round a half to the even neighbour. */
export function roundHalfEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

const unary =
  (apply: (a: number) => number): Implementation =>
  (a) =>
    apply(toNumber(a));
const binary =
  (apply: (a: number, b: number) => number): Implementation =>
  (a, b) =>
    apply(toNumber(a), toNumber(b));
const ordering =
  (holds: (order: number) => boolean): Implementation =>
  (a, b) =>
    Number(!isMissing(a) && !isMissing(b) && holds(compareCells(a, b)));
const onText =
  (apply: (text: string, ...args: string[]) => string): Implementation =>
  (text, ...args) =>
    typeof text === 'string' ? apply(text, ...args.map(String)) : text;
const textTest =
  (name: 'includes' | 'startsWith' | 'endsWith'): Implementation =>
  (text, part) =>
    Number(typeof text === 'string' && text[name](String(part)));

/** Patterns are matched against no longer texts, since their cost can grow with a power of the length. */
export const LONGEST_SEARCHED = 200;

/** scikit-learn leaves a column without spread unscaled. */
const spreadOrOne = (width: Cell) => (toNumber(width) < 10 * Number.EPSILON ? 1 : toNumber(width));
const capitalize = (text: string) => text.slice(0, 1).toUpperCase() + text.slice(1).toLowerCase();

const stripping = (left: boolean, right: boolean) =>
  onText((text, characters?: string) => {
    const strips = (at: number) =>
      characters === undefined ? text[at].trim() === '' : characters.includes(text[at]);
    let [start, end] = [0, text.length];
    while (left && start < end && strips(start)) start++;
    while (right && start < end && strips(end - 1)) end--;
    return text.slice(start, end);
  });

/** What pandas and numpy do to one cell. Truth is 1 or 0. */
export const CELL_FUNCTIONS: Record<CellFunction, Implementation> = {
  '+': (a, b) => (typeof a === 'string' && typeof b === 'string' ? a + b : toNumber(a) + toNumber(b)),
  '-': binary((a, b) => a - b),
  '*': binary((a, b) => a * b),
  '/': binary((a, b) => a / b),
  '//': binary((a, b) => Math.round((a - modulo(a, b)) / b)),
  '%': binary(modulo),
  '**': binary((a, b) => a ** b),
  '==': (a, b) => Number(a === b),
  '!=': (a, b) => Number(a !== b),
  '<': ordering((order) => order < 0),
  '<=': ordering((order) => order <= 0),
  '>': ordering((order) => order > 0),
  '>=': ordering((order) => order >= 0),
  and: (...cells) => Number(cells.every(isTrue)),
  or: (...cells) => Number(cells.some(isTrue)),
  not: (cell) => (isMissing(cell) ? NaN : Number(!isTrue(cell))),
  in: (cell, ...options) => Number(options.includes(cell)),
  where: (test, a, b) => (isTrue(test) ? a : b),
  lookup(cell, otherwise, ...pairs) {
    for (let i = 0; i < pairs.length; i += 2) if (same(cell, pairs[i])) return pairs[i + 1];
    return otherwise;
  },
  fill: (cell, filler) => (isMissing(cell) ? filler : cell),
  isMissing: (cell) => Number(isMissing(cell)),
  min: (...cells) => Math.min(...cells.map(toNumber)),
  max: (...cells) => Math.max(...cells.map(toNumber)),
  log: unary(Math.log),
  log1p: unary(Math.log1p),
  log2: unary(Math.log2),
  log10: unary(Math.log10),
  exp: unary(Math.exp),
  expm1: unary(Math.expm1),
  sqrt: unary(Math.sqrt),
  abs: unary(Math.abs),
  round: (cell, digits = 0) =>
    typeof cell === 'string' ? cell : roundHalfEven(cell * 10 ** toNumber(digits)) / 10 ** toNumber(digits),
  floor: unary(Math.floor),
  ceil: unary(Math.ceil),
  trunc: unary(Math.trunc),
  number: toNumber,
  float32: unary(Math.fround),
  /** Into an integer type of `size` values, from `least` up. */
  wrap: (cell, size, least) => modulo(toNumber(cell) - toNumber(least), toNumber(size)) + toNumber(least),
  text: (cell, afterWhole = '') =>
    isMissing(cell) ? cell : `${cell}${Number.isInteger(cell) ? afterWhole : ''}`,
  /** `pandas.cut`: the index of the interval, closed on the right or else on the left. */
  bin(cell, right, includeLowest, ...edges) {
    if (isTrue(includeLowest) && cell === edges[0]) return 0;
    const above = edges.findIndex((edge) => (isTrue(right) ? cell <= edge : cell < edge));
    // Edges that repeat count once, as under `duplicates="drop"`. Otherwise pandas refuses them.
    let count = 0;
    for (let at = 0; at < above; at++) if (edges[at] !== edges[at + 1]) count++;
    return above > 0 ? count - 1 : NaN;
  },
  scale(cell, centre, width, isFloat32, keepsFloat64) {
    const round = isFloat32 ? Math.fround : Number;
    const statistic = keepsFloat64 ? Number : round;
    return round(round(toNumber(cell) - statistic(toNumber(centre))) / statistic(spreadOrOne(width)));
  },
  /** Onto the range from `low` to `high`, in scikit-learn's order of operations. */
  minMax(cell, least, most, low, high, isFloat32) {
    const round = isFloat32 ? Math.fround : Number;
    const factor = round(
      (toNumber(high) - toNumber(low)) / spreadOrOne(round(toNumber(most) - toNumber(least))),
    );
    return round(round(toNumber(cell) * factor) + round(toNumber(low) - round(toNumber(least) * factor)));
  },
  datePart: (seconds, part) => DATE_PARTS[part](new Date(1000 * toNumber(seconds))),
  addMonths: binary(addMonths),
  strip: stripping(true, true),
  lstrip: stripping(true, false),
  rstrip: stripping(false, true),
  lower: onText((text) => text.toLowerCase()),
  upper: onText((text) => text.toUpperCase()),
  title: onText((text) => text.replace(/\p{L}+/gu, capitalize)),
  capitalize: onText(capitalize),
  /** `text.split(separator)[at]`. With no separator, any run of spaces splits. */
  part(text, separator, at) {
    if (typeof text !== 'string') return NaN;
    return (
      (typeof separator === 'string' ? text.split(separator) : text.match(/\S+/g))?.at(Number(at)) ?? NaN
    );
  },
  /** The first group of a pattern that the script's reader has found safe to run. */
  extract(text, pattern) {
    if (typeof text !== 'string') return NaN;
    if (text.length > LONGEST_SEARCHED)
      throw new InputError(
        `The script searches a text of more than ${LONGEST_SEARCHED} characters, which is not replayed.`,
      );
    return new RegExp(String(pattern)).exec(text)?.[1] ?? NaN;
  },
  replace: onText((text, old, fresh) => text.replaceAll(old, () => fresh)),
  contains: textTest('includes'),
  startswith: textTest('startsWith'),
  endswith: textTest('endsWith'),
};

/** Takes the divisor's sign, as in Python. */
function modulo(a: number, b: number): number {
  const remainder = a % b;
  return remainder !== 0 && remainder < 0 !== b < 0 ? remainder + b : remainder;
}
