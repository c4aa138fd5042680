import { momentsBy, type Amounts } from '../stats/moments';
import type { Share } from './metrics';

export interface Mean extends Share {
  /** Of one person's value, not of the mean. */
  readonly variance: number;
}

/** With the unbiased variance, which takes two people. */
export const meansBy = (
  keys: Int32Array,
  count: number,
  values: Float64Array,
  amounts: Amounts,
): (Mean | undefined)[] =>
  momentsBy(keys, count, values, amounts).map(({ mean, size, variance }) =>
    size > 1 + 1e-9 && Number.isFinite(mean)
      ? { value: mean, size, variance: (variance * size) / (size - 1) }
      : undefined,
  );

/** The standard deviation of the finite values. */
export const deviationOf = (values: Float64Array, amounts: Amounts): number =>
  Math.sqrt(meansBy(new Int32Array(values.length), 1, values, amounts)[0]?.variance ?? 0);

/** A few people who happen to have equal values do not show that their group has no spread. */
export const withSomeSpread = (mean: Mean | undefined, deviation: number): Mean | undefined =>
  mean?.variance === 0 ? { ...mean, variance: deviation ** 2 / mean.size } : mean;
