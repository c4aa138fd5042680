import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { auditEveryCriterion, auditFairness } from '../../../src/core/fairness/audit';
import { heldChecks } from '../../../src/core/fairness/check';
import { beyondMedian, impactTable } from '../../../src/core/fairness/impact';
import { auditClasses } from '../../../src/core/fairness/multiclass';
import { decide } from '../../../src/core/fairness/outcomes';
import { rank } from '../../../src/core/fairness/ranking';
import { auditQuantities } from '../../../src/core/fairness/regression';
import { auditAtStop, sweepThresholds, thresholdStops } from '../../../src/core/fairness/sweep';
import { impliedFpr } from '../../../src/core/fairness/tradeoff';
import { checkOf, groupingOf, OPTIONS, roughly } from '../../support/fairness';

/** [group, score in tenths, truth, people, level] */
type Row = [number, number, number, number, number?];

function inputs(rows: readonly Row[]) {
  const field = (at: number) => rows.map((row) => row[at] ?? 0);
  const scores = Float64Array.from(field(1), (tenths) => tenths / 10);
  const people = Float64Array.from(field(3));
  return {
    decisions: { scores, decided: decide(scores, 0.5), truth: Int8Array.from(field(2)), people },
    grouping: groupingOf('group', field(0)),
    legitimate: { name: 'level', codes: Int32Array.from(field(4)), count: 2 },
  };
}

async function auditOf(rows: readonly Row[], options: object = {}) {
  const { decisions, grouping, legitimate } = inputs(rows);
  return (await auditEveryCriterion(decisions, [grouping], { ...OPTIONS, legitimate, ...options }))
    .attributes[0];
}

/** Two groups of `size`, selected at these rates. */
const selecting = (size: number, ...rates: number[]) =>
  rates.flatMap((rate, group): Row[] => [
    [group, 9, 1, Math.round(size * rate)],
    [group, 1, 0, Math.round(size * (1 - rate))],
  ]);

describe('verdicts', () => {
  test.each([
    [2000, 0.3, 'fail'],
    [10, 0.3, 'inconclusive'],
    [2000, 0.49, 'pass'],
    [10, 0.5, 'inconclusive'],
    [100_000, 0.4, 'inconclusive'],
    [100_000, 0.41, 'pass'],
  ])('%i people selected at %f against 0.5: %s', async (size, rate, verdict) => {
    expect((await auditOf(selecting(size, rate, 0.5))).checks[0].verdict).toBe(verdict);
  });

  test('an adverse decision compares those who are cleared', async () => {
    const rows = selecting(5000, 0.05, 0.1);
    expect((await auditOf(rows)).checks[0]).toMatchObject({ verdict: 'fail', ratio: 0.5 });
    expect((await auditOf(rows, { adverse: true })).checks[0]).toMatchObject(
      roughly({ verdict: 'pass', ratio: 0.9 / 0.95 }),
    );
  });

  test('a group whose rate is undefined has a reason, and prevents a pass', async () => {
    const attribute = await auditOf([...selecting(5000, 0.5, 0.5), [2, 1, 0, 50]]);
    expect(attribute.groups[2].tpr).toEqual({
      value: null,
      reason: 'nobody in the group has the positive label',
    });
    expect(checkOf(attribute, 'equal-opportunity')).toMatchObject({
      verdict: 'inconclusive',
      difference: 0,
      reason: 'the rate is undefined for 1 of 3 groups',
    });
  });

  test('an infinite score leaves its mean undefined, and the rest as it was', async () => {
    const attribute = await auditOf([...selecting(2000, 0.3, 0.5), [0, Infinity, 1, 1]]);
    expect(attribute.groups[0]).toMatchObject({ scoreOfPositives: { value: null }, auc: { value: 1 } });
    expect(attribute.checks[0].verdict).toBe('fail');
  });

  test('a limit for one criterion leaves the others alone', async () => {
    const tolerances = { ...OPTIONS.tolerances, criteria: { 'demographic-parity': 0.5 } };
    const attribute = await auditOf(selecting(2000, 0.3, 0.5), { tolerances });
    expect(
      ['demographic-parity', 'conditional-parity'].map((name) => checkOf(attribute, name).verdict),
    ).toEqual(['pass', 'fail']);
  });

  test('the further criteria take a tenth of the level, and only where they are checked', async () => {
    const { decisions, grouping } = inputs(selecting(100, 0.3, 0.5));
    expect((await auditFairness(decisions, [grouping], OPTIONS)).levels.shown).toBe(0.05);
    expect((await auditEveryCriterion(decisions, [grouping], OPTIONS)).levels.shown).toBeCloseTo(0.045, 12);
  });

  test('a chosen criterion leads, and the first three checks keep their places', async () => {
    const attribute = await auditOf(selecting(2000, 0.3, 0.5), { chosen: 'predictive-parity' });
    expect(attribute.checks.slice(0, 3).map(({ criterion }) => criterion)).toEqual([
      'demographic-parity',
      'equal-opportunity',
      'equalized-odds',
    ]);
    expect(heldChecks(attribute)).toMatchObject([{ criterion: 'predictive-parity', verdict: 'pass' }]);
  });
});

