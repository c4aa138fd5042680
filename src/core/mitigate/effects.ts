import type { Outcomes } from '../fairness/outcomes';
import { Z_95 } from '../stats/normal';
import type { Cohort } from './cohort';

/** People whose decision turned favourable, and unfavourable. */
export interface Moves {
  readonly gained: number;
  readonly lost: number;
}

const CALIBRATION_BINS = 10;

export function movesByGroup(cohort: Cohort, before: Outcomes, after: Outcomes, adverse: boolean): Moves[] {
  const moves = Array.from({ length: cohort.groupCount }, () => ({ gained: 0, lost: 0 }));
  after.forEach((decision, row) => {
    if (decision === before[row]) return;
    moves[cohort.groups[row]][(decision === 1) !== adverse ? 'gained' : 'lost'] += cohort.people?.[row] ?? 1;
  });
  return moves;
}

/** The groups that clearly lose (McNemar's test), where none clearly gains. */
export function levelledDown(moves: readonly Moves[]): number[] {
  const scores = moves.map(({ gained, lost }) => (gained - lost) / Math.sqrt(gained + lost || 1));
  return scores.some((z) => z > Z_95) ? [] : [...scores.keys()].filter((group) => scores[group] < -Z_95);
}

/** Each group's mean distance between score and outcome, in ten bins. Null unless scores are probabilities. */
export function calibrationErrors(cohort: Cohort, scores?: Float64Array): (number | null)[] {
  const { groups, groupCount, truth, mass } = cohort;
  const masses = new Float64Array(groupCount);
  const misses = Array.from(masses, () => new Float64Array(CALIBRATION_BINS));
  if (scores?.every((score) => score >= 0 && score <= 1)) {
    scores.forEach((score, row) => {
      const bin = Math.min(Math.floor(score * CALIBRATION_BINS), CALIBRATION_BINS - 1);
      misses[groups[row]][bin] += (mass?.[row] ?? 1) * (score - truth[row]);
      masses[groups[row]] += mass?.[row] ?? 1;
    });
  }
  return misses.map((bins, group) =>
    masses[group] > 0 ? bins.reduce((sum, miss) => sum + Math.abs(miss), 0) / masses[group] : null,
  );
}

export interface Point {
  readonly utility: number;
  readonly difference: number | null;
}

/** Whether no other point is as good on both counts and better on one. An undefined gap is never best. */
export const isOnFront = ({ utility, difference }: Point, points: readonly Point[]): boolean =>
  difference !== null &&
  !points.some(
    (other) =>
      other.difference !== null &&
      other.utility >= utility &&
      other.difference <= difference &&
      (other.utility > utility || other.difference < difference),
  );
