import gammaln from '@stdlib/math-base-special-gammaln';

const logChoose = (n: number, k: number) => gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1);

/**
 * Fisher's exact test that the first group's share is the lower: the chance of `hits` or fewer.
 * Takes O(√n) terms when the first share is indeed the lower.
 */
export function fisherLowerTail(hits: number, size: number, otherHits: number, otherSize: number): number {
  const allHits = hits + otherHits;
  let term = Math.exp(
    logChoose(size, hits) + logChoose(otherSize, otherHits) - logChoose(size + otherSize, allHits),
  );
  let tail = 0;
  for (let k = hits; term > tail * Number.EPSILON; k--) {
    tail += term;
    term *= (k * (otherSize - allHits + k)) / ((size - k + 1) * (allHits - k + 1));
  }
  return Math.min(1, tail);
}
