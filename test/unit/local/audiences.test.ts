import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { factorFinder } from '../../../src/core/explain/reasons';
import { UNWATCHED } from '../../../src/core/job';
import { tableOf } from '../../../src/core/table/build';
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
    expect(Object.keys(content).join()).toBe(
      'audience,question,outcome,isFavourable,statement,comparedWith,reasons,valuesUsed',
    );
    expect(both).toContain(`| Income | ${incomes[row]} euros a year |`);
  });

  test.each([1, 0])(
    'is given the values that set them apart from those with the other decision, in order (positive %d)',
    async (positive) => {
      const audit = loanAudit('approved', { positive, adverse: false });
      const { scores, features, cells } = await call('explain', { audit, rows: 'all' });
      for (const isHigh of [true, false]) {
        const others = lines.filter((_, row) => scores[row] >= 0.5 !== isHigh);
        const file = join(scratch({ 'others.csv': [header, ...others].join('\n') }), 'others.csv');
        const { values } = await call('explain', {
          audit,
          rows: { first: 0, last: 9 },
          background: { file },
        });
        for (const row of [...values.keys()].filter((row) => scores[row] >= 0.5 === isHigh)) {
          const { content } = await exported('applicant', row, audit);
          // With no class names in the model's file, the value named positive is the one that it scores.
          expect(content.outcome).toBe(isHigh ? 'in your favour' : 'not in your favour');
          const pushes = values[row].map((value) => (isHigh ? value : -value));
          const least = 0.01 * pushes.reduce((sum, push) => sum + Math.abs(push), 0);
          const expected = [...pushes.keys()]
            .filter((at) => pushes[at] > least)
            .sort((a, b) => pushes[b] - pushes[a]);
          expect(content.reasons.map(({ name }) => name.toLowerCase())).toEqual(
            expected.slice(0, 4).map((at) => features[at]),
          );
          const income = content.reasons.find(({ name }) => name === 'Income');
          if (income)
            expect(income).toMatchObject({
              value: cells[row][0],
              text: isHigh ? 'Income high' : 'Income too low',
            });
        }
      }
    },
  );

  test("gets the user's own wording and codes, and the table holds what the letters do", async () => {
    const withIds = [
      `id,${header}`,
      ...lines.map((line, row) => `${String(row * 7).padStart(6, '0')},${line}`),
    ];
    const folder = scratch({ 'loans.csv': withIds.join('\n') });
    const audit = loanAudit('approved', {
      data: join(folder, 'loans.csv'),
      decisionWording: { unfavourable: 'We cannot offer you this loan.' },
      reasonCodes: [
        { code: 'R1', text: '=Too little to spare', columns: ['income'], when: 'low' },
        { code: 'R1', text: '=Too little to spare', columns: ['debt'], when: 'high' },
      ],
    });
    const out = join(folder, 'reasons.csv');
    const saved = await call('saveReasons', { audit, out });
    const table = readFileSync(out, 'utf8')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(','));
    const { scores } = await call('explain', { audit, rows: 'all' });
    expect(table.map(([row]) => +row)).toEqual([...scores.keys()].filter((row) => scores[row] < 0.5));
    expect(saved).toMatchObject({ declined: table.length, rows: lines.length });
    expect(saved.notes.join()).toContain('These reasons have no code');
    expect(Math.max(...table.map((cells) => cells.filter((cell) => cell === 'R1').length))).toBe(1);
    for (const [row, id, ...cells] of table.slice(0, 8)) {
      const { content, markdown } = await exported('applicant', +row, audit);
      expect(markdown).toContain('We cannot offer you this loan.');
      expect(id).toBe(String(+row * 7).padStart(6, '0'));
      const written = content.reasons.flatMap(({ code = '', text, value }) => [
        code,
        text.replace(/^=/, "'="),
        `${value ?? 'not given'}`,
      ]);
      expect(cells.slice(0, written.length)).toEqual(written);
    }
    await expect(call('saveReasons', { audit, out })).rejects.toThrow('already there');
    await expect(call('saveReasons', { audit: loanAudit('limit'), out, force: true })).rejects.toThrow(
      'needs yes-or-no decisions',
    );
  });

  test('is never told a side that points away from where the model would relent', async () => {
    const others = { rows: tableOf({ hours: Array.from({ length: 101 }, (_, at) => at) }) };
    const sidesBy = async (risk: (hours: number) => number) => {
      const lean = ({ columns: [hours] }: any) => Promise.resolve(hours.values.map(risk));
      const find = factorFinder({ others, isAmount: [true], lean });
      const factors = await find(
        tableOf({ hours: [2, 40, 60, 98, NaN] }),
        [[1], [1], [1], [1], [1]],
        UNWATCHED,
      );
      return factors.map(([{ side }]) => side);
    };

    expect(await sidesBy((hours) => Number(hours > 35))).toEqual([
      'low',
      undefined,
      'high',
      'high',
      'missing',
    ]);
    expect(await sidesBy((hours) => -hours)).toEqual(['low', 'low', undefined, 'high', 'missing']);
  });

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
