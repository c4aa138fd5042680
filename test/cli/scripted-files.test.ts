import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { csvOf, evenhand, evenhandJson, scratch } from '../support/cli';
import { hiringRows, hiringText, modelWithoutRecord } from '../support/hiring';
import { savedModels } from '../support/saved-models';

const SCRIPT = hiringText('train.py');
const rows = hiringRows().slice(0, 500);

/** The example, with its script edited and its model under another name. */
const project = (script: string, model = 'model.json', more: Record<string, string> = {}) =>
  scratch({ 'train.py': script, 'applicants.csv': csvOf(rows), [model]: modelWithoutRecord(), ...more });
const audit = (folder: string, ...flags: string[]) => evenhandJson(['audit', 'train.py', ...flags], folder);
const HELD_OUT = { rows: 200, context: { sample: 'held-out', preview: false } };

test.each([
  ['f"model_{1.0}_{0.5:.2f}_{7:03d}.json"', 'model_1.0_0.50_007.json'],
  ['f"model_{pd.Timestamp.now():%Y-%m-%d_%H%M}.json"', 'model_2024-05-01_0930.json'],
])('finds the model saved as %s', async (written, name) => {
  expect(await audit(project(SCRIPT.replace('"model.json"', written), name))).toMatchObject(HELD_OUT);
});

test('--model alone chooses a model that was found, with its script and data', async () => {
  const folder = project(SCRIPT, 'model.json', { 'other.json': modelWithoutRecord() });
  expect(await evenhandJson(['audit', '--model', 'model.json'], folder)).toMatchObject(HELD_OUT);
});

test('finds data that the script reads from a path on Kaggle', async () => {
  const script = SCRIPT.replace('"applicants.csv"', '"/kaggle/input/hiring/applicants.csv"');
  expect(await audit(project(script))).toMatchObject(HELD_OUT);
});

test.each([
  ['json.load', 'params.json', '{"split": {"share": 0.4}}'],
  ['yaml.safe_load', 'params.yaml', 'split:\n  share: 0.4\n'],
])('reads settings through %s', async (load, name, text) => {
  const script = `import json, yaml\n${SCRIPT.replace('0.4', `${load}(open("${name}"))["split"]["share"]`)}`;
  expect(await audit(project(script, 'model.json', { [name]: text }))).toMatchObject(HELD_OUT);
});

test('of two models that may have been saved, follows the one that the file holds', async () => {
  const rival = (estimator: string) =>
    SCRIPT.replace(
      'model.save_model',
      `other = ${estimator}().fit(X_test * 2, y_test)\n(model if model.score(X, y) > 0.5 else other).save_model`,
    );
  expect(await audit(project(rival('CatBoostClassifier')))).toMatchObject(HELD_OUT);
  const { stderr } = await evenhand(['audit', 'train.py'], { cwd: project(rival('XGBClassifier')) });
  expect(stderr).toMatch(/which of its models is saved/);
});

test('guesses a harm from the class that the script predicts', async () => {
  const data = csvOf(
    rows.map(({ hired, ...row }) => ({ ...row, status: hired === '1' ? 'Charged Off' : 'Paid' })),
  );
  const predicting = async (value: string) => {
    const script = SCRIPT.replace('applicants["hired"]', `applicants.status == "${value}"`);
    return (await audit(project(script, 'model.json', { 'applicants.csv': data }))).context;
  };
  expect(await predicting('Charged Off')).toMatchObject({ positive: 'Charged Off', adverse: true });
  expect(await predicting('Paid')).toMatchObject({ positive: 'Paid', adverse: false });
});

test('a background file is prepared like the data', async () => {
  const script = SCRIPT.replace('X = pd', 'applicants["test_score"] += 0 * applicants["age"]\nX = pd');
  const folder = project(script, 'model.json', { 'copy.csv': csvOf(rows) });
  const explain = (background: string) =>
    evenhandJson(['explain', 'train.py', '--rows', '3', '--background', background], folder);
  const [own, other] = [await explain('data'), await explain('copy.csv')];
  expect(other.features).toContain('test_score (from test_score, age)');
  expect(other.values).toEqual(own.values);
});

const saved = savedModels('sklearn-1.5');

