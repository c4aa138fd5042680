import type { Grouping } from '../fairness/groups';
import { momentsBy, type Amounts, type Moments } from '../fairness/means';
import { wilson, type Estimate } from '../stats/interval';

export const momentsByGroup = (
  values: Float64Array,
  { codes, values: groups }: Pick<Grouping, 'codes' | 'values'>,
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
  wilson(Math.min(1, Math.max(0, mean)), size, z);
