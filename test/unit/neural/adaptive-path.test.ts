import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attribute } from '../../../src/core/explain/gradient/attribute';

/** A sum of one curve for each number, so that each one's Integrated Gradient is its own curve's change. */
async function explained(curves: readonly ((x: number) => [value: number, slope: number])[], steps?: number) {
  const size = curves.length;
  let gradientsTaken = 0;
  const outputsOf = (points: Float32Array) =>
    Float32Array.from({ length: points.length / size }, (_, nth) =>
      curves.reduce((sum, curve, i) => sum + curve(points[nth * size + i])[0], 0),
    );
  const of = {
    size,
    batch: 4,
    outputs: (points: Float32Array) => Promise.resolve(outputsOf(points)),
    backward(points: Float32Array) {
      gradientsTaken += points.length / size;
      const gradients = points.map((x, at) => curves[at % size](x)[1]);
      return Promise.resolve({ outputs: outputsOf(points), gradients });
    },
  };
  const options = { baselines: [new Float32Array(size)], steps, seed: 0 };
  const found = await attribute('integrated-gradients', of, new Float32Array(size).fill(1), options);
  return { ...found, gradientsTaken, exact: curves.map((curve) => curve(1)[0] - curve(0)[0]) };
}

const rise =
  (place: number, steepness: number) =>
  (x: number): [number, number] => {
    const value = Math.tanh(steepness * (x - place));
    return [value, steepness * (1 - value * value)];
  };

test('sudden rises anywhere on the path are found, and credited to the right numbers', () => {
  const rises = fc.tuple(fc.integer({ min: 0, max: 1000 }), fc.integer({ min: 1, max: 300 }));
  return fc.assert(
    fc.asyncProperty(fc.tuple(rises, rises), async (pair) => {
      const found = await explained(pair.map(([place, steepness]) => rise(place / 1000, steepness)));
      const change = found.output - found.base;
      expect(Math.abs(found.completenessError!)).toBeLessThan(0.01 * change);
      found.exact.forEach((value, i) =>
        expect(Math.abs(found.values[i] - value)).toBeLessThan(0.03 * change),
      );
      expect(found.gradientsTaken).toBeLessThan(50);
    }),
  );
});

test('a stated number of steps is taken as it is', async () =>
  expect((await explained([rise(0.3, 200)], 20)).gradientsTaken).toBe(20));

test('a baseline at which there is no gradient does no harm', async () => {
  const norm = (x: number): [number, number] => [Math.abs(x), x / Math.abs(x)];
  expect((await explained([norm])).values[0]).toBeCloseTo(1, 5);
});

test('a jump that no gradient shows ends the search, and is reported', async () => {
  const found = await explained([(x) => [Number(x > 0.3), 0]]);
  expect([found.completenessError, found.gradientsTaken <= 200]).toEqual([-1, true]);
});
