import { randomNormal, shuffledIndices, type Random } from '../stats/random';
import { cellOf, type Cohort } from './cohort';

/**
 * How many of each row's people go to the first of two halves. Single people alternate within each cell, and
 * every group's first goes to the first half, so that nobody is measured whose group was not fitted.
 */
export function firstHalf(cohort: Cohort, random: Random): Float64Array {
  const { groups, groupCount, people } = cohort;
  const taken = new Float64Array(groups.length);
  const isFitted = new Uint8Array(groupCount);
  const isDue = new Uint8Array(2 * groupCount).fill(1);
  for (const row of shuffledIndices(random, groups.length)) {
    const count = people?.[row] ?? 1;
    const cell = cellOf(cohort, row);
    if (count === 1) isDue[cell] = 1 - (taken[row] = isDue[cell]);
    else {
      // As tossing a coin for each would, nearly. Exact halves would be two copies of one sample.
      const heads = Math.round((count + Math.sqrt(count) * randomNormal(random)) / 2);
      taken[row] = Math.min(count, Math.max(heads, 1 - isFitted[groups[row]]));
    }
    if (taken[row] > 0) isFitted[groups[row]] = 1;
  }
  return taken;
}
