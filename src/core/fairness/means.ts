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

/** The mean of `values` for each key below `count`; rows with a negative key are left out. It takes two people, and finite values. */
export function meansBy(
  keys: Int32Array,
  count: number,
  values: Float64Array,
  amounts: Amounts,
): (Mean | undefined)[] {
  const { weights } = amounts;
  const [totals, squares, origins, firsts, seconds] = Array.from(
    { length: 5 },
    () => new Float64Array(count),
  );
  for (let row = 0; row < keys.length; row++) {
    const key = keys[row];
    const mass = massOf(amounts, row);
    if (key < 0 || mass === 0) continue;
    // Measuring from one of the values keeps the variance exact when they are all large or all equal.
    if (totals[key] === 0) origins[key] = values[row];
    const offset = values[row] - origins[key];
    totals[key] += mass;
    squares[key] += weights ? mass * weights[row] : mass;
    firsts[key] += mass * offset;
    seconds[key] += mass * offset * offset;
  }
  return Array.from(totals, (total, key) => {
    const size = total ** 2 / squares[key];
    if (!(size > 1 + 1e-9 && Number.isFinite(seconds[key]))) return undefined;
    const offset = firsts[key] / total;
    const spread = Math.max(0, seconds[key] / total - offset ** 2);
    return { value: origins[key] + offset, size, variance: (spread * size) / (size - 1) };
  });
}

/** The standard deviation of the finite values. */
export function deviationOf(values: Float64Array, amounts: Amounts): number {
  const keys = new Int32Array(values.length);
  for (let row = 0; row < keys.length; row++) if (!Number.isFinite(values[row])) keys[row] = -1;
  return Math.sqrt(meansBy(keys, 1, values, amounts)[0]?.variance ?? 0);
}

/** A few people who happen to have equal values do not show that their group has no spread. */
export const withSomeSpread = (mean: Mean | undefined, deviation: number): Mean | undefined =>
  mean?.variance === 0 ? { ...mean, variance: deviation ** 2 / mean.size } : mean;
