/** How many of the ascending `values` are at most `limit`. */
export function countAtMost(values: Float64Array, limit: number): number {
  let low = 0;
  for (let high = values.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (values[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** `numpy.interp`: straight lines through ascending `xs`, level beyond the ends; the last of equal `xs` counts. */
export function interpolate(x: number, xs: Float64Array, ys: Float64Array): number {
  if (Number.isNaN(x)) return x;
  const next = countAtMost(xs, x);
  if (next === 0 || next === xs.length) return ys[Math.max(next - 1, 0)];
  const slope = (ys[next] - ys[next - 1]) / (xs[next] - xs[next - 1]);
  return slope * (x - xs[next - 1]) + ys[next - 1];
}

/** `numpy.quantile`, with its default linear method. */
export function quantile(values: Float64Array, share: number): number {
  const sorted = values.toSorted();
  const position = share * (sorted.length - 1);
  const [lower, upper] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return lower === upper ? lower : lower + (upper - lower) * (position % 1);
}