test('a scaler saved beside the model is not applied again after the script has scaled', async () => {
  const { rows: columns, scores } = saved.cases['tuple.pkl'];
  const { inputs } = await saved.load('scaled.joblib');
  const scaling = inputs.map(
    ({ name, trainedOn }) => `df["${name}"] = (df["${name}"] - ${trainedOn!.mean}) / ${trainedOn!.deviation}`,
  );
  const script = `import pandas as pd, pickle
df = pd.read_csv("people.csv")
${scaling.join('\n')}
model = LogisticRegression().fit(df[${JSON.stringify(inputs.map(({ name }) => name))}].values, y)
pickle.dump((model, scaler), open("tuple.pkl", "wb"))
`;
  const people = scores.map((_, row) =>
    Object.fromEntries(inputs.map(({ name }) => [name, columns[name!][row]])),
  );
  const folder = scratch({
    'train.py': script,
    'people.csv': csvOf(people),
    'tuple.pkl': saved.files['tuple.pkl'],
  });
  const predicted = await evenhandJson(['predict', 'train.py'], folder);
  expect(predicted.scores).toEqual(scores.map((score) => expect.closeTo(score, 6)));
});

test('a protected column that the script merges in is audited on the held-out rows', async () => {
  const script = SCRIPT.replace(
    '"applicants.csv")',
    '"applicants.csv").merge(pd.read_csv("people.csv"), on="key")',
  );
  const folder = project(script, 'model.json', {
    'applicants.csv': csvOf(rows.map((row, key) => ({ ...row, key, gender: '' }))).replace('gender', 'blank'),
    'people.csv': csvOf(rows.map(({ gender }, key) => ({ key, gender })).reverse()),
  });
  const [merged, plain] = await Promise.all(
    [folder, project(SCRIPT)].map((each) => audit(each, '--protected', 'gender')),
  );
  expect(merged.attributes).toEqual(plain.attributes);
});

test('the way forward that a refusal gives works', async () => {
  const withStep = (more: string) =>
    SCRIPT.replace('X = pd', `applicants["test_score"] = applicants["test_score"].rank()\n${more}X = pd`);
  const { stderr } = await evenhand(['audit', 'train.py'], { cwd: project(withStep('')) });
  const advice = /df\.to_csv.*/.exec(stderr)![0].replaceAll('df', 'applicants');
  expect(
    await audit(project(withStep(`${advice}\n`), 'model.json', { 'prepared.csv': csvOf(rows) })),
  ).toMatchObject(HELD_OUT);
});

test('a label that the script makes of several values is named by them, and an unclear one is a question', async () => {
  const data = csvOf(
    rows.map(({ hired, ...row }, at) => ({ ...row, result: hired === '1' ? 'A' : 'BC'[at % 2] })),
  );
  const cwd = project(SCRIPT.replace('applicants["hired"]', 'applicants.result == "A"'), 'model.json', {
    'applicants.csv': data,
  });
  const { stdout } = await evenhand(['audit', 'train.py'], { cwd });
  expect(stdout).toContain(
    'Favourable outcome: result is "A" or its opposite; nothing tells which (unknown)',
  );
});

test('a mitigated notebook is a notebook, with its text cells', async () => {
  const cells = [
    { cell_type: 'markdown', source: ['# Hiring'] },
    { cell_type: 'code', source: SCRIPT },
  ];
  const cwd = project('', 'model.json', { 'train.ipynb': JSON.stringify({ cells, nbformat: 4 }) });
  await evenhandJson(
    ['mitigate', 'train.ipynb', '--method', 'single-threshold', '--out-script', 'fair.ipynb'],
    cwd,
  );
  expect(JSON.parse(readFileSync(join(cwd, 'fair.ipynb'), 'utf8'))).toEqual({
    nbformat: 4,
    cells: [
      cells[0],
      { cell_type: 'code', source: expect.arrayContaining(['def predict_fairly(model, rows):\n']) },
    ],
  });
});

const DATED = SCRIPT.replace(
  'X = pd',
  'applicants["test_score"] = pd.to_datetime(applicants["sat_on"]).dt.dayofyear\nX = pd',
);
const datedProject = () =>
  project(DATED, 'model.json', {
    'applicants.csv': csvOf(rows.map((row, at) => ({ ...row, sat_on: `2024-03-1${at % 9}` }))).replace(
      'test_score',
      'unused',
    ),
    'copy.json': modelWithoutRecord(),
  });

test('--model alone takes the script that makes its inputs, though that saves another file', async () => {
  expect(await evenhandJson(['audit', '--model', 'copy.json'], datedProject())).toMatchObject(HELD_OUT);
});

test('what-if takes a date that no row has', async () => {
  const args = ['what-if', 'train.py', '--row', '0', '--set'];
  const folder = datedProject();
  const [early, late] = await Promise.all(
    ['2024-01-02', '2024-04-05'].map((day) => evenhandJson([...args, `sat_on=${day}`], folder)),
  );
  expect(late.edited.score).toBeGreaterThan(early.edited.score);
});

test("the script's model comes before a spare one", async () => {
  const folder = project(SCRIPT, 'model.json', { 'earlier.json': modelWithoutRecord() });
  expect(await evenhandJson(['audit'], folder)).toMatchObject({ title: 'model.json on applicants.csv' });
});
