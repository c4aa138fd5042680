import { InputError } from '../errors';
import { protectedKindOfName, type ProtectedKind } from '../roles/protected';
import { nameHas, wordSet } from '../roles/words';
import { binOf, quantiles } from '../stats/quantiles';
import type { Column, NumericColumn } from '../table/table';
import { tidyLevels, type Levels } from '../table/tidy';

/** Rows sorted into the groups of one attribute, or of an intersection. No group is empty. */
export interface Grouping {
  readonly columns: readonly string[];
  readonly codes: Int32Array;
  /** `values[group][column]` */
  readonly values: readonly (readonly string[])[];
  /** The columns whose groups are bands of numbers. */
  readonly banded?: readonly string[];
}

export const MISSING_GROUP = '(missing)';
export const MAX_GROUPS = 1000;
const MOST_UNBANDED = 10;
/** 40 is where US age-discrimination law begins. */
const AGE_EDGES = [25, 40, 60];
const MOST_FULLY_CROSSED = 4;

/** `edges` bands a numeric column; without them, one with many values gets age bands or quartiles. */
export function groupBy(column: Column, edges?: readonly number[], people?: Float64Array): Grouping {
  if (edges && column.kind !== 'numeric') {
    throw new InputError(`"${column.name}" holds text, so it cannot be split into bands.`);
  }
  const levels =
    column.kind === 'numeric' ? numericGroups(column, edges, people) : tidyLevels(column, MAX_GROUPS);
  if (!levels) {
    throw new InputError(
      `"${column.name}" has more than ${MAX_GROUPS} different values, too many to compare as groups. Use a coarser column.`,
    );
  }
  const labels = [...levels.labels, MISSING_GROUP];
  const keys = levels.codes;
  for (let row = 0; row < keys.length; row++) if (keys[row] < 0) keys[row] = labels.length - 1;
  const grouping = compact([column.name], keys, labels.length, (key) => [labels[key]]);
  return 'areBands' in levels ? { ...grouping, banded: [column.name] } : grouping;
}

const CODE_NAMES = wordSet(`code codes cd id iso fips zip zipcode postcode postal country state region county
  district province language caste tribe group category type class`);
const MOST_SPARSE_CODES = 60;
const QUARTERS = ['lowest', 'second', 'third', 'highest'];

/** Numbers that stand for races, countries or regions have no order to band by. */
function codeLevels(column: NumericColumn, kind: ProtectedKind | undefined): Levels | undefined {
  if (kind === 'age' || column.values.some((value) => value % 1)) return undefined;
  if (kind !== undefined || nameHas(column.name, CODE_NAMES)) return tidyLevels(column, MAX_GROUPS);
  // A few values, far apart, unevenly spaced and each used often, measure nothing.
  const levels = tidyLevels(column, Math.min(MOST_SPARSE_CODES, column.values.length / 20));
  const numbers = levels?.labels.map(Number) ?? [];
  const steps = numbers.slice(1).map((number, at) => number - numbers[at]);
  const isSparse = steps.filter((step) => step > 2).length > steps.length / 2;
  return isSparse && !numbers.every((number) => number % 5 === 0) && new Set(steps).size > 2
    ? levels
    : undefined;
}

/** The shortest number that parts the values just as `edge` does. */
function shortEdge(edge: number, values: Float64Array): number {
  if (Number(edge.toPrecision(6)) === edge || Number.isInteger(edge)) return edge;
  let [below, from] = [-Infinity, Infinity];
  for (const value of values) {
    if (value < edge) below = Math.max(below, value);
    else if (value < from) from = value;
  }
  for (let digits = 2; digits < 16; digits++) {
    const step = 10 ** (Math.floor(Math.log10(Math.abs(from) || 1)) - digits + 1);
    const short = Number((Math.floor(from / step) * step).toPrecision(digits));
    if (short > below && short <= from) return short;
  }
  return edge;
}

