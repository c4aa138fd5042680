import { shuffledIndices, type Random } from '../stats/random';
import { sumOf } from '../stats/sums';
import { cellOf, cellTotals, type Cohort } from './cohort';

/** For each cell, the weight that makes label and group independent (Kamiran and Calders, 2012). */
export function reweighing(cohort: Cohort): Float64Array {
  const totals = cellTotals(cohort, cohort.mass);
  const total = sumOf(totals);
  const ofLabel = [0, 1].map((label) => sumOf(totals.filter((_, cell) => cell % 2 === label)));
  return totals.map((mass, cell) =>
    mass > 0 ? ((mass + totals[cell ^ 1]) * ofLabel[cell % 2]) / (total * mass) : 1,
  );
}

/**
 * How many people each row stands for once every group has the overall base rate, reached only by repeating
 * people or only by leaving some out. A group with one label cannot get there, and stays as it is.
 */
export function resampledPeople(cohort: Cohort, way: 'oversample' | 'undersample', random: Random) {
  const weights = reweighing(cohort);
  const totals = cellTotals(cohort, cohort.mass);
  const unchanged = way === 'oversample' ? Math.min : Math.max;
  const factors = weights.map((weight, cell) =>
    totals[cell ^ 1] > 0 ? weight / unchanged(weight, weights[cell ^ 1]) : 1,
  );
  // Remainders carry over in random order, so that each cell ends within one person of its target.
  const owed = factors.map(() => 0.5);
  const people = new Float64Array(cohort.groups.length);
  for (const row of shuffledIndices(random, people.length)) {
    const cell = cellOf(cohort, row);
    owed[cell] += factors[cell] * (cohort.people?.[row] ?? 1);
    owed[cell] -= people[row] = Math.floor(owed[cell]);
  }
  return people;
}
