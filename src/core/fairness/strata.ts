import { pairCount } from '../stats/indices';
import { pValue, sideMaker, type Comparison } from './comparison';
import type { Share } from './metrics';

/** One group's share in each stratum, where it has people. */
type ByStratum = readonly (Share | undefined)[];

/**
 * Two groups' shares averaged over the strata that both are in, with Mantel and Haenszel's weights.
 * Each size is that of a plain sample which would be as precise.
 */
function matched(first: ByStratum, second: ByStratum): [Share, Share] | undefined {
  let [total, sumA, sumB, spreadA, spreadB, within, pooled] = [0, 0, 0, 0, 0, 0, 0];
  for (let stratum = 0; stratum < first.length; stratum++) {
    const [a, b] = [first[stratum], second[stratum]];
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
  if (total === 0) return undefined;
  const gain = Math.max(1, (pooled * (total - pooled)) / (total * within));
  return [
    { value: sumA / total, size: (gain * total ** 2) / spreadA },
    { value: sumB / total, size: (gain * total ** 2) / spreadB },
  ];
}

/** Compares like with like. Two groups that share no stratum cannot be compared, and `alike` says in what. */
export function compareWithinStrata(groups: readonly ByStratum[], alike: string): Comparison {
  const pairs = groups.flatMap((first, a) =>
    groups.slice(0, a).flatMap((second, b) => {
      const shares = matched(first, second);
      return shares ? [{ a, b, shares }] : [];
    }),
  );
  const possible = pairCount(groups.length);
  return {
    pairCount: pairs.length,
    reason:
      pairs.length < possible
        ? `${possible - pairs.length} of ${possible} pairs of groups have nobody alike in ${alike}`
        : undefined,
    forEachPair(jointAlpha, visit) {
      const sideOf = sideMaker(jointAlpha);
      for (const { a, b, shares } of pairs) {
        const [first, second] = [sideOf(a, shares[0]), sideOf(b, shares[1])];
        if (shares[0].value < shares[1].value) visit(first, second);
        else visit(second, first);
      }
    },
    pValue,
  };
}
