import { binOf } from '../../core/stats/quantiles';

/** `numpy.interp`: straight lines through ascending `xs`, level beyond the ends; the last of equal `xs` counts. */
export function interpolate(x: number, xs: Float64Array, ys: Float64Array): number {
  if (Number.isNaN(x)) return x;
  const next = binOf(xs, x);
  if (next === 0 || next === xs.length) return ys[Math.max(next - 1, 0)];
  const slope = (ys[next] - ys[next - 1]) / (xs[next] - xs[next - 1]);
  return slope * (x - xs[next - 1]) + ys[next - 1];
}
