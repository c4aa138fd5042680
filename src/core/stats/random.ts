import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { countTo } from './indices';

/** Uniform on [0, 1). */
export type Random = () => number;

export function seededRandom(seed: number): Random {
  const generator = xoroshiro128plus(seed);
  // Small seeds start in nearly the same state; a jump moves them apart.
  generator.jump();
  return () => uniformFloat64(generator);
}

export const randomInt = (random: Random, bound: number): number => Math.floor(random() * bound);

/** Box–Muller. */
export const randomNormal = (random: Random): number =>
  Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** The first `count` of the indices below `size` in random order (Fisher–Yates). */
export function shuffledIndices(random: Random, size: number, count = size): Int32Array {
  const indices = countTo(size);
  const taken = Math.min(count, size);
  for (let i = 0; i < taken; i++) {
    const other = i + randomInt(random, size - i);
    const held = indices[i];
    indices[i] = indices[other];
    indices[other] = held;
  }
  return indices.slice(0, taken);
}

/** Up to `count` distinct rows, in ascending order. */
export const sampleRows = (random: Random, rowCount: number, count: number): Int32Array =>
  shuffledIndices(random, rowCount, count).sort();
