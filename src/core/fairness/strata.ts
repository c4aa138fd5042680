import { pairCount } from '../stats/indices';
import { pValue, sideMaker, type Comparison } from './comparison';
import type { Share } from './metrics';

/** One group's share in each stratum, where it has people. */
type ByStratum = readonly (Share | undefined)[];

const overlap = (first: ByStratum, second: ByStratum) =>
  first.some((share, stratum) => share && second[stratum]);

/**
 * Two groups' shares averaged over the strata that both are in, with Mantel and Haenszel's weights.
 * Each size is that of a plain sample which would be as precise.
 */
function matched(first: ByStratum, second: ByStratum): [Share, Share] {
  let total = 0,
    sumA = 0,
    sumB = 0,
    spreadA = 0,
    spreadB = 0,
    within = 0,
    pooled = 0;
  for (let stratum = 0; stratum < first.length; stratum++) {
    const a = first[stratum];
    const b = second[stratum];
    if (!a || !b) continue;
    const size = a.size + b.size;
    const hits = a.value * a.size + b.value * b.size;
    const weight = (a.size * b.size) / size;
    total += weight;
    sumA += weight * a.value;
    sumB += weight * b.value;
    spreadA += weight ** 2 / a.size;
    spreadB += weight ** 2 / b.size;
    pooled += (weight * hits) / size;
    // The added halves keep a small stratum whose outcomes all agree from looking certain.
    within += (weight * (hits + 0.5) * (size - hits + 0.5)) / (size * (size + 1));
  }

  const gain = Math.max(1, (pooled * (total - pooled)) / (total * within));
  return [
    { value: sumA / total, size: (gain * total ** 2) / spreadA },
    { value: sumB / total, size: (gain * total ** 2) / spreadB },
  ];
}

/** Compares like with like. Two groups that share no stratum cannot be compared, and `alike` says in what. */
export function compareWithinStrata(groups: readonly ByStratum[], alike: string): Comparison {
  function forEachMatch(visit: (a: number, b: number) => void): void {
    for (let a = 0; a < groups.length; a++)
      for (let b = 0; b < a; b++) if (overlap(groups[a], groups[b])) visit(a, b);
  }
  let matches = 0;
  forEachMatch(() => matches++);
  const possible = pairCount(groups.length);
  return {
    pairCount: matches,
    reason:
      matches < possible
        ? `${possible - matches} of ${possible} pairs of groups have nobody alike in ${alike}`
        : undefined,
    forEachPair(jointAlpha, visit) {
      const sideOf = sideMaker(jointAlpha);
      // Pairs are matched anew each time, since half a million of them would take 200 MB to keep.
      forEachMatch((a, b) => {
        const shares = matched(groups[a], groups[b]);
        const first = sideOf(a, shares[0]);
        const second = sideOf(b, shares[1]);
        if (shares[0].value < shares[1].value) visit(first, second);
        else visit(second, first);
      });
    },
    pValue,
  };
}