function numericGroups(column: NumericColumn, edges?: readonly number[], people?: Float64Array): Levels {
  if (edges) return bands(column.values, edges);
  const kind = protectedKindOfName(column.name);
  const levels = tidyLevels(column, MOST_UNBANDED) ?? codeLevels(column, kind);
  if (levels) return levels;
  const quartiles = quantiles(column.values, [0.25, 0.5, 0.75], people);
  const isAdultAge = kind === 'age' && quartiles[2] >= AGE_EDGES[0] && quartiles[2] < 120;
  if (isAdultAge) return bands(column.values, AGE_EDGES);
  // Where one value fills most rows the quartiles coincide; the next value up then starts a band.
  const next = column.values.reduce((least, v) => (v > quartiles[2] && v < least ? v : least), Infinity);
  const isLumped = quartiles[0] === quartiles[2] && next < Infinity;
  const starts = (isLumped ? [...quartiles, next] : quartiles).map((edge) => shortEdge(edge, column.values));
  const banded = bands(column.values, starts);
  if (!isScaledAge(column) || isLumped || banded.labels.length !== QUARTERS.length) return banded;
  return { ...banded, labels: banded.labels.map((label, at) => `${label} (${QUARTERS[at]} quarter)`) };
}

/** An age whose numbers are not years, as after a scaler. */
export const isScaledAge = ({ name, values }: NumericColumn): boolean =>
  protectedKindOfName(name) === 'age' &&
  values.some((value) => value % 1) &&
  !values.some((value) => value > 15);

function bands(values: Float64Array, givenEdges: readonly number[]): Levels & { areBands: true } {
  const edges = [...new Set(givenEdges)].sort((a, b) => a - b);
  const isWhole = edges.every(Number.isInteger) && !values.some((value) => value % 1);
  const between = (low: number, high: number) =>
    !isWhole ? `${low} to under ${high}` : low === high - 1 ? `${low}` : `${low}–${high - 1}`;
  const labels = [
    `under ${edges[0]}`,
    ...edges.slice(1).map((edge, band) => between(edges[band], edge)),
    `${edges.at(-1)} and over`,
  ];
  const codes = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++) {
    codes[row] = Number.isNaN(values[row]) ? -1 : binOf(edges, values[row]);
  }
  return { codes, labels, areBands: true };
}

/** Renumbers `keys` in place so that only the keys in use are groups, in the same order. */
function compact(columns: string[], keys: Int32Array, keyCount: number, valuesOf: (key: number) => string[]) {
  const codeOf = new Int32Array(keyCount);
  for (let row = 0; row < keys.length; row++) codeOf[keys[row]] = 1;
  const values: string[][] = [];
  for (let key = 0; key < keyCount; key++) if (codeOf[key]) codeOf[key] = values.push(valuesOf(key)) - 1;
  for (let row = 0; row < keys.length; row++) keys[row] = codeOf[keys[row]];
  return { columns, codes: keys, values };
}

export function cross(a: Grouping, b: Grouping): Grouping {
  const width = b.values.length;
  const keys = new Int32Array(a.codes.length);
  for (let row = 0; row < keys.length; row++) keys[row] = a.codes[row] * width + b.codes[row];
  const crossed = compact([...a.columns, ...b.columns], keys, a.values.length * width, (key) => [
    ...a.values[Math.floor(key / width)],
    ...b.values[key % width],
  ]);
  const banded = [a, b].flatMap((each) => each.banded ?? []);
  return banded.length > 0 ? { ...crossed, banded } : crossed;
}

/**
 * Each attribute and each intersection (only pairs, beyond four attributes), one at a time to spare
 * memory. One with more than `MAX_GROUPS` groups is yielded but not crossed further.
 */
export function* withIntersections(attributes: readonly Grouping[]): Generator<Grouping> {
  const mostColumns = attributes.length <= MOST_FULLY_CROSSED ? attributes.length : 2;
  function* extend(grouping: Grouping, from: number): Generator<Grouping> {
    yield grouping;
    if (grouping.columns.length === mostColumns || grouping.values.length > MAX_GROUPS) return;
    for (let next = from; next < attributes.length; next++)
      yield* extend(cross(grouping, attributes[next]), next + 1);
  }
  for (const [index, attribute] of attributes.entries()) yield* extend(attribute, index + 1);
}

/** The grouping without the groups that fail `isKept`, whose rows move to the first group and must not count. */
export function keepGroups(grouping: Grouping, isKept: (group: number) => boolean): Grouping {
  const kept = [...grouping.values.keys()].filter(isKept);
  if (kept.length === grouping.values.length) return grouping;
  const recode = new Int32Array(grouping.values.length);
  kept.forEach((group, code) => (recode[group] = code));
  return {
    columns: grouping.columns,
    codes: grouping.codes.map((group) => recode[group]),
    values: kept.map((group) => grouping.values[group]),
  };
}

/** Whether a grouping by `whole` crosses every column of `part`. */
export const isPartOf = (part: readonly string[], whole: readonly string[]): boolean =>
  part.every((column) => whole.includes(column));

export const sameColumns = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && isPartOf(a, b);
