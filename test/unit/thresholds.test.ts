import fc from 'fast-check';
import { expect, test } from 'vitest';
import { below, float32AtMost, float32Below } from '../../src/core/model/thresholds';

const above = (x: number) => -below(-x);
const around = (x: number) => [below(x), x, above(x)];
const threshold = fc.oneof(
  fc.float({ noNaN: true, noDefaultInfinity: true }),
  fc.double({ min: -1e30, max: 1e30, noNaN: true }),
);

test('a float32 "at most" split is reproduced on both sides of its boundary', () => {
  fc.assert(
    fc.property(threshold, (t) => {
      const folded = float32AtMost(t);
      for (const x of [...around(folded), ...around(t)]) expect(x <= folded).toBe(Math.fround(x) <= t);
    }),
    { numRuns: 1000 },
  );
});

test('a float32 "less than" split is reproduced on both sides of its boundary', () => {
  fc.assert(
    fc.property(fc.double({ min: -1e30, max: 1e30, noNaN: true }), (t) => {
      const folded = float32Below(t);
      for (const x of [...around(folded), ...around(t)])
        expect(x <= folded).toBe(Math.fround(x) < Math.fround(t));
    }),
    { numRuns: 1000 },
  );
});
