import { clamp } from './clamp';
import { wilson, type Estimate } from './interval';

/** How much each row counts. */
export interface Amounts {
  /** How many people each row stands for. */
  readonly people?: Float64Array;
  /** Sample weights: they change rates, but add no evidence. */
  readonly weights?: Float64Array;
}

export const massOf = ({ people, weights }: Amounts, row: number): number =>
  (people ? people[row] : 1) * (weights ? weights[row] : 1);

/** People times weight, for averages. */
export const massesOf = ({ people, weights }: Amounts): Float64Array | undefined =>
  people && weights ? people.map((count, row) => count * weights[row]) : (people ?? weights);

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

export const momentsByGroup = (
  values: Float64Array,
  { codes, values: groups }: { readonly codes: Int32Array; readonly values: readonly unknown[] },
  amounts: Amounts,
): Moments[] => momentsBy(codes, groups.length, values, amounts);

export const momentsOf = (values: Float64Array, amounts: Amounts): Moments =>
  momentsBy(new Int32Array(values.length), 1, values, amounts)[0];

export function meanEstimate({ mean, variance, size }: Moments, z: number): Estimate {
  const half = z * Math.sqrt(variance / size);
  return { value: mean, low: mean - half, high: mean + half };
}

/** For values that are all 0 or 1. */
export const shareEstimate = ({ mean, size }: Moments, z: number): Estimate =>
  wilson(clamp(mean, 0, 1), size, z);
