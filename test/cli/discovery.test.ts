import { expect, test } from 'vitest';
import { csvOf, evenhand, evenhandJson, scratch } from '../support/cli';
import { hiringFiles, hiringRows, hiringText } from '../support/hiring';

const { 'applicants.csv': applicants, 'model.json': model } = hiringFiles('applicants.csv', 'model.json');
const script = hiringText('train.py');
const config = (...audits: object[]) => JSON.stringify({ version: 1, audits });
const columnsOf = ({ attributes }: any) => attributes.map(({ columns }: any) => columns.join('×'));

test('a model with no script is paired by feature names, and its roles are guessed', async () => {
  const folder = scratch({
    'out/model.json': model,
    'data/applicants.csv': applicants,
    'data/prices.csv': 'item,price\na,1\n',
    'package.json': '{}',
    'node_modules/x/model.json': model,
    'tools/pyvenv.cfg': '',
    'tools/share/model.json': model,
  });
  const { stdout, stderr } = await evenhand(['audit', folder, '--json']);
  const result = JSON.parse(stdout);
  expect(result).toMatchObject({ title: 'model.json on applicants.csv', rows: 2400, otherAudits: [] });
  expect(result.context).toMatchObject({ label: 'hired', sample: 'held-out' });
  expect(columnsOf(result)).toEqual(['gender', 'age', 'gender×age']);
  expect(stderr).toMatch(
    /Guessed, not yet confirmed: the data file, held-out rows, label and protected columns/,
  );
});

test('a file of saved scores is audited by itself, and a harmful label turns the comparison round', async () => {
  const rows = hiringRows().map(({ gender, golf_club, hired }) => ({
    sex: gender,
    risk_score: golf_club === '1' ? 0.7 : 0.2,
    defaulted: hired,
  }));
  const { context, attributes } = await evenhandJson(['audit', scratch({ 'export.csv': csvOf(rows) })]);
  expect(context).toMatchObject({ label: 'defaulted', adverse: true, sample: 'as-given' });
  const [women, men] = attributes[0].groups.map(({ selectionRate }: any) => 1 - selectionRate.value);
  expect(attributes[0].checks[0].ratio).toBeCloseTo(men / women, 12);
});

test('a script that has saved no model gets a preview, labelled as one', async () => {
  const cwd = scratch({ 'applicants.csv': applicants, 'train.py': script });
  expect((await evenhandJson(['audit', 'train.py'], cwd)).context).toMatchObject({
    preview: true,
    sample: 'held-out',
  });
  const { fits, findings } = await evenhandJson(['scan', 'train.py'], cwd);
  expect(fits).toMatchObject([{ line: 22, label: 'hired', protected: [] }]);
  expect(findings).toContainEqual(
    expect.objectContaining({
      rule: 'proxy',
      line: 11,
      title: expect.stringMatching(/^preview · golf_club/),
    }),
  );
});

test('without a seed the split is unknown, and the result says so', async () => {
  const cwd = scratch({
    'applicants.csv': applicants,
    'model.json': model,
    'train.py': script.replace(', random_state=0', ''),
  });
  expect(await evenhandJson(['audit', 'train.py'], cwd)).toMatchObject({
    rows: 6000,
    context: { sample: 'may-include-training' },
  });
  expect((await evenhand(['scan', 'train.py'], { cwd })).stdout).toMatch(
    /fails four-fifths · may include training rows/,
  );
});

test.each([
  ['keeps them', script, 'may-include-training'],
  ['drops them', script.replace('.csv")', '.csv").dropna()'), 'held-out'],
])('empty rows shift the split of a script that %s', async (_, text, sample) => {
  const data = hiringText('applicants.csv').replace('\n', '\n,,,,,,,,,\n');
  const cwd = scratch({ 'applicants.csv': data, 'train.py': text, 'model.json': model });
  expect((await evenhandJson(['audit', 'train.py'], cwd)).context.sample).toBe(sample);
});

test('a config holds several audits; flags choose among them and override them', async () => {
  const shared = { data: 'applicants.csv', label: 'hired' };
  const cwd = scratch({
    'applicants.csv': applicants,
    'model.json': model,
    'evenhand.json': config(
      { name: 'model', ...shared, model: 'model.json', protected: ['gender'] },
      { name: 'referrals', ...shared, prediction: 'referred', protected: ['age'], bands: { age: [40] } },
    ),
  });
  const all = await evenhandJson(['audit'], cwd);
  expect([all, ...all.otherAudits].map(({ title }) => title)).toEqual(['model', 'referrals']);
  const referrals = await evenhandJson(['audit', '--audit', 'referrals'], cwd);
  expect(referrals.attributes[0].groups.map(({ values }: any) => values)).toEqual([
    ['under 40'],
    ['40 and over'],
  ]);
  const overridden = await evenhandJson(['audit', '--model', 'model.json', '--protected', 'degree'], cwd);
  expect([columnsOf(overridden), overridden.context.label, overridden.otherAudits]).toEqual([
    ['degree'],
    'hired',
    [],
  ]);
});

test('protected columns and labels may sit in a second file', async () => {
  const rows = hiringRows().map((row, id): Record<string, unknown> => ({ id, ...row }));
  const cwd = scratch({
    'model.json': model,
    'all.csv': applicants,
    'features.csv': csvOf(
      rows.map((row) =>
        Object.fromEntries(Object.entries(row).filter(([key]) => key !== 'gender' && key !== 'hired')),
      ),
    ),
    'people.csv': csvOf(rows.toReversed().map(({ id, gender, hired }) => ({ person: id, gender, hired }))),
  });
  const flags = '--model model.json --label hired --protected gender'.split(' ');
  const joined = await evenhandJson(
    ['audit', '--data', 'features.csv', '--join', 'people.csv', '--on', 'id=person', ...flags],
    cwd,
  );
  expect(joined.attributes).toEqual(
    (await evenhandJson(['audit', '--data', 'all.csv', ...flags], cwd)).attributes,
  );
});

test('a GROUP BY with --count gives the same audit as the rows themselves', async () => {
  const rows = hiringRows().map(({ gender, age, referred, hired }) => ({ gender, age, referred, hired }));
  const counts = new Map<string, number>();
  for (const row of rows) counts.set(JSON.stringify(row), (counts.get(JSON.stringify(row)) ?? 0) + 1);
  const cwd = scratch({
    'rows.csv': csvOf(rows),
    'grouped.csv': csvOf([...counts].map(([row, n]) => ({ ...JSON.parse(row), n }))),
  });
  const flags = '--prediction referred --label hired --protected gender,age'.split(' ');
  const grouped = await evenhandJson(['audit', '--data', 'grouped.csv', '--count', 'n', ...flags], cwd);
  const plain = await evenhandJson(['audit', '--data', 'rows.csv', ...flags], cwd);
  expect([grouped.rows, grouped.attributes]).toEqual([6000, plain.attributes]);
});
