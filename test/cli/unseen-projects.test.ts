import { expect, test } from 'vitest';
import { csvOf, evenhand, evenhandJson, scratch } from '../support/cli';
import { hiringFiles } from '../support/hiring';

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

test('learns the label that the script computes, and guesses none where that cannot be replayed', async () => {
  const script = `${IMPORTS}df = pd.read_csv("people.csv")
df["load"] = df["visits"] * df["weight"]
LinearRegression().fit(df[["visits"]], df["load"])\n`;
  const project = (text: string) => scratch({ 'people.csv': PEOPLE, 'train.py': text });
  expect(fact(await evenhandJson(['audit'], project(script)), 'label').text).toBe('load');
  const { status, stderr } = await evenhand([
    'audit',
    project(script.replace('"weight"]', '"weight"].rank()')),
  ]);
  expect(status).toBe(2);
  expect(stderr).toMatch(/not seen to learn a column of people\.csv/);
});

test('previews a class written from scratch, on the rows of a MongoDB collection', async () => {
  const script = `${IMPORTS}import pymongo
class Nearest:
  def fit(self, X, y): self.means = X.groupby(y).mean()
  def predict(self, X): ...
df = pd.DataFrame(list(pymongo.MongoClient()["clinic"]["people"].find()))
Nearest().fit(df[["visits", "weight"]], df["outcome"])\n`;
  const result = await evenhandJson(['audit'], scratch({ 'people.csv': PEOPLE, 'train.py': script }));
  expect([result.context.preview, fact(result, 'label')]).toMatchObject([true, { standing: 'read' }]);
  expect(fact(result, 'preparation').text).toMatch(/^2 columns/);
});

test('previews a label once in a folder, and names the other scripts', async () => {
  const split = `${IMPORTS}from sklearn.model_selection import train_test_split
train, test = train_test_split(pd.read_csv("people.csv"), random_state=0)
LogisticRegression().fit(train[["visits"]], train["outcome"])\n`;
  const cwd = scratch({ 'people.csv': PEOPLE, 'draft.py': training('people.csv'), 'train.py': split });
  const { stdout, stderr } = await evenhand(['audit', '--json'], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ title: expect.stringMatching(/train\.py$/), otherAudits: [] });
  expect(stderr).toMatch(/Not previewed.*draft\.py/);
});

test('where the data cannot be traced, guesses it and the label, and says so', async () => {
  const script = `${IMPORTS}import warehouse
TARGET = "outcome"
warehouse.chart(x="sex", y="weight")
LogisticRegression().fit(*warehouse.fetch(TARGET))\n`;
  const result = await evenhandJson(['audit'], scratch({ 'people.csv': PEOPLE, 'train.py': script }));
  expect(fact(result, 'label')).toMatchObject({ standing: 'guessed', text: 'outcome' });
  expect(result.context.preview).toBe(true);
});

test('previews the model of the outcome, not one that fills gaps', async () => {
  const script = `${IMPORTS}df = pd.read_csv("people.csv")
LinearRegression().fit(df[["visits"]], df["weight"])
LogisticRegression().fit(df[["visits", "weight"]], df["outcome"])
LinearRegression().fit(df[["weight"]], df["visits"])\n`;
  const result = await evenhandJson(['audit'], scratch({ 'people.csv': PEOPLE, 'train.py': script }));
  expect(fact(result, 'label').text).toBe('outcome');
});

test('takes no list of the riskiest people for all saved scores, and no caption for a label', async () => {
  const scored = people.map((person, row) => ({
    ...person,
    visits_label: person.visits > 3 ? 'many' : 'few',
    probability: (row + 0.5) / 200,
  }));
  const files = { 'riskiest.csv': csvOf(scored.slice(120)), 'scored.csv': csvOf(scored) };
  const result = await evenhandJson(['audit'], scratch(files));
  expect([result.rows, fact(result, 'label').text, result.otherAudits]).toEqual([200, 'outcome', []]);
});

test('knows the label after an imputer has had the whole table', async () => {
  const script = `${IMPORTS}from sklearn.impute import KNNImputer
df = pd.read_csv("people.csv").drop(columns="sex")
df = pd.DataFrame(KNNImputer().fit_transform(df), columns=df.columns)
LogisticRegression().fit(df[["visits"]], df["outcome"])\n`;
  const result = await evenhandJson(['audit'], scratch({ 'people.csv': PEOPLE, 'train.py': script }));
  expect(fact(result, 'label')).toMatchObject({ standing: 'read', text: 'outcome' });
});

test('a copy of a model is not audited again', async () => {
  const files = hiringFiles('train.py', 'applicants.csv', 'model.json');
  const result = await evenhandJson(['audit'], scratch({ ...files, 'app/model.json': files['model.json'] }));
  expect(result).toMatchObject({ rows: 2400, otherAudits: [], notRun: [] });
});

