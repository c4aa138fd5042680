import { expect, test } from 'vitest';
import { auditEveryCriterion } from '../../../src/core/fairness/audit';
import type { Criterion } from '../../../src/core/fairness/criteria';
import { auditHeadline } from '../../../src/features/fairness/document/headline';
import { fairnessGap } from '../../../src/features/hints/document/fairness-gap';
import { ratioAgainst } from '../../../src/present/format';
import { groupingOf, OPTIONS } from '../../support/fairness';

/** `cells` is each group's TN, FP, FN and TP. */
async function reported(cells: number[], chosen?: Criterion) {
  const decisions = {
    decided: Int8Array.from(cells, (_, at) => at % 2),
    truth: Int8Array.from(cells, (_, at) => (at >> 1) % 2),
    people: Float64Array.from(cells),
  };
  const grouping = groupingOf(
    'g',
    cells.map((_, at) => at >> 2),
  );
  const audit: any = {
    ...(await auditEveryCriterion(decisions, [grouping], { ...OPTIONS, chosen })),
    ...{
      rows: 1,
      criterion: chosen,
      tolerances: OPTIONS.tolerances,
      basis: [],
      leftOut: { undecided: [] },
      context: { subject: '', adverse: false, dropped: 0, unlabelled: 0, rule: {} },
    },
  };
  const findings = fairnessGap({ fit: {} as any, audit }).sort((a, b) => a.rank - b.rank);
  return {
    headline: auditHeadline(audit),
    findings: findings.map(({ severity, title }) => `${severity}: ${title.split(' · ')[1]}`),
    detail: findings[0].detail,
  };
}

const UNEQUAL_BASE_RATES = [7600, 400, 400, 1600, 4750, 250, 1000, 4000];

test('further criteria add nothing beside a failure', async () => {
  expect((await reported(UNEQUAL_BASE_RATES)).findings).toEqual(['warning: fails four-fifths']);
});

test('a chosen criterion speaks for the attribute, and the others are its detail', async () => {
  const passing = await reported(UNEQUAL_BASE_RATES, 'equal-opportunity');
  expect(passing.findings).toEqual(['note: passes equal opportunity']);
  expect(passing.detail).toMatch(/There is a gap in demographic parity, .* to which the model is not held/);
  expect((await reported(UNEQUAL_BASE_RATES, 'predictive-parity')).findings).toEqual([
    'warning: fails predictive parity',
  ]);
});

test('a further failure is in the detail, and does not contradict the headline', async () => {
  const { headline, findings, detail } = await reported([
    81_000, 9000, 2000, 8000, 81_000, 5000, 2800, 11_200,
  ]);
  expect(headline).toBe('The gaps by g are within tolerance.');
  expect(findings).toEqual(['note: passes four-fifths']);
  expect(detail).toMatch(/There is a gap in predictive parity/);
});

test.each([
  [0.3287, 0.8, '0.33'],
  [0.7999, 0.8, '0.79'],
  [0.8, 0.8, '0.80'],
  [0.8999, 0.8, '0.90'],
  [0.8999, 0.9, '0.89'],
  [0.8049, 0.802, '0.81'],
])('a ratio of %f against a limit of %f reads %s', (value, limit, text) => {
  expect(ratioAgainst(limit)(value)).toBe(text);
});
