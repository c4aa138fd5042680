// Purification (Lengerich et al., 2020): moves whatever a lower term could express out of each higher one.
import { weightedMean, weightedSum } from '../../stats/sums';

/** A table over the bins of two inputs, row by row, with `first` choosing the row. */
export interface PairTerm {
  readonly first: number;
  readonly second: number;
  readonly values: Float64Array;
}

/** A model as a sum of tables over binned inputs. */
export interface Terms {
  intercept: number;
  readonly main: readonly Float64Array[];
  readonly pairs: readonly PairTerm[];
}

/** The weight of each cell, laid out like the terms. */
export interface CellWeights {
  readonly main: readonly Float64Array[];
  readonly pairs: readonly Float64Array[];
}

/** How far the squared impurity must shrink, relative to the table's own size. */
const TOLERANCE = 1e-28;

/** The weighted sum along each row of `cell`, followed by that along each column. */
function sliceSums(weights: Float64Array, height: number, cell: (row: number, column: number) => number) {
  const width = weights.length / height;
  const sums = new Float64Array(height + width);
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++, at++) {
      if (weights[at] === 0) continue;
      const term = weights[at] * cell(row, column);
      sums[row] += term;
      sums[height + column] += term;
    }
  }
  return sums;
}

/**
 * The row and column effects whose removal leaves every slice with zero weighted mean. The paper removes
 * slice means in turn, which crawls when the inputs are correlated; conjugate gradients reach the same table.
 */
function additivePart(values: Float64Array, weights: Float64Array, height: number): Float64Array {
  const width = values.length / height;
  const sliceWeights = sliceSums(weights, height, () => 1);
  const meansOf = (sums: Float64Array) =>
    sums.map((sum, at) => (sliceWeights[at] > 0 ? sum / sliceWeights[at] : 0));
  const effects = new Float64Array(height + width);
  const remaining = sliceSums(weights, height, (row, column) => values[row * width + column]);
  const enough =
    TOLERANCE *
    weightedSum(
      values.map((value) => value ** 2),
      weights,
    );
  let direction = meansOf(remaining);
  let impurity = weightedSum(direction, remaining);
  for (let round = 0; round < 10 * effects.length && impurity > enough; round++) {
    const moved = sliceSums(weights, height, (row, column) => direction[row] + direction[height + column]);
    const step = impurity / weightedSum(direction, moved);
    direction.forEach((part, at) => {
      effects[at] += step * part;
      remaining[at] -= step * moved[at];
    });
    const means = meansOf(remaining);
    const carried = weightedSum(means, remaining) / impurity;
    direction = direction.map((part, at) => means[at] + carried * part);
    impurity *= carried;
  }
  return effects;
}

/** Changes the terms in place. Their sum stays as it was in every cell. */
export function purify(terms: Terms, weights: CellWeights): void {
  terms.pairs.forEach(({ first, second, values }, pair) => {
    const [rows, columns] = [terms.main[first], terms.main[second]];
    const effects = additivePart(values, weights.pairs[pair], rows.length);
    rows.forEach((_, row) => (rows[row] += effects[row]));
    columns.forEach((_, column) => (columns[column] += effects[rows.length + column]));
    for (let at = 0; at < values.length; at++)
      values[at] -= effects[Math.floor(at / columns.length)] + effects[rows.length + (at % columns.length)];
  });
  terms.main.forEach((values, input) => {
    const mean = weightedMean(values, weights.main[input]);
    values.forEach((_, bin) => (values[bin] -= mean));
    terms.intercept += mean;
  });
}
