import { InputError } from '../../errors';
import { UNWATCHED, type Job } from '../../job';
import { countTo } from '../../stats/indices';
import { binOf } from '../../stats/quantiles';
import { sumOf } from '../../stats/sums';
import { ascendingDistinct } from './grid';
import { scoresOf, subsetOf, type Scorer, type WeightedRows } from '../../explain/scorer';

/** Intervals include their upper edge, and the first its lower edge too. */
function intervalOf(edges: readonly number[], value: number): number {
  const passed = binOf(edges, value);
  return Math.max(0, passed - (edges[passed - 1] === value ? 2 : 1));
}

/**
 * Accumulated local effects (Apley and Zhu, 2020): each row moves only across its own interval of the
 * grid, so the model is not asked about unlikely combinations. An interval without rows joins the next.
 * Undefined when no row lies within the grid.
 */
export async function accumulatedEffects(
  scorer: Scorer,
  all: WeightedRows,
  input: number,
  grid: Float64Array,
  job: Job = UNWATCHED,
): Promise<{ grid: number[]; values: number[] } | undefined> {
  const column = all.rows.columns[input];
  if (column.kind !== 'numeric') throw new Error('Only numbers have intervals.');
  const given = Array.from(ascendingDistinct(grid));
  if (given.length < 2) throw new InputError(`ALE needs at least two values of "${column.name}".`);
  const within = countTo(all.rows.rowCount).filter(
    (row) => column.values[row] >= given[0] && column.values[row] <= given.at(-1)!,
  );
  if (within.length === 0) return undefined;
  const used = new Set(within.map((row) => intervalOf(given, column.values[row])));
  const edges = given.filter((_, at) => at === 0 || used.has(at - 1));
  const intervals = within.map((row) => intervalOf(edges, column.values[row]));

  const { rows, weights } = subsetOf(all, within);
  const atEdge = (side: number) => {
    const values = Float64Array.from(intervals, (interval) => edges[interval + side]);
    return scoresOf(scorer, { ...rows, columns: rows.columns.with(input, { ...column, values }) }, job);
  };
  const [lower, upper] = [await atEdge(0), await atEdge(1)];
  const [rises, sizes] = [new Float64Array(edges.length - 1), new Float64Array(edges.length - 1)];
  intervals.forEach((interval, row) => {
    rises[interval] += weights[row] * (upper[row] - lower[row]);
    sizes[interval] += weights[row];
  });
  const heights = [0];
  rises.forEach((rise, at) => heights.push(heights[at] + rise / sizes[at]));
  const mean = sumOf(sizes.map((size, at) => (size * (heights[at] + heights[at + 1])) / 2)) / sumOf(sizes);
  return { grid: edges, values: heights.map((height) => height - mean) };
}
