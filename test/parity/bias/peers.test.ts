import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findDataBias } from '../../../src/core/data-bias/data-bias';
import { groupBy } from '../../../src/core/fairness/groups';
import { measureConsistency } from '../../../src/core/individuals/consistency';
import { UNWATCHED } from '../../../src/core/job';
import { binColumn, dealFolds, heldOutAuc } from '../../../src/core/proxies/reveal';
import { revealedTogether } from '../../../src/core/proxies/together';
import { columnOf } from '../../../src/core/table/build';

const expected = JSON.parse(readFileSync(join(import.meta.dirname, 'fixtures/people.json'), 'utf8'));
const { group, outcome, pay } = expected.columns;
const features = Object.keys(expected.reveals).map((name) => columnOf(name, expected.columns[name]));
const cohort = { features, attributes: [groupBy(columnOf('group', group))], seed: 0 };

test.each(features)("$name reveals the group as scikit-learn's target encoder finds", (feature) => {
  const classes = Int8Array.from(group);
  const ours = heldOutAuc(binColumn(feature), dealFolds(classes, 0));
  expect(Math.abs(ours - expected.reveals[feature.name])).toBeLessThan(0.025);
});

test('on the same folds, a category has the same held-out AUC', () => {
  const rows = Int32Array.from(group.keys());
  const slots = Uint8Array.from(rows, (row) => 2 * (row % 5) + group[row]);
  const deal = { rows, slots, weights: new Float64Array(rows.length).fill(1), sizes: [0, 0] as const };
  // Folds are averaged by their pairs here, and equally there.
  expect(heldOutAuc(binColumn(features[3]), deal)).toBeCloseTo(expected.reveals.town, 4);
});

test("all features together reveal it as scikit-learn's booster finds", async () => {
  const ours: any = await revealedTogether(cohort, { lower: 0, higher: 1 }, UNWATCHED);
  expect(ours.low).toBeLessThan(expected.together);
  expect(ours.high).toBeGreaterThan(expected.together);
  expect(ours.high - ours.low).toBeLessThan(0.05);
});

test('the pay gap among similar people agrees with the true regression', async () => {
  const label = { values: Float64Array.from(pay), isBinary: false };
  const [{ labelGaps }] = await findDataBias(
    { ...cohort, label, alsoMeasured: [], populationShares: new Map() },
    UNWATCHED,
  );
  // Group 1 earns more overall and less like for like, so the adjusted gap runs against the raw one.
  expect(labelGaps[0].higher).toBe('1');
  expect(Math.abs(labelGaps[0].adjusted.value! + expected.payGap)).toBeLessThan(0.12);
});

const WEIGHTS = { raw: [1, 1, 1], mixed: [1, 1, 1, 1], weighted: [3, 0.5, 1, 2] };

test.each<any>(expected.consistency)(
  'consistency matches AIF360 ($space, k = $neighbours)',
  async ({ space, neighbours, value }) => {
    const columns = WEIGHTS[space as 'raw'].map((weight, at) => ({ column: features[at], weight }));
    const input = {
      ...cohort,
      columns,
      neighbours,
      rawUnits: space === 'raw',
      favoured: Int8Array.from(outcome),
    };
    expect((await measureConsistency(input, UNWATCHED)).consistency.value).toBeCloseTo(value, 10);
  },
);
