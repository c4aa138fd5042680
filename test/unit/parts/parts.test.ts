import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deletionCurves } from '../../../src/core/explain/parts/deletion';
import { limeOfParts } from '../../../src/core/explain/parts/lime';
import { occlusionOfParts } from '../../../src/core/explain/parts/occlusion';
import type { Mask } from '../../../src/core/explain/parts/parts';
import { shapOfParts } from '../../../src/core/explain/parts/shap';
import { sumOf, weightedSum } from '../../../src/core/stats/sums';
import { partsOf } from '../../support/parts';

test('SHAP shares each joint effect equally among its parts, exactly for pairs even when it samples', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(1, 2, 3, 4, 5, 6, 9, 30, 140),
      fc.nat(600),
      fc.nat(),
      async (count, samples, seed) => {
        const own = Array.from({ length: count }, (_, part) => Math.sin(part + seed));
        const [a, b] = [seed % count, (seed >> 8) % count];
        const parts = partsOf(count, (mask) => 5 + weightedSum(mask, own) + 2 * mask[a] * mask[b]);
        const { values, base } = await shapOfParts(parts, { samples, seed });
        expect(base).toBe(5);
        expect(values).toEqual(
          own.map((value, part) => expect.closeTo(value + +(part === a) + +(part === b), 6)),
        );
      },
    ),
    { numRuns: 25 },
  );
});

test('sampled SHAP adds up, and nears the exact values', async () => {
  const slopes = Array.from({ length: 12 }, (_, part) => Math.cos(part));
  const parts = partsOf(12, (mask) => Math.tanh(weightedSum(mask, slopes)));
  const [sampled, exact] = await Promise.all(
    [500, 4096].map((samples) => shapOfParts(parts, { samples, seed: 1 })),
  );
  expect([sampled.exact, exact.exact]).toEqual([false, true]);
  expect(sumOf(sampled.values)).toBeCloseTo(sampled.score - sampled.base, 10);
  expect(sampled.values).toEqual(exact.values.map((value) => expect.closeTo(value, 1)));
});

test('a mask is scored once, and the answer depends on the seed but not on the batch', async () => {
  const seen: string[] = [];
  const score = (mask: Mask) => (seen.push(mask.join('')), mask[0] * mask[1] + mask[2]);
  const lime = (batch: number, seed: number) =>
    limeOfParts(partsOf(4, score, batch), { draw: 'size', samples: 500, seed });
  const first = await lime(3, 1);
  expect(seen).toHaveLength(2 ** 4);
  expect(await lime(100, 1)).toEqual(first);
  expect(await lime(3, 2)).not.toEqual(first);
});

test('deletion ranks the true order above a random one, and the reverse below', async () => {
  const slopes = [1, 4, 0, 3];
  const parts = partsOf(4, (mask) => weightedSum(mask, slopes));
  const { steps, random, ranked } = await deletionCurves(parts, [slopes, slopes.map((slope) => -slope)], {
    seed: 0,
    randomOrders: 4000,
  });
  expect(steps).toEqual([0, 1, 2, 3, 4]);
  expect(random).toEqual([8, 6, 4, 2, 0].map((score) => expect.closeTo(score, 1)));
  expect(ranked).toEqual([
    { scores: [8, 4, 1, 0, 0], gain: expect.closeTo(7 / 4, 1) },
    { scores: [8, 8, 7, 4, 0], gain: expect.closeTo(-7 / 4, 1) },
  ]);
});

test('a score that is no number is refused', async () => {
  await expect(occlusionOfParts(partsOf(2, (mask) => 1 / mask[0]))).rejects.toThrow('no finite score');
});
