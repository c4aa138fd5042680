import { binOf } from '../../stats/quantiles';
import { randomInt, type Random } from '../../stats/random';
import type { Reference } from './points';

/** Draws rows with replacement, each as often as its weight says. */
export function rowDrawer({ rows, weights }: Reference, random: Random): () => number {
  if (!weights) return () => randomInt(random, rows.rowCount);
  let total = 0;
  const ends = weights.map((weight) => (total += weight));
  return () => binOf(ends, random() * total);
}
