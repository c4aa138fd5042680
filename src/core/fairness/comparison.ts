import tCdf from '@stdlib/stats-base-dists-t-cdf';
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { fisherLowerTail, hitsAndSize } from '../stats/fisher';
import { pairCount } from '../stats/indices';
import { wilson, type Estimate, type Rate } from '../stats/interval';
import { ALPHA, criticalZ } from '../stats/normal';
import type { Mean } from './means';
import type { Share } from './metrics';

/** One group's value of a metric, with the evidence behind it. */
export type Reading = Share | Mean;

/** One group of a compared pair. `plain` is its 95% interval; `joint` allows for all the pairs. */
export interface Side {
  readonly group: number;
  readonly reading: Reading;
  readonly plain: Estimate;
  readonly joint: Estimate;
}

/** One metric, ready to be compared between every two groups. */
export interface Comparison {
  readonly pairCount: number;
  /** Why some groups are left out. */
  readonly reason?: string;
  /** The standard deviation over everyone, for a metric that is not a share. */
  readonly deviation?: number;
  /** The class that is set against the rest. */
  readonly class?: string;
  /** By group, where a group's reading does not depend on whom it is compared with. */
  readonly readings?: readonly (Reading | undefined)[];
  forEachPair(jointAlpha: number, visit: (lower: Side, higher: Side) => void): void;
  pValue(this: void, lower: Reading, higher: Reading): number;
  /** Of two readings' errors, where they rest on the same people. */
  correlation?(this: void, a: Reading, b: Reading): number;
}

/** Wilson's interval for a share, Student's for a mean. */
function estimator(alpha: number): (reading: Reading) => Estimate {
  const z = criticalZ(alpha);
  return (reading) => {
    const { value, size } = reading;
    if (!('variance' in reading)) return wilson(value, size, z);
    const half = -tQuantile(alpha / 2, Math.max(1, size - 1)) * Math.sqrt(reading.variance / size);
    return { value, low: value - half, high: value + half };
  };
}

export const estimateOf = estimator(ALPHA);

export const rateOr = (reading: Reading | undefined, reason: string): Rate =>
  reading ? estimateOf(reading) : { value: null, reason };

/** Few pairs need `joint`. */
class LazySide implements Side {
  readonly plain: Estimate;
  private known?: Estimate;

  constructor(
    readonly group: number,
    readonly reading: Reading,
    private readonly jointly: (reading: Reading) => Estimate,
  ) {
    this.plain = estimateOf(reading);
  }

  get joint(): Estimate {
    return (this.known ??= this.jointly(this.reading));
  }
}

export function sideMaker(jointAlpha: number): (group: number, reading: Reading) => Side {
  const jointly = estimator(jointAlpha);
  return (group, reading) => new LazySide(group, reading, jointly);
}

/**
 * Welch's test, with the pooled standard error where that is larger: a small group that misses the
 * long tail of a skewed quantity has both a low mean and a low variance, which fools Welch's alone.
 */
function meansPValue(a: Mean, b: Mean): number {
  const [ofA, ofB] = [a.variance / a.size, b.variance / b.size];
  const freedom = (ofA + ofB) ** 2 / (ofA ** 2 / (a.size - 1) + ofB ** 2 / (b.size - 1));
  const pooled = (a.variance * (a.size - 1) + b.variance * (b.size - 1)) / (a.size + b.size - 2);
  const error = Math.sqrt(Math.max(ofA + ofB, pooled / a.size + pooled / b.size));
  return 2 * tCdf(-Math.abs(a.value - b.value) / error, freedom);
}

/** Two-sided. Exact for shares, because corrected levels lie far out in the tail where z tests are not to be trusted. */
export function pValue(lower: Reading, higher: Reading): number {
  if ('variance' in lower && 'variance' in higher) return meansPValue(lower, higher);
  // Spreading these into the call would take longer than the test.
  const a = hitsAndSize(lower.value, lower.size);
  const b = hitsAndSize(higher.value, higher.size);
  return 2 * fisherLowerTail(a[0], a[1], b[0], b[1]);
}

export const undefinedFor = (lacking: number, groups: number): string | undefined =>
  lacking > 0 ? `the rate is undefined for ${lacking} of ${groups} groups` : undefined;

/** Compares one reading per group, widest pair first. */
export function compareReadings(readings: readonly (Reading | undefined)[], deviation?: number): Comparison {
  const sorted = readings
    .flatMap((reading, group) => (reading ? [{ reading, group }] : []))
    .sort(({ reading: a }, { reading: b }) => a.value - b.value || b.size - a.size);
  return {
    pairCount: pairCount(sorted.length),
    reason: undefinedFor(readings.length - sorted.length, readings.length),
    deviation,
    readings,
    forEachPair(jointAlpha, visit) {
      const sideOf = sideMaker(jointAlpha);
      const sides = sorted.map(({ group, reading }) => sideOf(group, reading));
      for (let i = 0; i < sides.length; i++)
        for (let j = sides.length - 1; j > i; j--) visit(sides[i], sides[j]);
    },
    pValue,
  };
}

/** The comparison of those pairs of groups alone that `isKept`. */
export function keepPairs(comparison: Comparison, isKept: (a: number, b: number) => boolean): Comparison {
  const forEachPair: Comparison['forEachPair'] = (alpha, visit) =>
    comparison.forEachPair(alpha, (lower, higher) => {
      if (isKept(lower.group, higher.group)) visit(lower, higher);
    });
  let pairCount = 0;
  forEachPair(ALPHA, () => pairCount++);
  return { ...comparison, pairCount, forEachPair };
}
