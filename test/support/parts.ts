import type { Mask, Parts } from '../../src/core/explain/parts/parts';

export const partsOf = (count: number, score: (mask: Mask) => number, batch = 64): Parts => ({
  count,
  batch,
  score: async (masks) => masks.map(score),
});
