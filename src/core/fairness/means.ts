import type { Share } from './metrics';

/** How much each row counts. */
export interface Amounts {
  /** How many people each row stands for. */
  readonly people?: Float64Array;
  /** Sample weights: they change rates, but add no evidence. */
  readonly weights?: Float64Array;
}

export interface Mean extends Share {
  /** Of one person's value, not of the mean. */
  readonly variance: number;
}

export const massOf = ({ people, weights }: Amounts, row: number): number =>
  (people ? people[row] : 1) * (weights ? weights[row] : 1);

/** Some rows' values, weighted. The mean is NaN where there are none. */
export interface Moments {
  readonly people: number;
  readonly weight: number;
  /** Kish's effective sample size; the head count when there are no sample weights. */
  readonly size: number;
  readonly mean: number;
  readonly variance: number;
}

/** For each key below `count`. Rows with a negative key or a NaN value are left out. */
export function momentsBy(
  keys: Int32Array,
  count: number,
  values: Float64Array,
  amounts: Amounts,
): Moments[] {
  const { people, weights } = amounts;
  const [heads, totals, squares, origins, firsts, seconds] = Array.from(
    { length: 6 },
    () => new Float64Array(count),
  );
  for (let row = 0; row < keys.length; row++) {
    const key = keys[row];
    if (key < 0 || Number.isNaN(values[row])) continue;
    const mass = massOf(amounts, row);
    // Measuring from one of the values keeps the variance exact when they are all large or all equal.
    if (totals[key] === 0) origins[key] = values[row];
    const offset = values[row] - origins[key];
    heads[key] += people ? people[row] : 1;
    totals[key] += mass;
    squares[key] += weights ? mass * weights[row] : mass;
    firsts[key] += mass * offset;
    seconds[key] += mass * offset * offset;
  }
  return Array.from(totals, (weight, key) => ({
    people: heads[key],
    weight,
    size: weight ** 2 / squares[key] || 0,
    mean: origins[key] + firsts[key] / weight,
    variance: Math.max(0, seconds[key] / weight - (firsts[key] / weight) ** 2),
  }));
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
