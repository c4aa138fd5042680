import { differenceOf } from '../stats/interval';
import type { GroupResult } from './judge';

/** Why two groups with different base rates cannot be equal in precision and in both error rates. */
export interface Tradeoff {
  /** The 95% interval of the difference in base rates excludes 0. */
  readonly baseRatesDiffer: boolean;
  /** The second group's false positive rate, were its precision and false negative rate the first's. */
  readonly forcedFpr: number;
}

/** Chouldechova's (2017) identity, which every confusion matrix obeys. */
export const impliedFpr = (baseRate: number, ppv: number, fnr: number): number =>
  (baseRate / (1 - baseRate)) * ((1 - ppv) / ppv) * (1 - fnr);

/** Undefined where a rate that the identity needs is. */
export function tradeoffOf(first: GroupResult, second: GroupResult): Tradeoff | undefined {
  const [a, b] = [first.baseRate, second.baseRate];
  const isComplete = [first, second].every(
    ({ ppv, fnr, fpr }) => ppv.value && fnr.value !== null && fpr.value !== null,
  );
  if (a.value === null || b.value === null || !isComplete) return undefined;
  const { low, high } = differenceOf(a, b);
  return {
    baseRatesDiffer: low > 0 || high < 0,
    forcedFpr: impliedFpr(b.value, first.ppv.value!, first.fnr.value!),
  };
}
