import { expect, test } from 'vitest';
import { partialOut, scoreArms } from '../../../src/core/causal/dml';
import { whoBenefits } from '../../../src/core/causal/heterogeneity';
import { acrossSplits } from '../../../src/core/causal/moments';
import { UNWATCHED } from '../../../src/core/job';
import { forestEffects, simulatedStudy } from '../../support/studies';

const SLOW = 400_000;
const DRAWS = 200;

test.each([
  ['a binary treatment', false],
  ['an amount', true],
])(
  'intervals cover the truth in 92 to 98 of 100 studies, for %s',
  async (_, isAmount) => {
    const covered = isAmount ? [0] : [0, 0, 0];
    for (let seed = 0; seed < DRAWS; seed++) {
      const { study } = simulatedStudy({ rows: 400, effect: () => 1, isAmount }, seed);
      // A binary treatment takes twice the fits, so it makes do with one split.
      const splits = await partialOut(study, isAmount ? {} : { repeats: 1 }, UNWATCHED);
      const robust = isAmount ? [] : Object.values(await scoreArms(study, splits, UNWATCHED));
      [splits.map((split) => split.partiallyLinear), ...robust]
        .map(acrossSplits)
        .forEach(({ low, high }, at) => (covered[at] += Number(low <= 1 && high >= 1)));
    }
    for (const count of covered) expect(count / DRAWS).toSatisfy((share) => share >= 0.92 && share <= 0.98);
  },
  SLOW,
);

test(
  "the forest's intervals cover most rows' effects",
  async () => {
    let covered = 0;
    for (let seed = 0; seed < 8; seed++) {
      const { study, truth } = simulatedStudy({ rows: 1500, effect: Math.tanh }, seed);
      const { values, standardErrors } = await forestEffects(study, 320);
      covered += truth.filter((own, row) => Math.abs(own - values[row]) <= 1.96 * standardErrors[row]).length;
    }
    expect(covered / (8 * 1500)).toBeGreaterThan(0.9);
  },
  SLOW,
);

test(
  'a constant effect is rarely said to vary',
  async () => {
    let alarms = 0;
    for (let seed = 0; seed < 100; seed++) {
      const { study } = simulatedStudy({ rows: 600, effect: () => 1 }, seed);
      const [{ folds, partiallyLinear }] = await partialOut(study, { repeats: 1 }, UNWATCHED);
      const codes = Int32Array.from(study.weights, (_, row) => row % 3);
      const attributes = [{ columns: ['group'], codes, values: [['a'], ['b'], ['c']] }];
      const input = { study, binned: folds.binned, partiallyLinear, scores: partiallyLinear, attributes };
      const found = await whoBenefits(input, UNWATCHED);
      const groups = [...found.quarters, ...found.leaves, ...found.attributes[0].groups];
      alarms += Number(found.test.isReal || groups.some(({ differs }) => differs));
    }
    // A true rate of 5% gives more than 9 in 100 only 3% of the time.
    expect(alarms).toBeLessThanOrEqual(9);
  },
  SLOW,
);
