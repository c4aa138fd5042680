import type { Outcomes } from '../fairness/outcomes';
import { endOfTie, rank } from '../fairness/ranking';
import { clamp } from '../stats/clamp';
import { sumOf } from '../stats/sums';
import { cellTotals, type Cohort } from './cohort';
import { EVERYONE, NOBODY } from './methods';

/** The share of people who get a positive decision. */
export const volumeOf = (cohort: Cohort, decided: Outcomes): number =>
  sumOf(cellTotals(cohort, cohort.mass, decided)) / sumOf(cellTotals(cohort, cohort.mass));

/** The cut-off that comes nearest to selecting a share, midway between two scores. It looks at no label or group. */
export function cutoffFor(volume: number, scores: Float64Array, mass?: Float64Array): number {
  const { order, sorted } = rank(scores, {});
  let left = (1 - volume) * (mass ? sumOf(mass) : scores.length);
  for (let start = 0, end; start < sorted.length; start = end) {
    end = endOfTie(sorted, start);
    const tied = mass ? order.subarray(start, end).reduce((sum, row) => sum + mass[row], 0) : end - start;
    if (tied / 2 > left) return start > 0 ? sorted[start - 1] / 2 + sorted[start] / 2 : EVERYONE;
    left -= tied;
  }
  return NOBODY;
}

/** The share of everyone, on each side of the cut-off, who count as near it. */
const NEAR = 0.04;
const LEAST_CHANCE = 0.03;

/** How often those who are only just selected, or only just not, are positive. */
export function chanceAtCutoff({ truth, mass }: Cohort, scores: Float64Array, volume: number): number {
  const [low, high] = [NEAR, -NEAR].map((more) => cutoffFor(volume + more, scores, mass));
  // As if a few more people were there, as many of them positive as are selected.
  let [positives, all] = [10 * volume, 10];
  scores.forEach((score, row) => {
    if (score < low || score > high) return;
    positives += truth[row] * (mass?.[row] ?? 1);
    all += mass?.[row] ?? 1;
  });
  return clamp(positives / all, LEAST_CHANCE, 1 - LEAST_CHANCE);
}
