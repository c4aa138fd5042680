import { binOf } from './quantiles';
import { randomInt, type Random } from './random';
import { sumOf } from './sums';

/** Draws rows with replacement, each as often as its weight says. */
export function rowDrawer(rowCount: number, weights: Float64Array | undefined, random: Random): () => number {
  if (!weights) return () => randomInt(random, rowCount);
  let total = 0;
  const ends = weights.map((weight) => (total += weight));
  return () => binOf(ends, random() * total);
}

/** `count` rows in ascending order, each as often as its share of the weight says, to within one. */
export function rowsInProportion(weights: Float64Array, count: number, random: Random): Int32Array {
  const [step, offset] = [sumOf(weights) / count, random()];
  let [row, passed] = [0, weights[0]];
  return new Int32Array(count).map((_, at) => {
    while (passed <= (at + offset) * step && row < weights.length - 1) passed += weights[++row];
    return row;
  });
}
