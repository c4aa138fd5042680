import gammaln from '@stdlib/math-base-special-gammaln';

/** Many groups make many tests, and are small. */
const smallLogFactorials = new Float64Array(4096);

const logFactorial = (n: number) =>
  n in smallLogFactorials ? (smallLogFactorials[n] ||= gammaln(n + 1)) : gammaln(n + 1);

const logChoose = (n: number, k: number) => logFactorial(n) - logFactorial(k) - logFactorial(n - k);

const logChance = (hits: number, size: number, otherHits: number, otherSize: number) =>
  logChoose(size, hits) + logChoose(otherSize, otherHits) - logChoose(size + otherSize, hits + otherHits);

/**
 * Fisher's exact test that the first group's share is the lower: the chance of `hits` or fewer.
 * Takes O(√n) terms when the first share is indeed the lower.
 */
export function fisherLowerTail(hits: number, size: number, otherHits: number, otherSize: number): number {
  const allHits = hits + otherHits;
  let term = Math.exp(logChance(hits, size, otherHits, otherSize));
  let tail = 0;
  for (let k = hits; term > tail * Number.EPSILON; k--) {
    tail += term;
    term *= (k * (otherSize - allHits + k)) / ((size - k + 1) * (allHits - k + 1));
  }
  return Math.min(1, tail);
}

/** Two-sided, as R and SciPy have it: the chance of every table that is no likelier than this one. */
export function fisherExact(hits: number, size: number, otherHits: number, otherSize: number): number {
  if (hits * otherSize > otherHits * size) return fisherExact(otherHits, otherSize, hits, size);
  const allHits = hits + otherHits;
  const mode = Math.floor(((size + 1) * (allHits + 1)) / (size + otherSize + 2));
  const limit = logChance(hits, size, otherHits, otherSize) + 1e-7;
  const isNoLikelier = (k: number) => logChance(k, size, allHits - k, otherSize) <= limit;
  if (isNoLikelier(mode)) return 1;
  const most = Math.min(size, allHits);
  let [likelier, mirror] = [mode, most + 1];
  while (mirror - likelier > 1) {
    const middle = Math.floor((likelier + mirror) / 2);
    if (isNoLikelier(middle)) mirror = middle;
    else likelier = middle;
  }
  const farTail = mirror > most ? 0 : fisherLowerTail(allHits - mirror, otherSize, mirror, size);
  return Math.min(1, fisherLowerTail(hits, size, otherHits, otherSize) + farTail);
}

/** A share of weighted people, as the whole counts that an exact test takes. */
export const hitsAndSize = (share: number, size: number) =>
  [Math.round(share * Math.round(size)), Math.round(size)] as const;