describe('like with like', () => {
  const inLevel = (level: number, group: number, size: number, rate: number) =>
    selecting(size, rate).map(([, score, truth, people]): Row => [group, score, truth, people, level]);

  test("Simpson's paradox fails demographic parity and passes conditional parity", async () => {
    const attribute = await auditOf(
      [
        inLevel(0, 0, 8000, 0.2),
        inLevel(1, 0, 2000, 0.7),
        inLevel(0, 1, 2000, 0.2),
        inLevel(1, 1, 8000, 0.7),
      ].flat(),
    );
    expect(attribute.checks[0].verdict).toBe('fail');
    expect(checkOf(attribute, 'conditional-parity')).toMatchObject(roughly({ verdict: 'pass', ratio: 1 }));
  });

  test('a factor that separates the groups settles nothing', async () => {
    const attribute = await auditOf([inLevel(0, 0, 8000, 0.2), inLevel(1, 1, 8000, 0.7)].flat());
    expect(checkOf(attribute, 'conditional-parity')).toMatchObject({
      verdict: 'inconclusive',
      difference: null,
      reason: '1 of 1 pairs of groups have nobody alike in level',
    });
  });

  test('errors of calibration at low and at high scores do not cancel', async () => {
    const scoring = (group: number, score: number, rate: number): Row[] => [
      [group, score, 1, 1000 * rate],
      [group, score, 0, 1000 * (1 - rate)],
    ];
    const attribute = await auditOf(
      [scoring(0, 2, 0.25), scoring(0, 8, 0.75), scoring(1, 2, 0.5), scoring(1, 8, 0.5)].flat(),
    );
    expect(checkOf(attribute, 'calibration')).toMatchObject(roughly({ verdict: 'fail', difference: 0.25 }));
  });
});

