const MOST_SORTED = 50_000;

/**
 * The values at the given shares of the total weight, ignoring NaN. Very long columns are read at an
 * even stride, which is ample for choosing bin edges.
 */
export function quantiles(values: Float64Array, shares: readonly number[], weights?: Float64Array): number[] {
  const stride = Math.ceil(values.length / MOST_SORTED);
  const weightOf = new Map<number, number>();
  let total = 0;
  for (let row = 0; row < values.length; row += stride) {
    if (Number.isNaN(values[row])) continue;
    const weight = weights ? weights[row] : 1;
    weightOf.set(values[row], (weightOf.get(values[row]) ?? 0) + weight);
    total += weight;
  }
  const sorted = Float64Array.from(weightOf.keys()).sort();
  if (sorted.length === 0) return [];
  let at = 0;
  let passed = 0;
  return shares.map((share) => {
    while (at < sorted.length - 1 && passed + weightOf.get(sorted[at])! <= share * total) {
      passed += weightOf.get(sorted[at++])!;
    }
    return sorted[at];
  });
}

/** How many of the ascending `edges` are at or below `value`. */
export function binOf(edges: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = edges.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (edges[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** `numpy.quantile` of ascending values, to the bit: linear, and worked from the nearer end. NaN for none. */
export function interpolatedQuantile(sorted: Float64Array, share: number): number {
  const position = share * (sorted.length - 1);
  const [low, high, part] = [sorted[Math.floor(position)], sorted[Math.ceil(position)], position % 1];
  if (low === high) return low ?? NaN;
  return part < 0.5 ? low + (high - low) * part : high - (high - low) * (1 - part);
}

export const median = (values: ArrayLike<number>): number =>
  interpolatedQuantile(Float64Array.from(values).sort(), 0.5);
