import type { Random } from '../../stats/random';
import { rowDrawer } from '../../stats/weighted-draws';
import type { Cell, Column } from '../../table/table';
import { entriesOf } from '../local/points';

/** What a LIME weight is the weight of: having this value, or lying in this quartile. */
export type Bin = { readonly is: Cell } | { readonly above?: number; readonly upTo?: number };

/** Made-up entries for one column, and how that column is simplified. Cells are alike when their keys are. */
export interface Bins {
  readonly entries: Float64Array;
  /** One per entry. */
  readonly keys: Float64Array;
  keyOf(cell: Cell): number | undefined;
  conditionOf(cell: Cell): Bin;
}

export interface Sampling {
  readonly count: number;
  readonly random: Random;
  readonly weights?: Float64Array;
}

/** With so few values, those in between are unlikely to mean anything. */
const MOST_LEVELS = 10;

export function hasFewValues(values: Float64Array): boolean {
  const distinct = new Set<number>();
  return values.every((value) => Number.isNaN(value) || distinct.add(value).size <= MOST_LEVELS);
}

/** Each value is its own bin, drawn as often as it occurs. */
export function levelBins(column: Column, { count, random, weights }: Sampling): Bins {
  const real = entriesOf(column);
  const drawRow = rowDrawer(real.length, weights, random);
  const entries = new Float64Array(count);
  for (let at = 0; at < count; at++) entries[at] = real[drawRow()];
  // The row explained may come from another file, whose codes differ.
  const codes =
    column.kind === 'category' &&
    new Map<Cell, number>([[NaN, -1], ...column.levels.map((level, code) => [level, code] as const)]);
  return {
    entries,
    keys: entries,
    keyOf: (cell) => (codes ? codes.get(cell) : Number(cell)),
    conditionOf: (is) => ({ is }),
  };
}
