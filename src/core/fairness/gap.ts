import { differenceOf, ratioLowerLimit, type Estimate } from '../stats/interval';
import type { Comparison, Side } from './comparison';
import { THIN_GROUP } from './contrasts';

export type Verdict = 'pass' | 'fail' | 'inconclusive';

/** The least acceptable ratio of two rates, or the largest acceptable difference. */
export type Tolerance = { readonly ratio: number } | { readonly difference: number };

export interface Pair {
  readonly lower: Side;
  readonly higher: Side;
}

/**
 * How one metric differs among groups. Its own pair is the clearest that fails or, failing none, the widest.
 * A thin group is in it only where no other pair will do.
 */
export interface Gap extends Pair {
  /** Highest less lowest. */
  readonly difference: Estimate;
  /** Lowest over highest; undefined when every value is 0 or one is negative. */
  readonly ratio?: Estimate;
  readonly verdict: Verdict;
  /** The failing pairs that have this group on this side, the clearest first. */
  failingWith(this: void, side: keyof Pair, group: number): Pair[];
}

type Ranked = Pair & { readonly rank: number };

/** Rounding must not turn a ratio of exactly four fifths into a failure. */
const ROUNDING = 1e-12;

/** Positive when beyond tolerance. */
const excess = (tolerance: Tolerance, difference: number, ratio: number) =>
  ('ratio' in tolerance ? tolerance.ratio - ratio : difference - tolerance.difference) - ROUNDING;

export const isBeyond = (tolerance: Tolerance, lower: number, higher: number): boolean =>
  excess(tolerance, higher - lower, lower < 0 ? -1 : lower / higher) > 0;

export const isSizeable = ({ lower, higher }: Pair): boolean =>
  Math.min(lower.reading.size, higher.reading.size) >= THIN_GROUP;

/** -1 where a negative value leaves the ratio no meaning. */
const shareOf = ({ plain: lower }: Side, { plain: higher }: Side) =>
  lower.value < 0 ? -1 : lower.value / higher.value;

/** A gap in margins of error; under 1 it is not significant even without correction. */
const clarityOf = ({ value, low }: Estimate) => value / (value - low) || 0;

/** Any sizeable pair comes before any with a thin group. */
const rankOf = (pair: Pair, clarity: number) => Number(isSizeable(pair)) - 1 / (1 + clarity);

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
  const fails = (lower: Side, higher: Side) => comparison.pValue(lower.reading, higher.reading) <= alpha;
  const correlationOf = (lower: Side, higher: Side) =>
    comparison.correlation?.(lower.reading, higher.reading);
  const mayFail = (clarity: number, apart: number, share: number) =>
    clarity > 1 && excess(tolerance, apart, share) > 0;
  let failing: Ranked | undefined;
  let widest: Ranked | undefined;
  let clearest: Ranked | undefined;

  comparison.forEachPair(jointAlpha, (lower, higher) => {
    const correlation = correlationOf(lower, higher);
    const apart = differenceOf(higher.plain, lower.plain, correlation);
    const share = shareOf(lower, higher);
    difference.value = Math.max(difference.value, apart.value);
    difference.high = Math.max(difference.high, apart.high, -apart.low);
    if (share < ratio.value) ratio.value = share;
    // A joint limit lies beyond its estimate and, for independent groups, beyond the plain limit. That spares
    // most of half a million pairs the working out.
    const mostLow = correlation ? apart.value : apart.low;
    if (mostLow > difference.low)
      difference.low = Math.max(difference.low, differenceOf(higher.joint, lower.joint, correlation).low);
    if (mostLow > 0 && share < ratio.high)
      ratio.high = Math.min(ratio.high, 1 / ratioLowerLimit(higher.joint, lower.joint, correlation));
    if (ratio.low > 0)
      ratio.low = Math.min(
        ratio.low,
        ratioLowerLimit(lower.plain, higher.plain, correlation),
        ratioLowerLimit(higher.plain, lower.plain, correlation),
      );
    const clarity = clarityOf(apart);
    if (mayFail(clarity, apart.value, share)) {
      const rank = rankOf({ lower, higher }, clarity);
      if (rank > (failing?.rank ?? -1) && fails(lower, higher)) failing = { lower, higher, rank };
    }
    if (clarity > (clearest?.rank ?? -1)) clearest = { lower, higher, rank: clarity };
    if (apart.value > (widest?.rank ?? -1) && isSizeable({ lower, higher }))
      widest = { lower, higher, rank: apart.value };
  });

  /** The pairs that may fail. There can be half a million, so they are kept only once they are asked for. */
  let suspects: Ranked[] | undefined;
  function findSuspects(): Ranked[] {
    const found: Ranked[] = [];
    comparison.forEachPair(jointAlpha, (lower, higher) => {
      const apart = differenceOf(higher.plain, lower.plain, correlationOf(lower, higher));
      const clarity = clarityOf(apart);
      if (mayFail(clarity, apart.value, shareOf(lower, higher)))
        found.push({ lower, higher, rank: rankOf({ lower, higher }, clarity) });
    });
    return found;
  }
  const failingWith: Gap['failingWith'] = (side, group) =>
    (suspects ??= findSuspects())
      .filter((pair) => pair[side].group === group && fails(pair.lower, pair.higher))
      .sort((a, b) => b.rank - a.rank);
  const { lower, higher } = failing ?? widest ?? clearest!;
  const isWithin = excess(tolerance, difference.high, ratio.low) <= 0;
  return {
    difference,
    ratio: ratio.value >= 0 && ratio.value <= 1 ? ratio : undefined,
    verdict: failing ? 'fail' : isWithin ? 'pass' : 'inconclusive',
    lower,
    higher,
    failingWith,
  };
}
