import { logit } from '../model/link';
import { clamp } from '../stats/clamp';
import { sumOf, weightedMean, weightedVariance } from '../stats/sums';
import type { Split } from './dml';
import type { Study } from './study';

export interface Overlap {
  /** `partial`: some rows have no counterpart on the other side of the treatment. */
  readonly verdict: 'good' | 'partial' | 'none';
  /** The share of the treatment's variance that the controls predict. */
  readonly explained: number;
  /** For a binary treatment, the share of rows that are all but certain of their side. */
  readonly unmatched: number | null;
  /**
   * Shares of rows by bin centre. Binary: the chance of treatment, among the untreated and the treated.
   * Otherwise: the treatment less its mean, and less what the controls predict.
   */
  readonly histogram: readonly { readonly x: number; readonly shares: readonly [number, number] }[];
}

const BINS = 20;
/** A row has no counterpart when its odds of treatment are this many times above or below everyone's. */
const EXTREME_ODDS = 50;
const UNMATCHED = { partial: 0.1, none: 0.5 };
const MOST_EXPLAINED = 0.98;

export function overlapOf({ treatment, weights }: Study, split: Split): Overlap {
  const { values, isBinary } = treatment;
  const { expectedTreatment, treatmentResiduals } = split;
  const [mean, variance] = [weightedMean(values, weights), weightedVariance(values, weights)];
  const explained = Math.max(0, 1 - weightedVariance(treatmentResiduals, weights) / variance);
  if (!isBinary) {
    const reach = 3 * Math.sqrt(variance);
    const sides = [values.map((value) => value - mean), treatmentResiduals];
    const histogram = histogramOf(sides, [weights, weights], -reach, reach);
    return { verdict: explained > MOST_EXPLAINED ? 'none' : 'good', explained, unmatched: null, histogram };
  }
  const isExtreme = expectedTreatment.map((chance) =>
    Number(Math.abs(logit(chance) - logit(mean)) > Math.log(EXTREME_ODDS)),
  );
  const unmatched = weightedMean(isExtreme, weights);
  const arms = [0, 1].map((arm) => weights.map((weight, row) => (values[row] === arm ? weight : 0)));
  // When one side is rare, its rows may all lack counterparts and still be a small share of everyone.
  const isArmAlone = arms.some((arm) => weightedMean(isExtreme, arm) > 0.9);
  return {
    verdict:
      unmatched > UNMATCHED.none || isArmAlone ? 'none' : unmatched > UNMATCHED.partial ? 'partial' : 'good',
    explained,
    unmatched,
    histogram: histogramOf([expectedTreatment, expectedTreatment], arms, 0, 1),
  };
}

/** The end bins take what lies beyond them. */
function histogramOf(sides: Float64Array[], weights: Float64Array[], low: number, high: number) {
  const width = (high - low) / BINS;
  const [first, second] = sides.map((values, side) => {
    const sums = new Float64Array(BINS);
    values.forEach((value, row) => {
      sums[clamp(Math.floor((value - low) / width), 0, BINS - 1)] += weights[side][row];
    });
    const total = sumOf(sums);
    return sums.map((sum) => sum / total);
  });
  return Array.from(first, (share, bin) => ({
    x: low + (bin + 0.5) * width,
    shares: [share, second[bin]] as const,
  }));
}
