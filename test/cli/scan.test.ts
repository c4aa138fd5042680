import { expect, test } from 'vitest';
import { csvOf, evenhandJson, scratch } from '../support/cli';
import { hiringRows } from '../support/hiring';

const data = csvOf(
  hiringRows()
    .slice(0, 2000)
    .map(({ gender, golf_club, test_score, hired }, at) => ({
      gender: at < 5 ? 'Non-binary' : gender,
      title: gender === 'Male' ? 'Mr' : 'Ms',
      golf_club,
      test_score,
      average: at % 7,
      salary_offered: hired === '1' ? 50_000 + at : 0,
      hired,
    })),
);
const start =
  'import pandas as pd\nfrom sklearn.linear_model import LogisticRegression\ndf = pd.read_csv("people.csv")\n';
const fitOn = (features: string) => `${start}LogisticRegression().fit(${features}, df["hired"])\n`;

async function scan(script: string, files: Record<string, string> = {}, name = 'train.py') {
  const { fits, findings } = await evenhandJson(
    ['scan', name],
    scratch({ 'people.csv': data, [name]: script, ...files }),
  );
  return {
    fit: fits[0],
    findings,
    titles: (rule: string) =>
      findings.filter((found: any) => found.rule === rule).map(({ title }: any) => title),
  };
}

test('a protected column is followed into the column derived from it', async () => {
  const { fit, titles } = await scan(
    `${start}df["flag"] = df.gender == "Male"\nLogisticRegression().fit(df[["flag", "average"]], df.hired)\n`,
  );
  expect(fit).toMatchObject({ line: 5, label: 'hired', protected: ['gender'] });
  expect(titles('protected-input')).toEqual(['gender: protected, and reaches the model as flag']);
});

test('the data alone shows leakage, base-rate gaps, thin groups and disguises', async () => {
  const { titles, findings } = await scan(fitOn('pd.get_dummies(df.drop(columns=["hired", "gender"]))'));
  expect(titles('label-leakage')).toEqual([expect.stringMatching(/^salary_offered: gives away the label/)]);
  expect(findings.find(({ rule }: any) => rule === 'fairness-gap').detail).toMatch(
    /The labels favour \d+% of women and \d+% of men\. Too few people in Non-binary \(5\)/,
  );
  expect(titles('proxy-candidate')).toContainEqual(expect.stringMatching(/^title: gender in disguise/));
});

test('what cannot be followed is assumed, never clean, until a person says', async () => {
  const script = fitOn('__import__("secret").prepare(df)');
  const unknown = await scan(script);
  expect(unknown.fit).toMatchObject({ protected: ['gender'], unknown: expect.stringContaining('line 4') });
  expect(unknown.titles('protected-input')).toEqual(['gender: protected, and is assumed to reach the model']);
  expect(unknown.titles('fairness-gap')).toEqual([expect.stringMatching(/women/i)]);
  expect(unknown.titles('unknown-columns')).toEqual([expect.stringMatching(/^Assumed to reach this model/)]);

  const audit = {
    script: 'train.py',
    data: 'people.csv',
    label: 'hired',
    protected: ['gender'],
    features: ['gender', 'test_score'],
  };
  const told = await scan(script, { 'evenhand.json': JSON.stringify({ version: 1, audits: [audit] }) });
  expect(told.fit).toMatchObject({ features: ['gender', 'test_score'], protected: ['gender'] });
  expect(told.titles('unknown-columns')).toEqual([]);
});

test('an accepted finding carries its reason', async () => {
  const accepted = [{ rule: 'protected-input', subject: 'gender', reason: 'Needed for dosing.' }];
  const config = JSON.stringify({
    version: 1,
    audits: [{ script: 'train.py', protected: ['gender'], accepted }],
  });
  const { findings } = await scan(fitOn('pd.get_dummies(df[["gender", "test_score"]])'), {
    'evenhand.json': config,
  });
  expect(findings.filter((found: any) => found.accepted)).toMatchObject([
    { rule: 'protected-input', accepted: 'Needed for dosing.' },
  ]);
});

test('a notebook is followed across its cells, with constants from a sibling file', async () => {
  const cells = [
    start,
    '%matplotlib inline\nfrom columns import USED',
    '\nLogisticRegression().fit(df[USED], df.hired)',
  ];
  const notebook = JSON.stringify({
    nbformat: 4,
    cells: cells.map((source) => ({ cell_type: 'code', source })),
  });
  const { fit } = await scan(notebook, { 'columns.py': 'USED = ["golf_club", "average"]' }, 'train.ipynb');
  expect(fit).toMatchObject({ cell: 3, line: 2, features: ['golf_club', 'average'], protected: [] });
});