test.each([
  ['Y', 'N', 'guessed'],
  ['1', '0', 'unknown'],
])("the direction of a loan's status of %s or %s is %s", async (yes, no, standing) => {
  const loans = people.map(({ outcome, ...person }) => ({ ...person, Loan_Status: outcome ? yes : no }));
  const folder = scratch({ 'people.csv': csvOf(loans), 'train.py': training('people.csv', 'Loan_Status') });
  const result = await evenhandJson(['audit'], folder);
  expect([fact(result, 'favourable').standing, result.context.adverse]).toEqual([standing, false]);
});

test('"or not" in the name of a label negates nothing', async () => {
  const files = {
    'people.csv': PEOPLE.replace('outcome', 'LeaveOrNot'),
    'train.py': training('people.csv', 'LeaveOrNot'),
  };
  expect((await evenhandJson(['audit'], scratch(files))).context.adverse).toBe(true);
});

test('a blend of age and another column is not a protected one', async () => {
  const blended = people.map((person, row) => ({ ...person, visits_age_ratio: row / 7 }));
  const folder = scratch({ 'people.csv': csvOf(blended), 'train.py': training('people.csv') });
  expect(fact(await evenhandJson(['audit'], folder), 'protected').text).toBe('sex');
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

test('does not preview a model that only fills the gaps in a column', async () => {
  const filling = training('people.csv', 'weight').replace('"visits", "weight"', '"visits"');
  const folder = scratch({
    'people.csv': PEOPLE,
    'fill.py': filling.replace('LogisticRegression()', 'LinearRegression()'),
    'train.py': training('people.csv'),
  });
  expect(await evenhandJson(['audit'], folder)).toMatchObject({
    context: { label: 'outcome' },
    otherAudits: [],
  });
});

test("keeps to the script's columns where another file stands in for its own", async () => {
  const script = training('cleaned.csv')
    .replace('df["outcome"]', 'y')
    .replace('LogisticRegression().fit', 'y = df["outcome"]\nLogisticRegression().fit');
  const result = await evenhandJson(['audit'], scratch({ 'people.csv': PEOPLE, 'train.py': script }));
  expect(fact(result, 'preparation').text).toMatch(/^2 columns/);
});

test('follows data onto the GPU', async () => {
  const script = training('people.csv').replace('df[["visits", "weight"]]', 'cp.asarray($&)');
  const folder = scratch({ 'people.csv': PEOPLE, 'train.py': `import cupy as cp\n${script}` });
  expect(fact(await evenhandJson(['audit'], folder), 'preparation').standing).toBe('read');
});

test('gives one line for the files that fail alike', async () => {
  const lost = training('absent.csv');
  const { stderr } = await evenhand(['audit', scratch({ 'a.py': lost, 'b.py': lost, 'c.py': lost })]);
  expect(stderr.match(/absent\.csv.*/g)).toEqual([expect.stringMatching(/The same goes for 2 more\.$/)]);
});

test.each([
  [
    'an example from scikit-learn',
    'from sklearn.datasets import load_iris\nLogisticRegression().fit(*load_iris(return_X_y=True))',
  ],
  [
    'a survival curve',
    'from lifelines import KaplanMeierFitter\ndf = pd.read_csv("people.csv")\nKaplanMeierFitter().fit(df["visits"], df["outcome"])',
  ],
])('does not preview %s as a model of the people', async (_, code) => {
  const { stderr } = await evenhand(['audit', scratch({ 'people.csv': PEOPLE, 'train.py': IMPORTS + code })]);
  expect(stderr).toMatch(/Nothing to audit/);
});

test("keeps the script's label where unseen code may have run before it is made", async () => {
  const script = `${IMPORTS}import extras
df = pd.read_csv("people.csv")
if extras.ready():
  extras.patch(df)
df["visits"] = (df["visits"] > 3).astype(int)
LogisticRegression().fit(df[["weight"]], df["visits"])\n`;
  const result = await evenhandJson(['audit'], scratch({ 'people.csv': PEOPLE, 'train.py': script }));
  expect(result.context).toMatchObject({ label: 'visits', rule: { kind: 'cutoff' } });
});

test("does not audit what a project's tests train", async () => {
  const sample = training('people.csv', 'visits');
  const folder = scratch({
    'people.csv': PEOPLE,
    'test_fit.py': sample,
    'train.py': training('people.csv').replace('"visits", ', ''),
  });
  expect(await evenhandJson(['audit'], folder)).toMatchObject({
    context: { label: 'outcome' },
    otherAudits: [],
  });
});

test('gets past sixty branches on rows that reading cannot decide', async () => {
  const branch = (at: number) => `if os.cpu_count() > ${at}:\n  df = df[df["weight"] > ${at / 10}]\n`;
  const branches = Array.from({ length: 60 }, (_, at) => branch(at)).join('');
  const script = `import os\n${training('people.csv').replace('LogisticRegression().fit', `${branches}$&`)}`;
  const result = await evenhandJson(['audit'], scratch({ 'people.csv': PEOPLE, 'train.py': script }));
  expect(result.context.label).toBe('outcome');
});
