import { expect, test } from 'vitest';
import { auditEveryCriterion } from '../../../src/core/fairness/audit';
import type { Criterion } from '../../../src/core/fairness/criteria';
import { auditHeadline } from '../../../src/features/fairness/document/sentences';
import { fairnessGap } from '../../../src/features/hints/document/fairness-gap';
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
  };
}

const UNEQUAL_BASE_RATES = [7600, 400, 400, 1600, 4750, 250, 1000, 4000];

test('further criteria add nothing beside a failure', async () => {
  expect((await reported(UNEQUAL_BASE_RATES)).findings).toEqual(['warning: fails four-fifths']);
});

test('a chosen criterion leads, and only it warns', async () => {
  expect((await reported(UNEQUAL_BASE_RATES, 'equal-opportunity')).findings).toEqual([
    'note: passes equal opportunity',
    'information: fails four-fifths',
  ]);
  expect((await reported(UNEQUAL_BASE_RATES, 'predictive-parity')).findings).toEqual([
    'warning: fails predictive parity',
    'information: fails four-fifths',
  ]);
});

test('a further failure is not hidden behind checks that pass', async () => {
  const { headline, findings } = await reported([81_000, 9000, 2000, 8000, 81_000, 5000, 2800, 11_200]);
  expect(headline).toMatch(
    /^Every gap that was checked is within tolerance\. Of the other criteria, predictive parity/,
  );
  expect(findings).toEqual(['note: passes four-fifths', 'information: fails predictive parity']);
});
