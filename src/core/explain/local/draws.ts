import { binOf } from '../../stats/quantiles';
import { randomInt, type Random } from '../../stats/random';

/** Draws rows with replacement, each as often as its weight says. */
export function rowDrawer(rowCount: number, weights: Float64Array | undefined, random: Random): () => number {
  if (!weights) return () => randomInt(random, rowCount);
  let total = 0;
  const ends = weights.map((weight) => (total += weight));
  return () => binOf(ends, random() * total);
}