describe('on any data', () => {
  const someRows = fc
    .array(fc.tuple(fc.nat(2), fc.nat(10), fc.nat(1), fc.nat(6), fc.nat(1)), { minLength: 1, maxLength: 40 })
    .filter((rows) => rows.some((row) => row[3] > 0));
  const holds = (claim: (rows: Row[]) => Promise<void>) =>
    fc.assert(fc.asyncProperty(someRows, claim), { numRuns: 50 });

  async function everything(rows: Row[]) {
    const { decisions, grouping } = inputs(rows);
    const { scores, truth, people } = decisions;
    const classified = {
      classes: ['a', 'b', 'c'],
      predicted: Int32Array.from(scores, (score) => 2.5 * score),
      actual: Int32Array.from(truth),
      people,
    };
    return [
      await auditOf(rows),
      (await auditQuantities({ scores, actual: Float64Array.from(truth), people }, [grouping], OPTIONS))
        .attributes[0],
      (await auditClasses(classified, [grouping], OPTIONS)).attributes[0],
    ];
  }

  test('counts give what the expanded rows give', () =>
    holds(async (rows) => {
      const expanded = rows.flatMap((row) => Array<Row>(row[3]).fill(row.with(3, 1) as Row));
      // Equal gaps may be shown by either pair.
      const figures = async (some: Row[]) =>
        (await everything(some)).map(({ groups, checks }) => ({
          groups,
          checks: checks.map(({ difference, verdict }) => ({ difference, verdict })),
        }));
      expect(await figures(rows)).toEqual(roughly(await figures(expanded)));
      const median = (some: Row[]) =>
        beyondMedian(inputs(some).decisions.scores, inputs(some).decisions.people, false).median;
      const sorted = expanded.map((row) => row[1] / 10).sort((a, b) => a - b);
      expect(median(rows)).toBe((sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2);
    }));

  test('every number is finite, and lies in its interval', () =>
    holds(async (rows) => {
      JSON.stringify(await everything(rows), (key, value) => {
        if (typeof value === 'number') expect(value, key).toSatisfy(Number.isFinite);
        const estimates = [
          value,
          { value: value?.difference, ...value?.differenceInterval },
          { value: value?.ratio, ...value?.ratioInterval },
        ];
        for (const each of estimates.filter((estimate) => estimate?.low !== undefined && 'value' in estimate))
          expect(each, key).toSatisfy(
            ({ low, high, value }: any) => low - 1e-12 <= value && value <= high + 1e-12,
          );
        return value;
      });
    }));

  test('scores are ranked exactly, however close they lie', () => {
    const close = fc.nat(50).map((step) => 1 + step * Number.EPSILON);
    fc.assert(
      fc.property(fc.array(fc.oneof(fc.double(), close)), (values) => {
        const { order, sorted } = rank(Float64Array.from(values), {});
        const expected = values.filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);
        expect(Array.from(sorted, (value) => value + 0)).toEqual(expected.map((value) => value + 0));
        expect(new Set(order).size).toBe(expected.length);
      }),
    );
  });

  test('the slider gives what an audit at that threshold gives', () =>
    holds(async (rows) => {
      const { decisions, grouping } = inputs(rows);
      const ranking = rank(decisions.scores, decisions);
      const sweep = sweepThresholds(decisions, grouping, ranking, thresholdStops(ranking, decisions, 0.45));
      for (const [stop, threshold] of sweep.thresholds.entries()) {
        const again = { ...decisions, scores: undefined, decided: decide(decisions.scores, threshold) };
        const [attribute] = (await auditEveryCriterion(again, [grouping], OPTIONS)).attributes;
        expect(auditAtStop(sweep, stop, OPTIONS, attribute.allowances)).toEqual(attribute);
      }
    }));

  test('the false positive rate follows from base rate, precision and false negative rate', () =>
    holds(async (rows) => {
      for (const { baseRate, ppv, fnr, fpr } of (await auditOf(rows)).groups)
        if (ppv.value && fpr.value !== null)
          expect(impliedFpr(baseRate.value!, ppv.value, fnr.value!)).toBeCloseTo(fpr.value, 9);
    }));
});

describe('impact ratios', () => {
  const rows: Row[] = [...selecting(450, 0.4, 0.6), [2, 9, 1, 19], [3, 9, 1, 31], [4, 1, 0, 50]];
  const { decisions, grouping } = inputs(rows);
  const named = { ...grouping, values: [['a'], ['b'], ['c'], ['(missing)'], ['Prefer not to say']] };

  test('are against the highest known category, with small ones marked', () => {
    expect(impactTable(decisions, named, false)).toMatchObject({
      unknown: 81,
      highest: 2,
      categories: [{ impactRatio: 0.4, small: false }, { impactRatio: 0.6 }, { impactRatio: 1, small: true }],
    });
  });

  test('a category that is left out keeps its count and rate', () => {
    expect(impactTable(decisions, named, true).categories).toMatchObject(
      roughly([{ impactRatio: 2 / 3 }, { impactRatio: 1 }, { impactRatio: null, n: 19, rate: 1 }]),
    );
  });

  test('exactly 2% is not small, and a score at the median is not above it', () => {
    const exact = inputs([
      [0, 9, 1, 98],
      [1, 9, 1, 2],
    ]);
    expect(impactTable(exact.decisions, exact.grouping, true).categories[1].small).toBe(false);
    expect([...beyondMedian(Float64Array.of(1, 2, 2, 3, NaN), undefined, false).decided]).toEqual([
      0, 0, 0, 1, -1,
    ]);
  });
});
