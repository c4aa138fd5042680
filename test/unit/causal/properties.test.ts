import fc from 'fast-check';
import { expect, test } from 'vitest';
import { partialOut } from '../../../src/core/causal/dml';
import { acrossSplits } from '../../../src/core/causal/moments';
import { UNWATCHED } from '../../../src/core/job';
import { peopleIn } from '../../../src/features/causal/handler/study';
import { simulatedStudy } from '../../support/studies';

test("the estimate follows the outcome's unit and ignores its origin", () =>
  fc.assert(
    fc.asyncProperty(fc.nat(99), fc.integer({ min: -20, max: 20 }), async (seed, power) => {
      const { study } = simulatedStudy({ rows: 200, effect: () => 1 }, seed);
      const estimate = async (values: Float64Array) => {
        const splits = await partialOut(
          { ...study, outcome: { values, isBinary: false } },
          { repeats: 1 },
          UNWATCHED,
        );
        return acrossSplits([splits[0].partiallyLinear]).value;
      };
      const rescaled = await estimate(study.outcome.values.map((value) => (value + 100) * 2 ** power));
      expect(rescaled / 2 ** power).toBeCloseTo(await estimate(study.outcome.values), 1);
    }),
    { numRuns: 8 },
  ));

test('counted rows become that many people, and a sample never takes more than a row has', () =>
  fc.assert(
    fc.property(fc.array(fc.nat(20), { minLength: 1 }), fc.integer({ min: 1, max: 200 }), (counts, most) => {
      const { drawn, total } = peopleIn(Int32Array.from(counts.keys()), Float64Array.from(counts), most, 0);
      expect(total).toBe(counts.reduce((sum, count) => sum + count));
      expect(drawn).toHaveLength(Math.min(total, most));
      counts.forEach((count, row) =>
        expect(drawn.filter((own) => own === row).length).toBeLessThanOrEqual(count),
      );
    }),
  ));
