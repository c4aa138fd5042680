import { countTo } from '../../stats/indices';
import { randomInt, sampleRows, type Random } from '../../stats/random';
import { sumByCell, sumOf } from '../../stats/sums';
import { takeColumnRows, type Table } from '../../table/table';
import { cellsOfPair, type Bins } from './bins';
import type { CellWeights, Terms } from './purify';

export const WEIGHTINGS = ['empirical', 'uniform', 'smoothed'] as const;
export type Weighting = (typeof WEIGHTINGS)[number];

/** How much of the weight is spread evenly over the cells; the rest follows the data. */
const EVEN_SHARE: Record<Weighting, number> = { empirical: 0, uniform: 1, smoothed: 0.5 };

/** Weighted rows, known only by their bins. */
export interface Cases {
  readonly bins: readonly Bins[];
  readonly weights: Float64Array;
}

export const tableOfCases = ({ bins, weights }: Cases): Table => ({
  rowCount: weights.length,
  columns: bins.map(({ points, binOfRow }) => takeColumnRows(points, binOfRow)),
});

/** Each term with the cell that each case has in it. */
export function* cellsOfTerms({ main, pairs }: Terms, bins: readonly Bins[]) {
  for (const [input, values] of main.entries()) yield { values, cells: bins[input].binOfRow };
  for (const { first, second, values } of pairs)
    yield { values, cells: cellsOfPair(bins[first], bins[second]) };
}

export function sumTerms(terms: Terms, { bins, weights }: Cases): Float64Array {
  const sums = new Float64Array(weights.length).fill(terms.intercept);
  for (const { values, cells } of cellsOfTerms(terms, bins))
    for (let row = 0; row < sums.length; row++) sums[row] += values[cells[row]];
  return sums;
}

/** Each table's weights add up to 1. */
export function cellWeights(terms: Terms, { bins, weights }: Cases, weighting: Weighting): CellWeights {
  const [even, total] = [EVEN_SHARE[weighting], sumOf(weights)];
  const all = Array.from(cellsOfTerms(terms, bins), ({ values, cells }) =>
    sumByCell(weights, cells, values.length).map((sum) => even / values.length + ((1 - even) * sum) / total),
  );
  return { main: all.slice(0, bins.length), pairs: all.slice(bins.length) };
}

/** Every combination of bins if there are at most `most`, and else that many at random. */
function evenCases(bins: readonly Bins[], most: number, random: Random): Int32Array[] {
  const combinations = bins.reduce((product, { count }) => product * count, 1);
  let period = combinations;
  return bins.map(({ count }) => {
    if (combinations > most) return countTo(most).map(() => randomInt(random, count));
    period /= count;
    return countTo(combinations).map((at) => Math.floor(at / period) % count);
  });
}

/** At most `most` cases that stand for the weighting. */
export function drawCases(data: Cases, weighting: Weighting, most: number, random: Random): Cases {
  const even = EVEN_SHARE[weighting];
  const rows = sampleRows(random, data.weights.length, Math.floor(most * (1 - even)));
  const made = evenCases(data.bins, Math.floor(most * even), random);
  const seen = Float64Array.from(rows, (row) => data.weights[row]);
  const total = sumOf(seen);
  return {
    bins: data.bins.map((bins, input) => ({
      ...bins,
      binOfRow: Int32Array.from([...rows.map((row) => bins.binOfRow[row]), ...made[input]]),
    })),
    weights: Float64Array.from([
      ...seen.map((weight) => ((1 - even) * weight) / total),
      ...Array.from(made[0], () => even / made[0].length),
    ]),
  };
}
