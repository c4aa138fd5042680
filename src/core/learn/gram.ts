import type { Design } from './design';

/** Four examples at once, so that each cell of the matrix is read and written a quarter as often. */
function addFourDense(
  lower: Float64Array,
  { width, entryValues }: Design,
  example: number,
  weights: Float64Array,
) {
  const first = example * width;
  const [second, third, fourth] = [first + width, first + 2 * width, first + 3 * width];
  for (let term = 0; term < width; term++) {
    const a = weights[example] * entryValues[first + term];
    const b = weights[example + 1] * entryValues[second + term];
    const c = weights[example + 2] * entryValues[third + term];
    const d = weights[example + 3] * entryValues[fourth + term];
    for (let other = 0, at = term * width; other <= term; other++) {
      lower[at++] +=
        a * entryValues[first + other] +
        b * entryValues[second + other] +
        c * entryValues[third + other] +
        d * entryValues[fourth + other];
    }
  }
}

/** Adds the weighted outer products of the examples `from` up to `to` to the lower triangle of a square matrix. */
export function addGram(
  lower: Float64Array,
  design: Design,
  weights: Float64Array,
  from: number,
  to: number,
): void {
  const { terms, width, entryTerms, entryValues } = design;
  const size = terms.length + 1;
  let example = from;
  if (size === width) for (; example + 4 <= to; example += 4) addFourDense(lower, design, example, weights);
  for (; example < to; example++) {
    const first = example * width;
    for (let at = first; at < first + width; at++) {
      const row = entryTerms[at] * size;
      const scaled = weights[example] * entryValues[at];
      for (let other = first; other <= at; other++)
        lower[row + entryTerms[other]] += scaled * entryValues[other];
    }
  }
}
