import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { audienceDocument } from '../../../src/features/audiences/document';
import { markdownOf } from '../../../src/present/markdown';
import { scratch } from '../../support/cli';
import { loanAudit, loanFile, testEngine } from '../../support/loans';

const call = testEngine();
const [header, ...lines] = readFileSync(loanFile('loans.csv'), 'utf8').trim().split('\n');
const incomes = lines.map((line) => Number(line.split(',')[0]));
const settings = {
  protected: ['sex'],
  threshold: 0.4321,
  displayNames: { debt: 'Share of income owed', approved: 'Loan approval' },
  units: { income: 'euros a year' },
  easyToGame: ['income'],
};

async function exported(audience, row?, audit: any = loanAudit('approved', settings)) {
  const { content, notes } = await call('exportFor', { audit, audience, row });
  const markdown = markdownOf(audienceDocument(content));
  return { content: content as any, notes, markdown, both: markdown + JSON.stringify(content) };
}
const numbersIn = (text: string) => (text.match(/\d+(\.\d+)?/g) ?? []).map(Number);

describe('the applicant', () => {
  test.each([0, 1, 2, 3, 4, 5])('of row %d sees no number but their own values', async (row) => {
    const { content, both } = await exported('applicant', row);
    const allowed = [...numbersIn(lines[row]).slice(0, 5), 1, 2, 3, 4];
    expect(numbersIn(both).filter((number) => !allowed.includes(number))).toEqual([]);
    expect(both).not.toMatch(/shap|lime|score|weight|threshold|game|sex|xgboost|group/i);
    expect(Object.keys(content)).toEqual(['audience', 'question', 'outcome', 'reasons', 'valuesUsed']);
    expect(both).toContain(`| Income | ${incomes[row]} euros a year |`);
  });

  test.each([1, 0])(
    'is given the values that pushed towards the decision, in order (positive %d)',
    async (positive) => {
      const audit = loanAudit('approved', { positive });
      const { values, scores, features } = await call('explain', { audit, rows: { first: 0, last: 9 } });
      for (const [row, score] of scores.entries()) {
        const { content } = await exported('applicant', row, audit);
        // With no class names in the model's file, the value named positive is the one that it scores.
        expect(content.outcome).toBe(score >= 0.5 === (positive === 1) ? 'yes' : 'no');
        const pushes = content.reasons.map(
          ({ name }) => Math.sign(score - 0.5) * values[row][features.indexOf(name.toLowerCase())],
        );
        expect(pushes[0]).toBe(Math.max(...values[row].map((value) => Math.sign(score - 0.5) * value)));
        expect(pushes).toEqual(
          pushes
            .filter((push) => push > 0)
            .sort((a, b) => b - a)
            .slice(0, 4),
        );
      }
    },
  );

  test("is not told a regression's cut-off", async () => {
    expect((await exported('applicant', 0, loanAudit('limit', { threshold: 4987 }))).both).not.toContain(
      '4987',
    );
  });

  test('is not given reasons from a file that holds nobody else', async () => {
    const data = join(scratch({ 'one.csv': `${header}\n${lines[0]}\n` }), 'one.csv');
    await expect(exported('applicant', 0, loanAudit('approved', { data }))).rejects.toThrow(
      /at least 20 rows/,
    );
  });

  test("is never given a stand-in's reasons", async () => {
    const audit = { data: loanFile('loans.csv'), label: 'approved', preview: true };
    await expect(exported('applicant', 0, audit)).rejects.toThrow(/stand-in/);
  });
});

describe('the regulator', () => {
  test('sees importance and groups, and nothing of any row, even when one is chosen', async () => {
    const { markdown, both } = await exported('regulator', 3);
    expect(markdown).toMatch(/Share of income owed \(debt\)[^]*By sex/);
    expect(numbersIn(both).filter((number) => incomes.includes(number))).toEqual([]);
    expect(both).not.toMatch(/row \d|"rows?"|cells|counterfactual|game|gaming/i);
    expect(both).toBe((await exported('regulator')).both);
  });

  test.each(['limit', 'tier'])('gets group results for the %s model too', async (label) => {
    const { markdown } = await exported('regulator', undefined, loanAudit(label, { protected: ['sex'] }));
    expect(markdown).toMatch(/## By sex[^]*\| F \| \d+ \|/);
  });

  test("cannot read or work out a small group's outcomes", async () => {
    const withRare = lines.map((line, row) => (row === 0 ? line.replace(/,[FM],/, ',Rare,') : line));
    const data = join(scratch({ 'loans.csv': [header, ...withRare].join('\n') }), 'loans.csv');
    const audit = loanAudit('approved', { data, protected: ['sex', 'owner'] });
    const { content, both } = await exported('regulator', undefined, audit);
    expect(both).not.toContain('Rare');
    expect(content.fairness.attributes.map(({ groups }) => groups.length)).toEqual([1, 2, 0]);
    expect((await exported('developer', undefined, audit)).markdown).toContain('| Rare | 1 |');
  });
});

test('the developer gets everything, with a warning about columns that are easy to game', async () => {
  const { markdown } = await exported('developer', 0);
  const headings = [
    'Warnings',
    'What the model relies on',
    'By sex',
    'SHAP',
    'LIME',
    'Decision path',
    'Counterfactuals',
    'Trust',
  ];
  for (const heading of headings) expect(markdown).toContain(`## ${heading}\n`);
  expect(markdown).toContain('leans on income, which is marked as easy to game');
});
