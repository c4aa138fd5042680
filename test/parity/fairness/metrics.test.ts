import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { auditEveryCriterion } from '../../../src/core/fairness/audit';
import { curvesByGroup } from '../../../src/core/fairness/curves';
import { groupBy } from '../../../src/core/fairness/groups';
import { impactTable } from '../../../src/core/fairness/impact';
import { auditClasses } from '../../../src/core/fairness/multiclass';
import { rank } from '../../../src/core/fairness/ranking';
import { auditQuantities } from '../../../src/core/fairness/regression';
import { sweepThresholds, thresholdStops } from '../../../src/core/fairness/sweep';
import { fisherExact, fisherLowerTail } from '../../../src/core/stats/fisher';
import { differenceOf, wilson } from '../../../src/core/stats/interval';
import { Z_95 } from '../../../src/core/stats/normal';
import { tableOf } from '../../../src/core/table/build';
import { checkOf, groupingOf, OPTIONS, roughly } from '../../support/fairness';

const { people, fairlearn, aif360, tables, bySex } = JSON.parse(
  readFileSync(join(import.meta.dirname, 'fixtures', 'expected.json'), 'utf8'),
);
const attributes = tableOf({ sex: people.sex, race: people.race }).columns.map((column) => groupBy(column));
const decisions = {
  decided: Int8Array.from(people.decided),
  truth: Int8Array.from(people.label),
  scores: Float64Array.from(people.score),
};
const quantities = { scores: Float64Array.from(people.estimate), actual: Float64Array.from(people.amount) };
const valuesOf = (groups: readonly any[], like: object) =>
  Object.fromEntries(Object.keys(like).map((name) => [name, groups.map((group) => group[name].value)]));

describe.each<any>(fairlearn)('Fairlearn, by $columns, weighted $weighted', (expected) => {
  const weights = expected.weighted ? Float64Array.from(people.weight) : undefined;
  const own = (audit: any) =>
    audit.attributes.find((each: any) => each.columns.join() === expected.columns.join());

  test('decisions and scores', async () => {
    const attribute = own(await auditEveryCriterion({ ...decisions, weights }, attributes, OPTIONS));
    expect(valuesOf(attribute.groups, expected.groups)).toEqual(roughly(expected.groups));
    for (const [criterion, gap] of Object.entries(expected.gaps))
      expect(checkOf(attribute, criterion)).toMatchObject(roughly(gap));
  });

  test('regression', async () => {
    const attribute = own(await auditQuantities({ ...quantities, weights }, attributes, OPTIONS));
    expect(valuesOf(attribute.groups, expected.regression)).toEqual(roughly(expected.regression));
  });

  test('three classes', async () => {
    const classified = {
      classes: ['0', '1', '2'],
      predicted: Int32Array.from(people.graded),
      actual: Int32Array.from(people.grade),
      weights,
    };
    const { groups } = own(await auditClasses(classified, attributes, OPTIONS));
    const ofClass = (at: number) => groups.map(({ classes }: any) => classes[at]);
    expect(expected.classes.map((rates: object, at: number) => valuesOf(ofClass(at), rates))).toEqual(
      roughly(expected.classes),
    );
    expect(groups.map(({ accuracy }: any) => accuracy.value)).toEqual(roughly(expected.classAccuracy));
  });
});

test.each<any>(aif360)('AIF360, adverse $adverse', async ({ adverse, ...expected }) => {
  const [attribute] = (await auditEveryCriterion(decisions, attributes, { ...OPTIONS, adverse })).attributes;
  for (const [index, { overall, betweenGroups }] of Object.entries(attribute.inequality!))
    expect([overall.value, betweenGroups.value]).toEqual(roughly(expected[index]));
  expect(attribute.checks[0].ratio).toEqual(roughly(expected.disparateImpact));
  for (const [criterion, difference] of Object.entries(expected.differences))
    expect(checkOf(attribute, criterion).difference).toEqual(roughly(difference));
});

test.each<any>(tables)('statsmodels and SciPy on the counts $counts', ({ counts, ...expected }) => {
  const [hits, size, otherHits, otherSize] = counts;
  const [first, second] = [wilson(hits / size, size, Z_95), wilson(otherHits / otherSize, otherSize, Z_95)];
  const apart = differenceOf(first, second);
  expect([first.low, first.high]).toEqual(roughly(expected.wilson));
  expect([apart.low, apart.high]).toEqual(roughly(expected.newcombe));
  expect(fisherLowerTail(hits, size, otherHits, otherSize) / expected.fisherLess).toBeCloseTo(1, 7);
  expect(fisherExact(hits, size, otherHits, otherSize) / expected.fisher).toBeCloseTo(1, 7);
  expect(fisherExact(otherHits, otherSize, hits, size) / expected.fisher).toBeCloseTo(1, 7);

  const heads = Float64Array.of(hits, size - hits, otherHits, otherSize - otherHits);
  const table = impactTable(
    { decided: Int8Array.of(1, 0, 1, 0), people: heads },
    groupingOf('g', [0, 0, 1, 1]),
    false,
  );
  expect(table.categories[0].z).toEqual(roughly(expected.z));
});

test("SciPy's Kolmogorov–Smirnov distance and t interval", async () => {
  const [attribute] = (await auditQuantities(quantities, attributes, OPTIONS)).attributes;
  const [low, high] = bySex.meanInterval;
  expect(checkOf(attribute, 'distribution-parity').difference).toEqual(roughly(bySex.ks));
  expect(attribute.groups[0].meanPrediction).toMatchObject(roughly({ low, high }));
});

test("scikit-learn's ROC curve", () => {
  const ranking = rank(decisions.scores, {});
  const sweep = sweepThresholds(decisions, attributes[0], ranking, thresholdStops(ranking, decisions));
  const [{ roc }] = curvesByGroup(decisions, attributes[0], ranking, sweep);
  expect(roc.map(({ x, y }) => [x, y])).toEqual(roughly(bySex.roc));
});
