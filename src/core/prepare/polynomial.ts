/** The factors of each term of scikit-learn's `PolynomialFeatures`, by degree from 1 and then in itertools' order. */
export function* polynomialTerms(width: number, maxDegree: number, isDistinct: boolean): Generator<number[]> {
  let level: number[][] = [[]];
  for (let degree = 1; degree <= maxDegree && level.length > 0; degree++) {
    const lower = level;
    level = [];
    for (const term of lower)
      for (let last = term.length > 0 ? term.at(-1)! + Number(isDistinct) : 0; last < width; last++) {
        level.push([...term, last]);
        yield level.at(-1)!;
      }
  }
}
