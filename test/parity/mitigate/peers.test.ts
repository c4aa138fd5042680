import { describe, expect, test } from 'vitest';
import { byCell } from '../../../src/core/mitigate/cohort';
import { correlationRemover } from '../../../src/core/mitigate/decorrelate';
import { Parity } from '../../../src/core/mitigate/parity';
import { reweighing } from '../../../src/core/mitigate/rebalance';
import { randomisedThresholds } from '../../../src/core/mitigate/thresholds';
import expected from './fixtures/expected.json';

const cohort = {
  groups: Int32Array.from(expected.group),
  groupCount: 3,
  truth: Int8Array.from(expected.label),
};
const columns = expected.x.map((values, at) => ({
  kind: 'numeric' as const,
  name: `x${at}`,
  values: Float64Array.from(values),
}));
const table = { rowCount: cohort.groups.length, columns };
const largestError = (ours: ArrayLike<number>, theirs: number[]) =>
  Math.max(...theirs.map((value, at) => Math.abs(value - ours[at])));

describe('reweighing matches AIF360', () => {
  const pooled = { ...cohort, groups: cohort.groups.map((group) => +(group === 0)), groupCount: 2 };

  test('without weights', () => {
    expect(largestError(byCell(pooled, reweighing(pooled)), expected.reweighed)).toBeLessThan(1e-9);
  });

  test('on top of sample weights', () => {
    const mass = Float64Array.from(expected.weight);
    const ours = byCell(pooled, reweighing({ ...pooled, mass })).map((factor, row) => factor * mass[row]);
    expect(largestError(ours, expected.reweighedWithWeights)).toBeLessThan(1e-9);
  });
});

test("correlation removal matches Fairlearn's", () => {
  correlationRemover(table, cohort)(table, cohort.groups).columns.forEach((column: any, at) =>
    expect(largestError(column.values, expected.decorrelated[at])).toBeLessThan(1e-9),
  );
});

test.each(Object.keys(expected.bestAccuracy) as any[])(
  "randomised thresholds reach ThresholdOptimizer's optimum for %s",
  (criterion) => {
    const parity = new Parity(cohort, criterion, false);
    const { selected } = randomisedThresholds(parity, Float64Array.from(expected.score))(0);
    expect(parity.gap(selected)).toBeLessThan(1e-6);
    expect(parity.accuracy(selected)).toBeCloseTo(expected.bestAccuracy[criterion], 4);
  },
);
