import { isMissingMark, tidyText } from './cells';
import type { CategoryColumn, Column, NumericColumn } from './table';

/** A column's distinct values as people read them, in ascending order. Missing cells have code -1. */
export interface Levels {
  readonly codes: Int32Array;
  readonly labels: readonly string[];
}

/** Undefined when the column has more than `most` distinct values. */
export function tidyLevels(column: Column, most = Infinity): Levels | undefined {
  return column.kind === 'numeric' ? numericLevels(column, most) : categoryLevels(column, most);
}

/** Most callers ask only how many levels there are. */
function withLazyCodes(labels: readonly string[], encode: () => Int32Array): Levels {
  let codes: Int32Array | undefined;
  return {
    labels,
    get codes() {
      return (codes ??= encode());
    },
  };
}

/** Stops at one more than `most`. */
function distinctNumbers(values: Float64Array, most: number): Set<number> {
  const distinct = new Set<number>();
  // The last two are remembered, so that a column of flags never meets the set.
  for (let row = 0, last = NaN, before = NaN; row < values.length; row++) {
    const value = values[row];
    if (value === last || value === before || Number.isNaN(value)) continue;
    before = last;
    last = value;
    if (distinct.add(value).size > most) break;
  }
  return distinct;
}

function numericLevels({ values }: NumericColumn, most: number): Levels | undefined {
  const distinct = distinctNumbers(values, most);
  if (distinct.size > most) return undefined;
  const sorted = [...distinct].sort((a, b) => a - b);
  return withLazyCodes(sorted.map(String), () => {
    const codeOf = new Map(sorted.map((value, code) => [value, code]));
    const codes = new Int32Array(values.length);
    for (let row = 0; row < values.length; row++) codes[row] = codeOf.get(values[row]) ?? -1;
    return codes;
  });
}

/** By code, from -1 on. */
function countUses({ codes, levels }: CategoryColumn): Int32Array {
  const uses = new Int32Array(levels.length + 1);
  for (let row = 0; row < codes.length; row++) uses[codes[row] + 1]++;
  return uses;
}

/** Spellings that differ in case, padding or a final full stop are one level, named by the commonest. */
function categoryLevels(column: CategoryColumn, most: number): Levels | undefined {
  const uses = countUses(column);
  const keys = column.levels.map((level, code) =>
    uses[code + 1] === 0 || isMissingMark(level) ? undefined : tidyText(level).replace(/(?<=\p{L})\.$/u, ''),
  );
  const commonest = new Map<string, number>();
  keys.forEach((key, code) => {
    if (key === undefined) return;
    const rival = commonest.get(key);
    if (rival === undefined || uses[code + 1] > uses[rival + 1]) commonest.set(key, code);
  });
  if (commonest.size > most) return undefined;
  const sorted = [...commonest.keys()].sort();
  const labels = sorted.map((key) => column.levels[commonest.get(key)!].trim());
  return withLazyCodes(labels, () => {
    const codeOf = new Map<string | undefined, number>(sorted.map((key, code) => [key, code]));
    const recode = Int32Array.from([undefined, ...keys], (key) => codeOf.get(key) ?? -1);
    const codes = new Int32Array(column.codes.length);
    for (let row = 0; row < codes.length; row++) codes[row] = recode[column.codes[row] + 1];
    return codes;
  });
}
