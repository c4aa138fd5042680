import tCdf from '@stdlib/stats-base-dists-t-cdf';
import { clamp } from '../../stats/clamp';
import type { Rate } from '../../stats/interval';
import type { Amounts } from '../../stats/moments';
import { compareReadings, estimateOf, type Comparison, type Reading } from '../comparison';
import type { GroupChances } from './attribute';
import { linearEstimator } from './estimator';

/** One quantity by group, to show and to compare. */
export interface Estimated {
  readonly rates: readonly Rate[];
  readonly comparison: Comparison;
}

/** The range of a share or a benefit, or else the standard deviation of a number over everyone. */
export type Spread = { readonly most: number } | { readonly deviation: number };

/** A ratio whose denominator is within this many standard errors of 0 is too skewed for the delta method. */
const FIRM_DENOMINATOR = 3;
/** As in Agresti and Coull's interval, they keep a few people who all agree from looking certain. */
const IMAGINED_CASES = 2;

const TOO_LITTLE: Rate = { value: null, reason: 'the chances say too little about this group' };

/** How many people with a value the chances put in each group, rounded so as to keep the total. */
export function expectedPeople(
  { chances }: GroupChances,
  isCounted: (row: number) => boolean,
  people?: Float64Array,
) {
  let total = 0;
  return chances.map((own) => {
    const before = Math.round(total);
    for (let row = 0; row < own.length; row++)
      if (isCounted(row)) total += own[row] * (people ? people[row] : 1);
    return Math.round(total) - before;
  });
}

/** Estimates quantities by group, from a value for each row or NaN. */
export function estimatorOf(attribute: GroupChances, amounts: Amounts) {
  const meansOf = linearEstimator(attribute, amounts);
  const everyone = expectedPeople(attribute, () => true, amounts.people);

  return (values: Float64Array, spread: Spread = { most: 1 }): Estimated => {
    const { means, covariance, among, sizes } = meansOf(values);
    const [least, most, unit] =
      'most' in spread ? [0, spread.most, 1] : [-Infinity, Infinity, spread.deviation];
    const variances = sizes.map(
      (size, group) => covariance[group][group] + IMAGINED_CASES * (unit / size) ** 2,
    );
    const readings = means.map((mean, group): Reading | undefined => {
      const [size, { share, error }] = [sizes[group], among[group]];
      if (!(size > 1 && share > FIRM_DENOMINATOR * error && Number.isFinite(variances[group])))
        return undefined;
      // An estimate outside the range moves to its edge, and keeps its margin.
      const reading = { value: clamp(mean, least, most), size, variance: variances[group] * size };
      const { low, high } = estimateOf(reading);
      return high - low > most - least
        ? undefined
        : { ...reading, people: everyone[group] * Math.min(1, share) };
    });
    const varianceOf = (reading: Reading) => variances[readings.indexOf(reading)];
    const covarianceOf = (a: Reading, b: Reading) => covariance[readings.indexOf(a)][readings.indexOf(b)];
    const unknown = readings.filter((reading) => !reading).length;
    return {
      rates: readings.map((reading) => {
        if (!reading) return TOO_LITTLE;
        const { value, low, high } = estimateOf(reading);
        return { value, low: Math.max(least, low), high: Math.min(most, high) };
      }),
      comparison: {
        ...compareReadings(readings, 'deviation' in spread ? spread.deviation : undefined),
        reason:
          unknown > 0
            ? `the chances say too little about ${unknown} of ${readings.length} groups`
            : undefined,
        correlation: (a, b) => covarianceOf(a, b) / Math.sqrt(varianceOf(a) * varianceOf(b)) || 0,
        pValue(a, b) {
          const error = Math.sqrt(varianceOf(a) + varianceOf(b) - 2 * covarianceOf(a, b));
          return 2 * tCdf(-Math.abs(a.value - b.value) / error, Math.max(1, Math.min(a.size, b.size) - 1));
        },
      },
    };
  };
}
