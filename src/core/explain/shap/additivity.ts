/** Relative to the size of the terms: far above rounding error, far below any real mistake. */
const TOLERANCE = 1e-4;

/** Throws unless each row's values and the base reproduce the output that the model itself gave. */
export function checkAdditivity(base: number, values: Float64Array, outputs: Float64Array): void {
  const perRow = values.length / outputs.length;
  for (let row = 0; row < outputs.length; row++) {
    let sum = base;
    let size = 1 + Math.abs(base);
    for (let i = row * perRow; i < (row + 1) * perRow; i++) {
      sum += values[i];
      size += Math.abs(values[i]);
    }
    if (!(Math.abs(sum - outputs[row]) <= TOLERANCE * size)) {
      throw new Error(`SHAP values add up to ${sum} where the model gives ${outputs[row]}.`);
    }
  }
}
