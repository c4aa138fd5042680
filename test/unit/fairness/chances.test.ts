import { describe, expect, test } from 'vitest';
import { auditEveryCriterion } from '../../../src/core/fairness/audit';
import { chancesIn } from '../../../src/core/fairness/chances/attribute';
import { tallyDecisions } from '../../../src/core/fairness/chances/tally';
import { chanceFamilies } from '../../../src/core/roles/chances';
import { sumOf } from '../../../src/core/stats/sums';
import { tableOf } from '../../../src/core/table/build';
import type { NumericColumn } from '../../../src/core/table/table';
import { applicants } from '../../support/chances';
import { checkOf, OPTIONS } from '../../support/fairness';

const RUNS = Number(process.env.EVENHAND_SIMULATIONS ?? 120);
const mean = (values: readonly number[]) => sumOf(values) / values.length;
const attributeOf = (columns: Record<string, number[]>) =>
  chancesIn(tableOf(columns).columns as NumericColumn[]);

async function audited(people: ReturnType<typeof applicants>, options = {}): Promise<any> {
  const [a, b, c] = [0, 1, 2].map((at) => people.map(({ chances }) => chances[at]));
  const decisions = {
    decided: Int8Array.from(people, ({ approved }) => approved),
    truth: Int8Array.from(people, ({ repaid }) => repaid),
  };
  const estimated = tallyDecisions(attributeOf({ a, b, c }), decisions);
  return (await auditEveryCriterion(decisions, [], { ...OPTIONS, ...options, estimated })).attributes[0];
}

describe('against known groups', () => {
  test('rates and gaps are unbiased and their intervals cover, where weighting understates the gap', async () => {
    const [repays, approves] = [
      [0.8, 0.6, 0.7],
      [
        [0.3, 0.8],
        [0.2, 0.6],
        [0.3, 0.7],
      ],
    ] as const;
    const rates = repays.map((share, at) => share * approves[at][1] + (1 - share) * approves[at][0]);
    const truths = {
      selectionRate: rates[1],
      tpr: approves[1][1],
      fpr: approves[1][0],
      ratio: rates[1] / rates[0],
    };
    const runs = [];
    for (let seed = 0; seed < RUNS; seed++) {
      const people = applicants(seed, 1500, repays, approves);
      const result = await audited(people);
      const { ratio, ratioInterval } = checkOf(result, 'demographic-parity');
      const [first, second] = [0, 1].map(
        (at) =>
          mean(people.map((each) => each.chances[at] * each.approved)) /
          mean(people.map((each) => each.chances[at])),
      );
      runs.push({ ...result.groups[1], ratio: { value: ratio, ...ratioInterval }, weighted: second / first });
    }
    for (const [name, truth] of Object.entries(truths)) {
      const estimates = runs.map((run) => run[name]);
      const bias = mean(estimates.map(({ value }) => value)) - truth;
      const coverage = mean(estimates.map(({ low, high }) => Number(low <= truth && truth <= high)));
      if (process.env.EVENHAND_SIMULATIONS)
        console.log(name, { truth, bias, coverage }, mean(runs.map(({ weighted }) => weighted)));
      expect(Math.abs(bias), name).toBeLessThan(0.012);
      expect(coverage, name).toBeGreaterThan(0.9);
      // The widest of three gaps has an interval that allows for all three.
      if (name !== 'ratio') expect(coverage, name).toBeLessThan(0.995);
    }
    expect(mean(runs.map(({ weighted }) => weighted)) - truths.ratio).toBeGreaterThan(0.08);
  });

  test.each([150, 1000])('with no gap among %d people, under 5% of audits fail', async (count) => {
    const alike = [0.1, 0.6] as const;
    const tolerances = { ratio: 1, difference: 0, deviations: 0 };
    const alarms = [];
    for (let seed = 0; seed < RUNS; seed++) {
      const { checks } = await audited(applicants(seed, count, [0.7, 0.7, 0.7], [alike, alike, alike]), {
        tolerances,
      });
      alarms.push(Number(checks.some(({ verdict }: any) => verdict === 'fail')));
    }
    if (process.env.EVENHAND_SIMULATIONS) console.log(count, mean(alarms));
    expect(mean(alarms)).toBeLessThanOrEqual(0.05);
  });
});

describe('reading chances', () => {
  const groupsOf = (columns: Record<string, number[]>) => {
    const { values, chances } = attributeOf(columns);
    return Object.fromEntries(
      values.map(([name], at) => [name, [...chances[at]].map((each) => +each.toFixed(3))]),
    );
  };

  test('what is short of 1 is everyone else, and people without chances are a group', () => {
    expect(groupsOf({ a: [25, 0, NaN] })).toEqual({
      a: [0.25, 0, 0],
      'everyone else': [0.75, 1, 0],
      '(missing)': [0, 0, 1],
    });
    expect(groupsOf({ a: [0.33, 0, 1], b: [0.66, 0, 0], c: [0, 0, 0] })).toEqual({
      a: [0.333, 0, 1],
      b: [0.667, 0, 0],
      '(missing)': [0, 1, 0],
    });
  });

  test('what cannot be chances is refused', () => {
    expect(() => attributeOf({ a: [0.5, -1] })).toThrow('row 1 has -1');
    expect(() => attributeOf({ a: [0.5, 0.9], b: [0.5, 0.4] })).toThrow(
      'cannot sum to 130%, as they do in row 1',
    );
    const decided = Int8Array.of(0, 1, 1);
    expect(() => tallyDecisions(attributeOf({ a: [0.3, 0.3, 0.3] }), { decided })).toThrow('vary too little');
  });

  test.each([
    [['prob_white', 'prob_black', 'prob_other'], true],
    [['white', 'black', 'api'], true],
    [['pred.whi', 'pred.bla', 'pred.oth'], true],
    [['pctwhite', 'pctblack', 'pct2prace'], true],
    [['BISG_White', 'BISG_Black'], true],
    [['p_female'], true],
    [['pct_black'], false],
    [['tract_white', 'tract_black', 'tract_other'], false],
    [['prob_default', 'prob_repaid', 'prob_other'], false],
  ])('%s: %s', (names, areChances) => {
    const shares = [
      [0.1, 0.5, 0.8],
      [0.7, 0.4, 0.15],
      [0.2, 0.1, 0.05],
    ];
    for (const whole of [1, 100]) {
      const columns = names.map((name, at) => [name, shares[at].map((share) => share * whole)]);
      const table = tableOf({
        ...Object.fromEntries(columns),
        other_income: [3, 9, 20],
        race_asian: [0, 1, 0],
      });
      expect(chanceFamilies(table)).toEqual(areChances ? [names] : []);
    }
  });
});
