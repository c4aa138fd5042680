import { differenceOf, ratioLowerLimit, type Estimate } from '../stats/interval';
import type { Comparison, Side } from './comparison';

export type Verdict = 'pass' | 'fail' | 'inconclusive';

/** The least acceptable ratio of two rates, or the largest acceptable difference. */
export type Tolerance = { readonly ratio: number } | { readonly difference: number };

/** How one metric differs among groups. */
export interface Gap {
  /** Highest less lowest. */
  readonly difference: Estimate;
  /** Lowest over highest; undefined when every value is 0 or one is negative. */
  readonly ratio?: Estimate;
  readonly verdict: Verdict;
  /** The clearest gap that fails, which is seldom that of a tiny group; failing none, the widest. */
  readonly lower: Side;
  readonly higher: Side;
}

/** Rounding must not turn a ratio of exactly four fifths into a failure. */
const ROUNDING = 1e-12;

/** Positive when beyond tolerance. */
const excess = (tolerance: Tolerance, difference: number, ratio: number) =>
  ('ratio' in tolerance ? tolerance.ratio - ratio : difference - tolerance.difference) - ROUNDING;

/**
 * Measures a comparison of at least one pair. `alpha` is the level of each pair's test, already corrected
 * for every comparison in the audit. The side of each interval that claims a gap is taken at `jointAlpha`,
 * since the widest of many gaps is wide by chance; the other side needs no correction.
 */
export function measureGap(
  comparison: Comparison,
  tolerance: Tolerance,
  alpha: number,
  jointAlpha: number,
): Gap {
  const difference = { value: -1, low: 0, high: 0 };
  const ratio = { value: Infinity, low: 1, high: 1 };
  let widest!: { lower: Side; higher: Side };
  let failing: typeof widest | undefined;
  // A gap in margins of error; under 1 it is not significant even without correction.
  let clearest = 1;

  comparison.forEachPair(jointAlpha, (lower, higher) => {
    const apart = differenceOf(higher.plain, lower.plain);
    const share = lower.plain.value < 0 ? -1 : lower.plain.value / higher.plain.value;
    if (apart.value > difference.value) [difference.value, widest] = [apart.value, { lower, higher }];
    difference.high = Math.max(difference.high, apart.high, -apart.low);
    difference.low = Math.max(difference.low, differenceOf(higher.joint, lower.joint).low);
    if (share < ratio.value) ratio.value = share;
    ratio.low = Math.min(
      ratio.low,
      ratioLowerLimit(lower.plain, higher.plain),
      ratioLowerLimit(higher.plain, lower.plain),
    );
    ratio.high = Math.min(ratio.high, 1 / ratioLowerLimit(higher.joint, lower.joint));
    const clarity = apart.value / (apart.value - apart.low);
    const isCandidate = excess(tolerance, apart.value, share) > 0 && clarity > clearest;
    if (isCandidate && comparison.pValue(lower.reading, higher.reading) <= alpha)
      [clearest, failing] = [clarity, { lower, higher }];
  });
  const isWithin = excess(tolerance, difference.high, ratio.low) <= 0;
  return {
    difference,
    ratio: ratio.value >= 0 && ratio.value <= 1 ? ratio : undefined,
    verdict: failing ? 'fail' : isWithin ? 'pass' : 'inconclusive',
    ...(failing ?? widest),
  };
}
