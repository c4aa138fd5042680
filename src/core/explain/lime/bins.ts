import { binOf, quantiles } from '../../stats/quantiles';
import { randomNormal, type Random } from '../../stats/random';
import type { Cell, Column, NumericColumn } from '../../table/table';
import { cellOfEntry } from '../local/points';

/** What a LIME weight is the weight of: having this value, or lying in this quartile. */
export type Condition = { readonly is: Cell } | { readonly above?: number; readonly upTo?: number };

/** How one column is simplified. Cells are alike when their keys are. */
export interface Bins {
  keyOf(this: void, cell: Cell): Cell;
  conditionOf(cell: Cell): Condition;
  /** A made-up entry that is alike to a real one. */
  vary(entry: number, random: Random): number;
}

/** With so few values, those in between are unlikely to mean anything. */
const MOST_LEVELS = 10;

const LEVELS: Bins = { keyOf: (cell) => cell, conditionOf: (is) => ({ is }), vary: (entry) => entry };

function hasFewValues(values: Float64Array): boolean {
  const distinct = new Set<number>();
  return values.every((value) => Number.isNaN(value) || distinct.add(value).size <= MOST_LEVELS);
}

/** Within a quartile, values follow a normal curve cut off at its ends, as in the `lime` package. */
function quartileBins({ values }: NumericColumn, weights?: Float64Array): Bins {
  const edges = [...new Set(quantiles(values, [0.25, 0.5, 0.75], weights))];
  const quartileOf = (value: number) => {
    const bin = binOf(edges, value);
    return edges[bin - 1] === value ? bin - 1 : bin;
  };
  const moments = [...edges, Infinity].map(() => ({ weight: 0, mean: 0, squares: 0 }));
  let [least, most] = [Infinity, -Infinity];
  values.forEach((value, row) => {
    const weight = weights?.[row] ?? 1;
    if (!Number.isFinite(value) || weight === 0) return;
    [least, most] = [Math.min(least, value), Math.max(most, value)];
    const bin = moments[quartileOf(value)];
    const offset = value - bin.mean;
    bin.mean += (offset * weight) / (bin.weight += weight);
    bin.squares += weight * offset * (value - bin.mean);
  });
  const keyOf = (cell: Cell) => (typeof cell === 'number' && !Number.isNaN(cell) ? quartileOf(cell) : NaN);
  return {
    keyOf,
    conditionOf(cell) {
      const bin = keyOf(cell);
      return Number.isNaN(bin) ? { is: cell } : { above: edges[bin - 1], upTo: edges[bin] };
    },
    vary(entry, random) {
      if (!Number.isFinite(entry)) return entry;
      const bin = quartileOf(entry);
      const { weight, mean, squares } = moments[bin];
      const deviation = Math.sqrt(squares / weight);
      if (!(deviation > 0 && deviation < Infinity)) return entry;
      for (;;) {
        const value = mean + deviation * randomNormal(random);
        if (value >= (edges[bin - 1] ?? least) && value <= (edges[bin] ?? most)) return value;
      }
    },
  };
}

export const binsOf = (column: Column, isCategorical: boolean, weights?: Float64Array): Bins =>
  column.kind === 'category' || isCategorical || hasFewValues(column.values)
    ? LEVELS
    : quartileBins(column, weights);

/** The positions of `entries` under each key. */
export function positionsByKey(column: Column, bins: Bins, entries: Float64Array): Map<Cell, number[]> {
  const positions = new Map<Cell, number[]>();
  entries.forEach((entry, at) => {
    const key = bins.keyOf(cellOfEntry(column, entry));
    if (!positions.get(key)?.push(at)) positions.set(key, [at]);
  });
  return positions;
}
