import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lowestSelected } from '../../../src/core/fairness/top';

const rows = fc.array(fc.record({ score: fc.nat(12), people: fc.integer({ min: 1, max: 4 }) }), {
  minLength: 1,
  maxLength: 40,
});

test('someone is selected just when fewer than the quota score higher, counted in rows or in people', () =>
  fc.assert(
    fc.property(rows, fc.nat(60), (all, count) => {
      const everyone = all.flatMap(({ score, people }) => Array<number>(people).fill(score));
      const lowest = lowestSelected([...everyone.keys()], Float64Array.from(everyone), { count });
      for (const score of everyone)
        expect(score >= lowest).toBe(everyone.filter((other) => other > score).length < count);
      const column = (key: 'score' | 'people') => Float64Array.from(all, (row) => row[key]);
      expect(lowestSelected([...all.keys()], column('score'), { count }, column('people'))).toBe(lowest);
    }),
  ));

test('a share that is a whole number of people selects just those', () => {
  const scores = Float64Array.from({ length: 100 }, (_, at) => at);
  for (let percent = 1; percent <= 100; percent++)
    expect(lowestSelected([...scores.keys()], scores, { share: percent / 100 })).toBe(100 - percent);
});
