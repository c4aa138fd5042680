import { fisherLowerTail } from '../stats/fisher';
import { differenceOf, ratioLowerLimit, wilson, type Estimate } from '../stats/interval';
import { ALPHA, criticalZ, Z_95 } from '../stats/normal';
import type { Share } from './metrics';

export type Verdict = 'pass' | 'fail' | 'inconclusive';

/** The least acceptable ratio of two rates, or the largest acceptable difference. */
export type Tolerance = { readonly ratio: number } | { readonly difference: number };

export interface GroupShare extends Share {
  readonly group: number;
}

/** How one rate differs among groups. */
export interface Gap {
  /** Highest less lowest. */
  readonly difference: Estimate;
  /** Lowest over highest; undefined when every rate is 0. */
  readonly ratio?: Estimate;
  readonly verdict: Verdict;
  /** The clearest gap that fails, which is seldom that of a tiny group; failing none, the widest. */
  readonly lower: GroupShare;
  readonly higher: GroupShare;
}

export const pairCount = (groups: number): number => (groups * (groups - 1)) / 2;

/** Rounding must not turn a ratio of exactly four fifths into a failure. */
const ROUNDING = 1e-12;

/** Positive when beyond tolerance. */
const excess = (tolerance: Tolerance, difference: number, ratio: number) =>
  ('ratio' in tolerance ? tolerance.ratio - ratio : difference - tolerance.difference) - ROUNDING;

const hitsAndSize = ({ value, size }: Share) =>
  [Math.round(value * Math.round(size)), Math.round(size)] as const;

/** Two-sided, and exact, because corrected levels lie far out in the tail where z tests are not to be trusted. */
const pValue = (lower: Share, higher: Share) =>
  2 * fisherLowerTail(...hitsAndSize(lower), ...hitsAndSize(higher));

/**
 * Compares two or more groups. `alpha` is the level for each pair, already corrected for every
 * comparison in the audit. The side of each interval that claims a gap is corrected for the number of
 * pairs, since the widest of many gaps is wide by chance; the other side needs no correction.
 */
export function measureGap(shares: readonly GroupShare[], tolerance: Tolerance, alpha: number): Gap {
  const sorted = shares.toSorted((a, b) => a.value - b.value || b.size - a.size);
  const jointZ = criticalZ(ALPHA / pairCount(sorted.length));
  const plain = sorted.map(({ value, size }) => wilson(value, size, Z_95));
  const joint = sorted.map(({ value, size }) => wilson(value, size, jointZ));
  const [lowest, highest] = [sorted[0], sorted[sorted.length - 1]];
  const difference = { value: highest.value - lowest.value, low: 0, high: 0 };
  const ratio = { value: lowest.value / highest.value, low: 1, high: 1 };
  let failing: { lower: GroupShare; higher: GroupShare; clarity: number } | undefined;

  for (const [i, lower] of sorted.entries()) {
    for (let j = sorted.length - 1; j > i; j--) {
      const higher = sorted[j];
      const apart = differenceOf(plain[j], plain[i]);
      difference.high = Math.max(difference.high, apart.high, -apart.low);
      difference.low = Math.max(difference.low, differenceOf(joint[j], joint[i]).low);
      ratio.low = Math.min(
        ratio.low,
        ratioLowerLimit(plain[i], plain[j]),
        ratioLowerLimit(plain[j], plain[i]),
      );
      ratio.high = Math.min(ratio.high, 1 / ratioLowerLimit(joint[j], joint[i]));
      const isBeyond = excess(tolerance, apart.value, lower.value / higher.value) > 0;
      // The gap in margins of error; under 1 it is not significant even without correction.
      const clarity = apart.value / (apart.value - apart.low);
      if (isBeyond && clarity > (failing?.clarity ?? 1) && pValue(lower, higher) <= alpha) {
        failing = { lower, higher, clarity };
      }
    }
  }
  const isWithin = excess(tolerance, difference.high, ratio.low) <= 0;
  return {
    difference,
    ratio: highest.value > 0 ? ratio : undefined,
    verdict: failing ? 'fail' : isWithin ? 'pass' : 'inconclusive',
    lower: failing?.lower ?? lowest,
    higher: failing?.higher ?? highest,
  };
}
