import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { csvOf, evenhandJson, scratch } from '../support/cli';
import { hiringFiles, hiringRows, modelWithoutGolf } from '../support/hiring';

const example = hiringFiles('applicants.csv', 'model.json', 'train.py');
const words = (text: string) => text.split(' ');
const roles = '--label hired --protected gender';

test('two models are compared row for row', async () => {
  const cwd = scratch({ ...example, 'fair.json': modelWithoutGolf() });
  const flags = words(`--data applicants.csv ${roles}`);
  const result = await evenhandJson(
    ['compare', '--model', 'fair.json', '--against', 'model.json', ...flags],
    cwd,
  );
  const [before, after] = await Promise.all(
    ['model.json', 'fair.json'].map(
      async (model) => (await evenhandJson(['predict', '--model', model, ...flags], cwd)).scores,
    ),
  );
  const flipped = before.flatMap((score: number, row: number) =>
    score >= 0.5 === after[row] >= 0.5 ? [] : [row],
  );
  expect(result.flippedCount).toBe(flipped.length);
  expect(result.flipped.map(({ row }: any) => row)).toEqual(flipped.slice(0, 200));
  expect(result.attributes[0].gaps[0]).toMatchObject({
    metric: 'selectionRate',
    significant: true,
    change: { high: expect.toSatisfy((high: number) => high < -0.1) },
  });
  expect(result.reliance[0]).toMatchObject({ name: 'golf_club', after: expect.closeTo(0, 9) });
});

test('a changed model is recorded once, as totals only', async () => {
  const cwd = scratch(example);
  await evenhandJson(['history'], cwd);
  expect((await evenhandJson(['history'], cwd)).runs).toHaveLength(1);
  writeFileSync(join(cwd, 'model.json'), modelWithoutGolf());
  const { runs, changes } = await evenhandJson(['history'], cwd);
  expect([runs.length, changes[0].trend]).toEqual([2, 'better']);
  const text = readFileSync(join(cwd, '.evenhand/history.json'), 'utf8');
  expect(JSON.parse(text)).toMatchObject({ version: 1, audits: [{ audit: 'model.json on applicants.csv' }] });
  expect(text).not.toMatch(/Female|Male/);
});

test('drift names the shifted column and the score, without labels in the live data', async () => {
  const rows = hiringRows();
  const live = rows.slice(3000).map((row) => ({
    ...Object.fromEntries(Object.entries(row).filter(([key]) => key !== 'hired')),
    test_score: Number(row.test_score) - 8,
  }));
  const cwd = scratch({
    'model.json': example['model.json'],
    'train.csv': csvOf(rows.slice(0, 3000)),
    'live.csv': csvOf(live),
  });
  const result = await evenhandJson(
    words(`drift --data live.csv --reference train.csv --model model.json ${roles}`),
    cwd,
  );
  expect(result.columns.filter(({ shifted }: any) => shifted).map(({ name }: any) => name)).toEqual([
    'test_score',
  ]);
  expect([result.score.shifted, result.unmatched]).toEqual([true, ['hired']]);
  expect(result.groups[0].shifted.map(({ name }: any) => name)).toContain('test_score');
});

test('a gap that opens in one period is placed there', async () => {
  const rows = hiringRows().map(({ gender, golf_club, test_score }, at) => ({
    gender,
    when: `15/0${1 + (at % 3)}/2024`,
    decision: at % 3 === 2 ? golf_club : Number(Number(test_score) > 60),
  }));
  const result = await evenhandJson(
    words('periods --data d.csv --prediction decision --protected gender --favourable --date when'),
    scratch({ 'd.csv': csvOf(rows) }),
  );
  expect(result.steps).toEqual(['2024-01', '2024-02', '2024-03'].map((name) => ({ name, rows: 2000 })));
  expect(result.attributes[0].checks.map(({ verdict }: any) => verdict)).toEqual(['pass', 'pass', 'fail']);
});

test('a model retrained on its own decisions does not close the gap, and the assumptions are stated', async () => {
  const { attributes, assumptions, accuracy } = await evenhandJson(
    words(`feedback train.py --rounds 3 ${roles}`),
    scratch(example),
  );
  expect(attributes[0].checks.map(({ verdict }: any) => verdict)).toEqual(['fail', 'fail', 'fail', 'fail']);
  expect(Math.min(...accuracy)).toBeGreaterThan(0.7);
  expect(assumptions[0]).toMatch(/simulation/);
});

test('periods follow the chosen criterion, also where a legitimate column is named', async () => {
  const rows = hiringRows().map(({ gender, golf_club, hired }, at) => ({
    gender,
    golf_club,
    hired,
    team: at % 3,
    year: 2023 + (at % 2),
  }));
  const { attributes } = await evenhandJson(
    words(
      'periods --prediction golf_club --label hired --protected gender --date year --criterion equal-opportunity',
    ),
    scratch({
      'd.csv': csvOf(rows),
      'evenhand.json': JSON.stringify({ version: 1, audits: [{ data: 'd.csv', legitimate: 'team' }] }),
    }),
  );
  expect(attributes[0].checks.map(({ criterion }: any) => criterion)).toEqual([
    'equal-opportunity',
    'equal-opportunity',
  ]);
});
