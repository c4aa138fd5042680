// The constants of the kernel's integrals, for paths of up to `longestPath` players. See assembly/model.ts.
import { gaussPoint } from '../../../stats/quadrature';

/** The rules of 2, 4, 6… points, one after another, each point paired with its mirror image. */
export function gaussRules(longestPath: number): Float64Array {
  const rules: number[] = [];
  for (let vectors = 1; vectors <= Math.ceil(longestPath / 4); vectors++) {
    for (let index = 0; index < vectors; index++) {
      const { t, weight } = gaussPoint(index, 2 * vectors);
      rules.push(t, 1 - t, weight, weight, 1 / t, 1 / (1 - t), 1 / (1 - t), 1 / t);
    }
  }
  return Float64Array.from(rules);
}

/** p! q! / (p + q + 1)!, in order of p + q and then of p. */
export function betaTable(longestPath: number): Float64Array {
  const table = new Float64Array(((longestPath + 1) * (longestPath + 2)) / 2);
  for (let degree = 0, first = 0; degree <= longestPath; first += ++degree) {
    // Filling from both ends keeps underflow in the middle from spreading.
    for (let p = 0, beta = 1 / (degree + 1); 2 * p <= degree; p++) {
      table[first + p] = table[first + degree - p] = beta;
      beta *= (p + 1) / (degree - p);
    }
  }
  return table;
}
