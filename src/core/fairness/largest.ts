import { THIN_GROUP } from './contrasts';

/**
 * Ever larger sets of the largest groups, short of all of them. Each set reaches down to a quarter of the
 * size that the one before did, which about doubles the width of its gap's interval.
 */
export function largestGroups(sizes: readonly number[]): number[][] {
  const sets: number[][] = [];
  const [, second = 0] = sizes.toSorted((a, b) => b - a);
  for (let least = second / 2, count = 1; least >= THIN_GROUP / 4; least /= 4) {
    const groups = [...sizes.keys()].filter((group) => sizes[group] >= Math.max(least, THIN_GROUP));
    if (groups.length > count && groups.length < sizes.length) sets.push(groups);
    count = Math.max(count, groups.length);
  }
  return sets;
}
