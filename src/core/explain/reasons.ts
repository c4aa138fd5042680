import type { Job } from '../job';
import { groupedBy } from '../maps';
import { momentsOf } from '../stats/moments';
import { quantiles } from '../stats/quantiles';
import { sumOf } from '../stats/sums';
import { cellAt, takeRows, type Table } from '../table/table';
import type { Reference } from './local/points';

/** How a person's value differs from those of the people whom they are compared with. */
export type Side = 'low' | 'high' | 'missing';

/** One input that pushed a row towards its result. */
export interface Factor {
  readonly input: number;
  readonly push: number;
  readonly side?: Side;
}

export const MOST_REASONS = 4;
/** A value with less than this share of the row's influence is no principal reason. */
const LEAST_SHARE = 0.01;
const PROBED_SHARES = [0.1, 0.3, 0.5, 0.7, 0.9];

const leastOf = (pushes: readonly number[]) => LEAST_SHARE * sumOf(pushes.map(Math.abs));

export interface OtherResult {
  /** The people who got the other result. */
  readonly others: Reference;
  /** Which inputs are amounts, and so can be low or high. */
  readonly isAmount: readonly boolean[];
  /** Higher the further each row is on the side of the result that is explained. */
  lean(this: void, rows: Table, job: Job): Promise<Float64Array>;
}

/**
 * Each row's inputs, with the side of those that push it enough to matter. An amount is low if it is below nine in ten
 * of the others'. Nearer their middle a model may not be monotonic, so there it must be below their mean or median, and
 * their higher values must do more to turn this row than their lower ones.
 */
export function factorFinder({ others, isAmount, lean }: OtherResult) {
  const usual = others.rows.columns.map((column, input) => {
    if (column.kind !== 'numeric' || !isAmount[input] || column.values.every(Number.isNaN)) return undefined;
    const [median] = quantiles(column.values, [0.5], others.weights);
    const { mean } = momentsOf(column.values, { weights: others.weights });
    return { probes: quantiles(column.values, PROBED_SHARES, others.weights), mean, median };
  });

  return async (rows: Table, pushes: readonly (readonly number[])[], job: Job): Promise<Factor[][]> => {
    const sides = pushes.map((_, row) =>
      rows.columns.map((column): Side | undefined =>
        Number.isNaN(cellAt(column, row)) ? 'missing' : undefined,
      ),
    );
    const [own, least] = [await lean(rows, job), pushes.map(leastOf)];
    for (const [input, column] of rows.columns.entries()) {
      const asked = [...pushes.keys()].filter((row) => pushes[row][input] > least[row] && !sides[row][input]);
      if (!usual[input] || column.kind !== 'numeric' || asked.length === 0) continue;
      const { probes, mean, median } = usual[input];
      const copies = takeRows(rows, Int32Array.from(asked.flatMap((row) => probes.map(() => row))));
      const values = Float64Array.from(asked.flatMap(() => probes));
      const moved = await lean(
        { ...copies, columns: copies.columns.with(input, { ...column, values }) },
        job,
      );
      for (const [at, row] of asked.entries()) {
        const value = column.values[row];
        const gains = probes.map(
          (probe, nth) => Math.sign(probe - value) * (own[row] - moved[at * probes.length + nth]),
        );
        const isOutside = value < probes[0] || value > probes.at(-1)!;
        const upwards = isOutside ? median - value : sumOf(gains) || mean - value;
        if (upwards > 0 && value < Math.max(mean, median)) sides[row][input] = 'low';
        if (upwards < 0 && value > Math.min(mean, median)) sides[row][input] = 'high';
      }
    }
    return pushes.map((ofRow, row) => ofRow.map((push, input) => ({ input, push, side: sides[row][input] })));
  };
}

/** A row's weightiest reasons, each with its factors in order. Factors with the same key count together as one reason. */
export function principalReasons(factors: readonly Factor[], keyOf: (factor: Factor) => unknown): Factor[][] {
  const least = leastOf(factors.map(({ push }) => push));
  return [
    ...groupedBy(
      factors.toSorted((a, b) => b.push - a.push),
      keyOf,
    ).values(),
  ]
    .map((own) => ({ own, push: sumOf(own.map(({ push }) => push)) }))
    .filter(({ push }) => push > least)
    .sort((a, b) => b.push - a.push)
    .slice(0, MOST_REASONS)
    .map(({ own }) => own);
}
