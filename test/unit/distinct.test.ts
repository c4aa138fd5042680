import fc from 'fast-check';
import { expect, test } from 'vitest';
import { denseRanks } from '../../src/core/stats/distinct';

test('ranks are places among the sorted distinct values, with zeros alike and NaN apart', () => {
  const value = fc.oneof(fc.double(), fc.integer({ min: -40, max: 40 }), fc.constantFrom(NaN, -0, 0));
  fc.assert(
    fc.property(fc.array(value, { maxLength: 600, size: 'max' }), (values) => {
      const sorted = [...new Set(values)].filter((each) => !Number.isNaN(each)).sort((a, b) => a - b);
      expect([...denseRanks(Float64Array.from(values)).ranks]).toEqual(
        values.map((each) => sorted.indexOf(each)),
      );
    }),
  );
});
