const MOST_SORTED = 50_000;
/** A sample with fewer values than this is of a column that is mostly empty, so all of it is read. */
const FEWEST_SAMPLED = 2000;

const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** Shares from 0 to 1 that cover the range evenly, without falling in with any period of a file. */
export const goldenShare = (nth: number): number => (nth * GOLDEN) % 1;

/** The weight of each value, in one row out of every `stride`. */
function weighValues(values: Float64Array, weights: Float64Array | undefined, stride: number) {
  const weightOf = new Map<number, number>();
  let [total, count] = [0, 0];
  for (let nth = 0; nth * stride < values.length; nth++) {
    const row = stride === 1 ? nth : nth * stride + Math.floor(goldenShare(nth) * stride);
    if (row >= values.length || Number.isNaN(values[row])) continue;
    const weight = weights ? weights[row] : 1;
    weightOf.set(values[row], (weightOf.get(values[row]) ?? 0) + weight);
    total += weight;
    count++;
  }
  return { weightOf, total, count };
}

/**
 * The values at the given shares of the total weight, ignoring NaN. Very long columns are sampled, which
 * is ample for choosing bin edges.
 */
export function quantiles(values: Float64Array, shares: readonly number[], weights?: Float64Array): number[] {
  const stride = Math.ceil(values.length / MOST_SORTED);
  const sample = weighValues(values, weights, stride);
  const { weightOf, total } =
    stride > 1 && sample.count < FEWEST_SAMPLED ? weighValues(values, weights, 1) : sample;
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
