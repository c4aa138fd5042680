import { ALPHA } from '../stats/normal';
import { sumOf } from '../stats/sums';
import type { Measure } from './criteria';

/** An audit's chance of any false alarm, for the criteria shown by default and for the further ones. */
export interface Levels {
  readonly shown: number;
  readonly further: number;
}

/** One grouping's part of that chance, by metric. A metric's pairs of groups share its part equally. */
export type Allowances = Partial<Record<Measure, number>>;

/** The metrics that a grouping compares, each under the first of these that asks for it. */
export type Questions = Record<'leading' | 'standard' | 'further', readonly Measure[]>;

const FURTHER_SHARE = 0.1;
const INTERSECTIONS_SHARE = 0.2;
/** Each further column makes an intersection's groups thinner, and a gap there harder to act on. */
const WEIGHT_PER_COLUMN = 0.25;

export const auditLevels = (hasFurther: boolean): Levels => {
  const further = hasFurther ? ALPHA * FURTHER_SHARE : 0;
  return { shown: ALPHA - further, further };
};

/**
 * Each grouping's share of the levels, given how many columns it crosses (weighted Bonferroni). Single attributes
 * get most, in equal parts, so that neither intersections nor an attribute of many groups can drown a plain gap.
 */
export function tierShares(widths: readonly number[]): number[] {
  const weights = widths.map((width) => (width > 1 ? WEIGHT_PER_COLUMN ** width : 0));
  const [singles, crossed] = [weights.filter((weight) => weight === 0).length, sumOf(weights)];
  const spared = crossed > 0 ? INTERSECTIONS_SHARE : 0;
  return weights.map((weight) => (weight === 0 ? (1 - spared) / singles : (spared * weight) / crossed));
}

/** The leading criterion gets as much as the other shown ones together. */
export function allowancesOf(questions: Questions, levels: Levels, share: number): Allowances {
  const shown = levels.shown / (questions.standard.length > 0 ? 2 : 1);
  const spread = (metrics: readonly Measure[], level: number) =>
    metrics.map((metric) => [metric, (share * level) / metrics.length] as const);
  return Object.fromEntries([
    ...spread(questions.leading, shown),
    ...spread(questions.standard, shown),
    ...spread(questions.further, levels.further),
  ]);
}
