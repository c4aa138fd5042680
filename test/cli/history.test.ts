import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { csvOf, evenhand, evenhandJson, scratch } from '../support/cli';
import { hiringFiles, hiringRows, modelWithoutGolf } from '../support/hiring';

const example = hiringFiles('applicants.csv', 'model.json', 'train.py');
const words = (text: string) => text.split(' ');
const without = (row: object, name: string) =>
  Object.fromEntries(Object.entries(row).filter(([key]) => key !== name));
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

test('a comparison leads with the gap that widens, in the words of the outcome, and gives accuracy', async () => {
  const rows = Array.from({ length: 2000 }, (_, at) => {
    const [sex, race, place] = [at % 2 ? 'Male' : 'Female', at % 4 < 2 ? 'Black' : 'White', (at >> 2) % 10];
    const flags = { old: place < (sex === 'Male' ? 6 : 2), new: place < (race === 'Black' ? 5 : 2) };
    return { sex, race, fraud: Number(place < 4), old: +flags.old, new: +flags.new };
  });
  const compare = (more: string) =>
    evenhand(
      words(
        `compare --data d.csv --prediction new --against-prediction old --protected sex,race --adverse${more}`,
      ),
      {
        cwd: scratch({ 'd.csv': csvOf(rows), 'e.csv': csvOf(rows.map((row) => without(row, 'fraud'))) }),
      },
    );
  const [first, second] = (await compare(' --data e.csv')).stdout.split('\n');
  expect(first).toBe(
    'The gap by race in being cleared widens from 0.0 to 30.0 points: Black 60.0% → 50.0%, White 60.0% → 80.0%.',
  );
  expect(second).toContain('The gap by sex in being cleared narrows from 40.0 to 0.0 points');
  expect((await compare(' --label fraud')).stdout).toContain('Accuracy rises from 80.0% to 85.0%.');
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
    ...without(row, 'hired'),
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

test('drift reads from the earlier file to the newer, though the model cannot score that and a group is recoded', async () => {
  const live = hiringRows().map((row) => ({
    ...without(row, 'commute_km'),
    gender: row.gender[0],
    hired: '',
    test_score: Number(row.test_score) - 10,
  }));
  const mean = live.reduce((sum, row) => sum + row.test_score, 0) / live.length;
  const { stdout, stderr } = await evenhand(words('drift train.py --data live.csv'), {
    cwd: scratch({ ...example, 'live.csv': csvOf(live) }),
  });
  expect(stdout).toMatch(
    /^From applicants.csv to live.csv, gender has shifted most: it looks recoded, with "F" and "M" in/,
  );
  expect(stdout).toContain(`test_score: its mean goes from ${(mean + 10).toFixed(1)} to ${mean.toFixed(1)}.`);
  expect(stdout).toContain('Only in applicants.csv, so not compared: commute_km and hired.');
  expect(stdout).toMatch(/gender: Female +3,009 → 0 +only in applicants.csv/);
  expect(stderr).toMatch(/Scores are not compared.*"commute_km"/);
});

test('a timeline leads with what worsens, not what fails most, and a tiny group does not set its figure', async () => {
  const rows = Array.from({ length: 4000 }, (_, at) => {
    const [year, sex, place] = [2023 + (at % 2), (at >> 1) % 2 ? 'Male' : 'Female', (at >> 3) % 10];
    const race = (at >> 2) % 2 ? 'White' : 'Black';
    const places = (sex === 'Male' ? 8 : 4) / (year === 2024 && race === 'Black' ? 2 : 1);
    return { year, sex, race, offer: Number(place < places) };
  });
  const few = [2023, 2024].map((year) => ({ year, sex: 'Male', race: 'Other', offer: 0 }));
  const { stdout } = await evenhand(
    words('periods --data d.csv --prediction offer --protected sex,race --favourable --date year'),
    { cwd: scratch({ 'd.csv': csvOf([...rows, ...few]) }) },
  );
  expect(stdout).toMatch(
    /^race: the demographic parity ratio worsens from 1.00 \(2023\) to 0.50 \(2024\). It fails in 1 of 2/,
  );
  expect(stdout).toContain(
    'For race, groups of under 30 people count in the verdicts but not in the figures.',
  );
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
