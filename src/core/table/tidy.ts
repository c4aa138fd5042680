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

function numericLevels({ values }: NumericColumn, most: number): Levels | undefined {
  const distinct = new Set<number>();
  for (let row = 0; row < values.length; row++) {
    if (!Number.isNaN(values[row]) && distinct.add(values[row]).size > most) return undefined;
  }
  const sorted = [...distinct].sort((a, b) => a - b);
  const codeOf = new Map(sorted.map((value, code) => [value, code]));
  const codes = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++) codes[row] = codeOf.get(values[row]) ?? -1;
  return { codes, labels: sorted.map(String) };
}

/** Spellings that differ in case, padding or a final full stop are one level, named by the commonest. */
function categoryLevels(column: CategoryColumn, most: number): Levels | undefined {
  const uses = new Int32Array(column.levels.length + 1);
  for (let row = 0; row < column.codes.length; row++) uses[column.codes[row] + 1]++;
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
  const codeOf = new Map<string | undefined, number>(sorted.map((key, code) => [key, code]));
  const recode = Int32Array.from([undefined, ...keys], (key) => codeOf.get(key) ?? -1);
  const codes = new Int32Array(column.codes.length);
  for (let row = 0; row < codes.length; row++) codes[row] = recode[column.codes[row] + 1];
  return { codes, labels: sorted.map((key) => column.levels[commonest.get(key)!].trim()) };
}
