import { expect, test } from 'vitest';
import { csvOf, evenhand, evenhandJson, scratch } from '../support/cli';

const people = Array.from({ length: 200 }, (_, row) => ({
  sex: row % 2 ? 'F' : 'M',
  visits: row % 7,
  weight: 50 + ((row * 13) % 41),
  outcome: +((row * 5) % 7 > 3),
}));
const PEOPLE = csvOf(people);
const IMPORTS =
  'import pandas as pd\nfrom sklearn.linear_model import LinearRegression, LogisticRegression\n';
const training = (path: string, label = 'outcome') =>
  `${IMPORTS}df = pd.read_csv("${path}")\nLogisticRegression().fit(df[["visits", "weight"]], df["${label}"])\n`;
const fact = ({ basis }: any, name: string) => basis.find((each: any) => each.fact === name);

test('guesses no label for a model that learns one computed from several columns', async () => {
  const script = `${IMPORTS}df = pd.read_csv("people.csv")
df["load"] = df["visits"] * df["weight"]
LinearRegression().fit(df[["visits"]], df["load"])\n`;
  const { status, stderr } = await evenhand(['audit', scratch({ 'people.csv': PEOPLE, 'train.py': script })]);
  expect(status).toBe(2);
  expect(stderr).toMatch(/not seen to learn a column of people\.csv/);
});

test.each([
  ['outcome', 'guessed'],
  ['cluster', 'unknown'],
])("from its file's name, the direction of a label called %s is %s", async (label, standing) => {
  const files = {
    'diabetes.csv': PEOPLE.replace('outcome', label),
    'train.py': training('diabetes.csv', label),
  };
  expect(fact(await evenhandJson(['audit'], scratch(files)), 'favourable').standing).toBe(standing);
});

test('lists a preview once, under the file that holds the fit, and does not say that nothing is saved', async () => {
  const result = await evenhandJson(
    ['audit'],
    scratch({
      'people.csv': PEOPLE,
      'app.py': 'from learn import train\ntrain()\n',
      'learn.py': `${IMPORTS}def train():
  df = pd.read_csv("people.csv")
  return LogisticRegression().fit(df[["visits"]], df["outcome"])\n`,
    }),
  );
  expect(result).toMatchObject({ title: 'Preview of LogisticRegression in learn.py', otherAudits: [] });
  expect(fact(result, 'model').text).toMatch(/no saved model was matched$/);
});

test('matches missing data by its columns, despite a copy and an export of predictions', async () => {
  const folder = scratch({
    'data/people.csv': PEOPLE,
    'app/people.csv': PEOPLE,
    'app/riskiest.csv': csvOf(people.map((person, row) => ({ ...person, prediction: row % 2 }))),
    'train.py': training('/home/me/download (1).csv'),
  });
  expect(fact(await evenhandJson(['audit', 'train.py'], folder), 'rows').text).toMatch(/of people\.csv/);
});

test('says that a preview lacks what the script makes of a date of birth', async () => {
  const born = (row: number) => new Date(Date.UTC(1960, 0, 1 + row * 61)).toISOString().slice(0, 10);
  const folder = scratch({
    'people.csv': csvOf(people.map((person, row) => ({ ...person, dob: born(row) }))),
    'train.py': `${IMPORTS}df = pd.read_csv("people.csv")
df["years"] = (pd.Timestamp.now() - pd.to_datetime(df["dob"])).dt.days
LogisticRegression().fit(df[["visits", "years"]], df["outcome"])\n`,
  });
  const { text } = fact(await evenhandJson(['audit'], folder), 'preparation');
  expect(text).toMatch(/without what your model is given of dob$/);
});

test('does not call nameless columns free of protected ones', async () => {
  const folder = scratch({
    'people.csv': csvOf(people.map(({ visits, weight, outcome }) => ({ visits, weight, outcome }))).replace(
      /.*\n/,
      '',
    ),
    'train.py': `${IMPORTS}df = pd.read_csv("people.csv", header=None)
LogisticRegression().fit(df.iloc[:, :2], df.iloc[:, 2])\n`,
  });
  expect((await evenhandJson(['scan', 'train.py'], folder)).fits).toMatchObject([{ protected: null }]);
});

test('goes back to the raw file where cleaning dropped the protected columns', async () => {
  const folder = scratch({
    'people.csv': PEOPLE,
    'clean.csv': csvOf(people.map(({ visits, weight, outcome }) => ({ visits, weight, outcome }))),
    'tidy.py': `${IMPORTS}pd.read_csv("people.csv").drop(columns="sex").to_csv("clean.csv", index=False)\n`,
    'train.py': training('clean.csv'),
  });
  const result = await evenhandJson(['audit'], folder);
  expect([fact(result, 'rows').text, fact(result, 'protected').text]).toEqual([
    expect.stringMatching(/of people\.csv/),
    'sex',
  ]);
});
