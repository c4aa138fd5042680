import type { Grouping } from '../fairness/groups';
import type { Amounts } from '../fairness/means';
import { wilson, type Estimate } from '../stats/interval';

/** One group's values, weighted. The mean is NaN where the group has none. */
export interface Moments {
  readonly people: number;
  readonly weight: number;
  /** Kish's effective sample size; the head count when there are no sample weights. */
  readonly size: number;
  readonly mean: number;
  readonly variance: number;
}

/** NaN values are skipped. */
export function momentsByGroup(
  values: Float64Array,
  { codes, values: groups }: Pick<Grouping, 'codes' | 'values'>,
  { people, weights }: Amounts,
): Moments[] {
  // Sums are taken about a value of the data, so that a large offset does not swamp the variance.
  const origin = values.find(Number.isFinite) ?? 0;
  const sums = new Float64Array(5 * groups.length);
  for (let row = 0; row < codes.length; row++) {
    const value = values[row] - origin;
    if (Number.isNaN(value)) continue;
    const count = people ? people[row] : 1;
    const weight = weights ? weights[row] : 1;
    const at = 5 * codes[row];
    sums[at] += count;
    sums[at + 1] += count * weight;
    sums[at + 2] += count * weight * weight;
    sums[at + 3] += count * weight * value;
    sums[at + 4] += count * weight * value * value;
  }
  return groups.map((_, group) => {
    const [count, weight, squaredWeight, sum, squares] = sums.subarray(5 * group);
    return {
      people: count,
      weight,
      size: weight ** 2 / squaredWeight || 0,
      mean: origin + sum / weight,
      variance: Math.max(0, squares / weight - (sum / weight) ** 2),
    };
  });
}

export const momentsOf = (values: Float64Array, amounts: Amounts): Moments =>
  momentsByGroup(values, { codes: new Int32Array(values.length), values: [[]] }, amounts)[0];

export function meanEstimate({ mean, variance, size }: Moments, z: number): Estimate {
  const half = z * Math.sqrt(variance / size);
  return { value: mean, low: mean - half, high: mean + half };
}

/** For values that are all 0 or 1. */
export const shareEstimate = ({ mean, size }: Moments, z: number): Estimate =>
  wilson(Math.min(1, Math.max(0, mean)), size, z);
