// Scalers, imputers, encoders and some classifiers keep plain facts about their training, which can be recomputed.
import { ROWS_NOT_REPLAYED, SILENT, type Testimony, type TrainingRows, type Witness } from '../model/witness';
import { requireNumber } from '../model/features';
import { measure, tally } from '../prepare/statistics';

import { countTo } from '../stats/indices';
import { isMissing } from '../table/cells';
import type { Cell } from '../table/table';
import { columnsBehind, featureBlocks, unmixed } from './blocks';

const STATISTICS = {
  mean: ['mean', 0],
  median: ['quantile', 0.5],
  minimum: ['quantile', 0],
  maximum: ['quantile', 1],
} as const;

/** Some are worked out in float32. */
const ROUNDING = 1e-5;
const isClose = (a: number, b: number, scale: number) =>
  Math.abs(a - b) <= ROUNDING * Math.max(scale, Math.abs(b));
const isExact = ({ mayBeFewer, mayBeMore }: TrainingRows) => !mayBeFewer && !mayBeMore;

/** Each input's statistic, NaN where there is none. Only means hang on every row, and so can confirm. */
export function statisticWitness(
  name: keyof typeof STATISTICS,
  stored: ArrayLike<number>,
  owner: string,
): Witness {
  const test = (training: TrainingRows): Testimony => {
    if (!isExact(training)) return ROWS_NOT_REPLAYED;
    const [inputs, all] = [training.inputsOf(training.rows), countTo(training.rows.length)];
    const results = Array.from(stored).flatMap((value, input) => {
      if (Number.isNaN(value)) return [];
      const [column, [statistic, at]] = [inputs(input), STATISTICS[name]];
      const [own, spread] = [measure(statistic, at, column, all), measure('deviation', 0, column, all)].map(
        Number,
      );
      return { column: column.name, spread, agrees: isClose(own, value, spread) };
    });
    const off = new Set(results.filter(({ agrees }) => !agrees).map(({ column }) => column));
    const held = new Set(
      results.filter(({ column, spread }) => spread > 0 && !off.has(column)).map(({ column }) => column),
    );
    if (off.size === 0)
      return name === 'mean' && held.size > 1 ? { verdict: 'confirms', untested: [] } : SILENT;
    const [first] = off;
    const column = name === 'mean' && off.size === 1 && held.size > 0 ? first : undefined;
    return { verdict: 'contradicts', cause: `its ${owner} recorded another ${name} of "${first}"`, column };
  };
  return { test, isStep: true };
}

/** Each category that an encoder learnt must be in the rows. */
export const categoryWitness = (categories: readonly (readonly Cell[])[], owner: string): Witness => ({
  isStep: true,
  test({ rows, inputsOf, mayBeMore }) {
    const [inputs, all] = [inputsOf(rows), countTo(rows.length)];
    for (const [input, known] of mayBeMore ? [] : categories.entries()) {
      const seen = new Set([...tally(inputs(input), all).keys()].map(String));
      const absent = known.find((category) => !isMissing(category) && !seen.has(String(category)));
      if (absent !== undefined)
        return {
          verdict: 'contradicts',
          cause: `its ${owner} learnt "${absent}" in "${inputs(input).name}", which no row has`,
        };
    }
    return SILENT;
  },
});

/** Fewer counts could match another split by chance. */
export const FEWEST_COUNTS = 8;

/** How many rows held each category, for the inputs that were counted. */
export const countsWitness = (
  counts: readonly (ReadonlyMap<Cell, number> | undefined)[],
  owner: string,
): Witness => ({
  isStep: true,
  test(training) {
    if (!isExact(training)) return ROWS_NOT_REPLAYED;
    const [inputs, all] = [training.inputsOf(training.rows), countTo(training.rows.length)];
    let matched = 0;
    for (const [input, recorded] of counts.entries()) {
      const seen = new Map(
        recorded && [...tally(inputs(input), all)].map(([cell, count]) => [String(cell), count]),
      );
      for (const [category, count] of recorded ?? []) {
        if (seen.get(String(category)) !== count && count > 0)
          return {
            verdict: 'contradicts',
            cause: `its ${owner} counted other rows of "${inputs(input).name}"`,
          };
        matched++;
      }
    }
    return matched >= FEWEST_COUNTS ? { verdict: 'confirms', untested: [] } : SILENT;
  },
});

/** Some training rows themselves, one after another, with their places in the training order. */
export function keptRowsWitness(kept: Float64Array, places: ArrayLike<number>): Witness {
  const width = kept.length / places.length;
  const test = (training: TrainingRows): Testimony => {
    if (!training.isOrdered || training.mayBeFewer) return ROWS_NOT_REPLAYED;
    const known = [...countTo(places.length)].filter((at) => places[at] < training.rows.length);
    const rows = Int32Array.from(known, (at) => training.rows[places[at]]);
    const columns = columnsBehind(training, unmixed(width));
    const off = new Set<string>();
    for (const { start, values } of featureBlocks({ ...training, rows }, unmixed(width)))
      columns.forEach((column, feature) => {
        if (
          values(feature).some((value, at) => !isClose(value, kept[known[start + at] * width + feature], 1))
        )
          off.add(column);
      });
    if (off.size === 0) return rows.length > 1 ? { verdict: 'confirms', untested: [] } : SILENT;
    const column = off.size === 1 && new Set(columns).size > 1 ? [...off][0] : undefined;
    return { verdict: 'contradicts', cause: 'the training rows that it keeps are others', column };
  };
  return { test };
}

/** Naive Bayes keeps the first class's size and means, of its values as they are or as `counted`. */
export const classMeansWitness = (
  means: Float64Array,
  size: number,
  counted?: (value: number) => number,
): Witness => ({
  test(training) {
    const { rows, target, weights } = training;
    if (!target || weights) return SILENT;
    const own = rows.filter((row) => target[row] === 0);
    if (isExact(training) && own.length !== size)
      return { verdict: 'contradicts', cause: 'its classes have other sizes' };
    const count = counted && ((cell: Cell) => counted(requireNumber(cell)));
    const inputsOf: TrainingRows['inputsOf'] = (some) => {
      const inputs = training.inputsOf(some);
      return (input) => inputs(input, count);
    };
    return statisticWitness('mean', means, 'first class').test({ ...training, rows: own, inputsOf });
  },
});
