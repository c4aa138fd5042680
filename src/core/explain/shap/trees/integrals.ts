// The constants of the kernel's integrals, for paths of up to `longestPath` players. See assembly/model.ts.

/** Gauss–Legendre point `index` of `count` on (0, 1), by Newton's method on the Legendre polynomial. */
function gaussPoint(index: number, count: number): { t: number; weight: number } {
  let x = Math.cos((Math.PI * (index + 0.75)) / (count + 0.5));
  let slope = 0;
  for (let step = 0; step < 6; step++) {
    let [previous, value] = [1, x];
    for (let degree = 2; degree <= count; degree++) {
      const next = ((2 * degree - 1) * x * value - (degree - 1) * previous) / degree;
      previous = value;
      value = next;
    }
    slope = (count * (x * value - previous)) / (x * x - 1);
    x -= value / slope;
  }
  return { t: (1 - x) / 2, weight: 1 / ((1 - x * x) * slope * slope) };
}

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
