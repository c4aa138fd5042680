import { goesLeft } from '../../model/trees';
import { countTo } from '../../stats/indices';
import { binOf } from '../../stats/quantiles';
import { columnOf } from '../../table/build';
import { takeColumnRows, type CategoryColumn, type Column } from '../../table/table';
import { ascendingDistinct, numberGrid } from '../curves/grid';
import type { TreeStructure } from '../../explain/scorer';
import { sweepOver, sweptFeatures } from '../curves/tree-sweep';

/** One input's values in bins, none of them empty. Numbers ascend, and missing comes last. */
export interface Bins {
  /** One of each bin's values, which stands for the rest. */
  readonly points: Column;
  readonly binOfRow: Int32Array;
  readonly count: number;
}

/** A column with no more values than this gets a bin for each. */
const FEW_VALUES = 32;

/** Renumbers `keys` so that only those in use are bins; `pointsOf` gets the keys that remain. */
function binsOf(keys: Int32Array, pointsOf: (used: Int32Array) => Column): Bins {
  const used = Int32Array.from(new Set(keys)).sort();
  const binOfKey = new Map(Array.from(used, (key, bin) => [key, bin]));
  return { points: pointsOf(used), binOfRow: keys.map((key) => binOfKey.get(key)!), count: used.length };
}

/** A bin starts at each of `starts` but the first, and is stood for by its entry in `points`. */
function numberBins(name: string, values: Float64Array, starts: ArrayLike<number>, points = starts): Bins {
  const keys = Int32Array.from(values, (value) =>
    Number.isNaN(value) ? starts.length : Math.max(binOf(starts, value) - 1, 0),
  );
  return binsOf(keys, (used) =>
    columnOf(
      name,
      Array.from(used, (key) => points[key] ?? NaN),
    ),
  );
}

/** Beyond `most` categories, the rarer ones share a bin with the commonest of them. */
function categoryBins(column: CategoryColumn, weights: Float64Array, most: number): Bins {
  const { codes, levels } = column;
  const weightOf = new Map<number, number>();
  codes.forEach((code, row) => weightOf.set(code, (weightOf.get(code) ?? 0) + weights[row]));
  const commonest = [...weightOf.keys()].sort((a, b) => weightOf.get(b)! - weightOf.get(a)!).slice(0, most);
  const inOrder = commonest.toSorted((a, b) => +(a < 0) - +(b < 0) || (levels[a] < levels[b] ? -1 : 1));
  const keyOf = new Map(inOrder.map((code, key) => [code, key]));
  const keys = Int32Array.from(codes, (code) => keyOf.get(code) ?? keyOf.get(commonest.at(-1)!)!);
  return binsOf(keys, (used) =>
    takeColumnRows(
      column,
      used.map((key) => codes.indexOf(inOrder[key])),
    ),
  );
}

/** About `size` bins around quantiles, each value going to the nearest. */
export function coarseBins(column: Column, weights: Float64Array, size: number): Bins {
  if (column.kind === 'category') return categoryBins(column, weights, FEW_VALUES);
  const isFew = ascendingDistinct(column.values).length <= FEW_VALUES;
  const points = numberGrid(column.values, weights, isFew ? FEW_VALUES : size);
  const starts = points.map((point, at) => (at === 0 ? point : points[at - 1] / 2 + point / 2));
  return numberBins(column.name, column.values, starts, points);
}

/** Bins within which no split of the trees tells two values apart. Each number bin is named by its least. */
export function exactBins(
  structure: TreeStructure,
  input: number,
  column: Column,
  weights: Float64Array,
): Bins {
  if (column.kind === 'category') return categoryBins(column, weights, Infinity);
  const values = ascendingDistinct(column.values);
  const distinct = { ...column, values };
  const isStart = new Uint8Array(values.length).fill(+(values.length <= FEW_VALUES));
  const swept = sweptFeatures(structure, sweepOver([input], [distinct]));
  const trees = structure.predictor;
  const seen = new Set<string>();
  trees.feature.forEach((feature, node) => {
    const encoded = swept[feature];
    const test = encoded && `${feature} ${trees.flags[node]} ${trees.threshold[node]}`;
    if (!encoded || seen.has(test!)) return;
    seen.add(test!);
    for (let at = 1; at < encoded.length; at++)
      if (goesLeft(trees, node, encoded[at]) !== goesLeft(trees, node, encoded[at - 1])) isStart[at] = 1;
  });
  const starts = countTo(values.length).filter((at) => at === 0 || isStart[at]);
  return numberBins(
    column.name,
    column.values,
    Float64Array.from(starts, (at) => values[at]),
  );
}

/** For each row, its cell in the table of two inputs. */
export const cellsOfPair = (first: Bins, second: Bins): Int32Array =>
  first.binOfRow.map((bin, row) => bin * second.count + second.binOfRow[row]);
