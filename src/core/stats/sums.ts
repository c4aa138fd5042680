export function sumOf(values: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at];
  return sum;
}

export function weightedSum(values: ArrayLike<number>, weights: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at] * weights[at];
  return sum;
}

export const weightedMean = (values: ArrayLike<number>, weights: ArrayLike<number>): number =>
  weightedSum(values, weights) / sumOf(weights);

export function weightedCovariance(
  a: ArrayLike<number>,
  b: ArrayLike<number>,
  weights: ArrayLike<number>,
): number {
  const [meanA, meanB] = [weightedMean(a, weights), weightedMean(b, weights)];
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += weights[at] * (a[at] - meanA) * (b[at] - meanB);
  return sum / sumOf(weights);
}

export const weightedVariance = (values: ArrayLike<number>, weights: ArrayLike<number>): number =>
  weightedCovariance(values, values, weights);

/** Pearson's; 0 when either side is constant. */
export function weightedCorrelation(
  a: ArrayLike<number>,
  b: ArrayLike<number>,
  weights: ArrayLike<number>,
): number {
  const spread = Math.sqrt(weightedVariance(a, weights) * weightedVariance(b, weights));
  return spread > 0 ? weightedCovariance(a, b, weights) / spread : 0;
}

export function sumByCell(amounts: Float64Array, cells: Int32Array, cellCount: number): Float64Array {
  const sums = new Float64Array(cellCount);
  for (let row = 0; row < cells.length; row++) sums[cells[row]] += amounts[row];
  return sums;
}
