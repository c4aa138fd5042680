import { ALPHA } from '../stats/normal';
import type { Comparison } from './comparison';

const FEWEST_PEOPLE = 30;

/**
 * Ever larger sets of the largest groups, short of all of them. Each set reaches down to a quarter of the
 * size that the one before did, which about doubles the width of its gap's interval.
 */
export function largestGroups(sizes: readonly number[]): number[][] {
  const sets: number[][] = [];
  const [, second = 0] = sizes.toSorted((a, b) => b - a);
  for (let least = second / 2, count = 1; least >= FEWEST_PEOPLE / 4; least /= 4) {
    const groups = [...sizes.keys()].filter((group) => sizes[group] >= Math.max(least, FEWEST_PEOPLE));
    if (groups.length > count && groups.length < sizes.length) sets.push(groups);
    count = Math.max(count, groups.length);
  }
  return sets;
}

/** The comparison of these groups alone. */
export function among(comparison: Comparison, groups: readonly number[]): Comparison {
  const members = new Set(groups);
  const forEachPair: Comparison['forEachPair'] = (alpha, visit) =>
    comparison.forEachPair(alpha, (lower, higher) => {
      if (members.has(lower.group) && members.has(higher.group)) visit(lower, higher);
    });
  let pairCount = 0;
  forEachPair(ALPHA, () => pairCount++);
  return { ...comparison, pairCount, forEachPair };
}
