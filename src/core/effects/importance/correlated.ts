import { sumByCell, weightedCorrelation } from '../../stats/sums';
import type { Column } from '../../table/table';
import { tidyLevels } from '../../table/tidy';
import { coarseBins, cellsOfPair, type Bins } from '../anova/bins';
import type { WeightedRows } from '../../explain/scorer';

const NUMBER_BINS = 10;

/** Each row's place in the weighted distribution, ties sharing the middle. Missing values sit at the centre. */
function midRanks(column: Column, weights: Float64Array): Float64Array {
  const { codes, labels } = tidyLevels(column)!;
  const sizes = sumByCell(
    weights,
    codes.map((code) => code + 1),
    labels.length + 1,
  ).subarray(1);
  let passed = 0;
  const places = sizes.map((size) => (passed += size) - size / 2);
  return Float64Array.from(codes, (code) => places[code] ?? passed / 2);
}

/** Cramér's V, less what chance gives a table of this size (Bergsma, 2013). */
function cramersV(a: Bins, b: Bins, weights: Float64Array): number {
  const [rows, columns] = [a, b].map(({ binOfRow, count }) => sumByCell(weights, binOfRow, count));
  const phi = sumByCell(weights, cellsOfPair(a, b), a.count * b.count).reduce(
    (sum, cell, at) => sum + cell ** 2 / (rows[Math.floor(at / b.count)] * columns[at % b.count]),
    -1,
  );
  const chance = (one: Bins, other: Bins) => ((one.count - 1) * (other.count - 1)) / (weights.length - 1);
  const most = Math.min(a.count - chance(a, a), b.count - chance(b, b)) - 1;
  return most > 0 ? Math.sqrt(Math.max(0, phi - chance(a, b)) / most) : 0;
}

/**
 * The inputs in groups, joined wherever two are associated by `least` or more: by Spearman's correlation
 * between numbers, and by Cramér's V where one is a category.
 */
export function correlatedGroups({ rows, weights }: WeightedRows, least: number): number[][] {
  const ranks = rows.columns.map((column) => column.kind === 'numeric' && midRanks(column, weights));
  const bins = rows.columns.map((column) => coarseBins(column, weights, NUMBER_BINS));
  const association = (a: number, b: number) =>
    ranks[a] && ranks[b]
      ? Math.abs(weightedCorrelation(ranks[a], ranks[b], weights))
      : cramersV(bins[a], bins[b], weights);
  let groups: number[][] = [];
  rows.columns.forEach((_, input) => {
    const near = groups.filter((group) => group.some((other) => association(input, other) >= least));
    groups = [
      ...groups.filter((group) => !near.includes(group)),
      [...near.flat(), input].sort((a, b) => a - b),
    ];
  });
  return groups;
}
