// Libraries compare in float32 or with `<`. These give the float64 `<=` threshold that splits alike.

const double = new Float64Array(1);
const doubleBits = new BigInt64Array(double.buffer);
const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);

/** `x < threshold` exactly when `x <= below(threshold)`. */
export function below(threshold: number): number {
  if (threshold === 0) return -Number.MIN_VALUE;
  if (threshold === -Infinity) return threshold;
  double[0] = threshold;
  doubleBits[0] += threshold > 0 ? -1n : 1n;
  return double[0];
}

function adjacentFloat32(value: number, direction: 1 | -1): number {
  if (value === 0) return direction * 2 ** -149;
  single[0] = value;
  singleBits[0] += value > 0 ? direction : -direction;
  return single[0];
}

/** `fround(x) <= threshold` exactly when `x <= float32AtMost(threshold)`. */
export function float32AtMost(threshold: number): number {
  if (!Number.isFinite(threshold)) return threshold;
  const nearest = Math.fround(threshold);
  const lower = nearest <= threshold ? nearest : adjacentFloat32(nearest, -1);
  if (lower === -Infinity) return lower;
  const midpoint = (lower + Math.min(adjacentFloat32(lower, 1), 2 ** 128)) / 2;
  return Math.fround(midpoint) === lower ? midpoint : below(midpoint);
}

/** `fround(x) < fround(threshold)` exactly when `x <= float32Below(threshold)`. */
export const float32Below = (threshold: number): number => float32AtMost(below(Math.fround(threshold)));
