import { expect, test } from 'vitest';
import { csvOf, evenhand, evenhandJson, scratch } from '../support/cli';
import { hiringRows, hiringText } from '../support/hiring';
import { savedModels } from '../support/saved-models';

const SCRIPT = hiringText('train.py');
const rows = hiringRows().slice(0, 500);

/** The example, with its script edited and its model under another name. */
const project = (script: string, model = 'model.json', more: Record<string, string> = {}) =>
  scratch({ 'train.py': script, 'applicants.csv': csvOf(rows), [model]: hiringText('model.json'), ...more });
const audit = (folder: string, ...flags: string[]) => evenhandJson(['audit', 'train.py', ...flags], folder);
const HELD_OUT = { rows: 200, context: { sample: 'held-out', preview: false } };

test.each([
  ['f"model_{1.0}_{0.5:.2f}_{7:03d}.json"', 'model_1.0_0.50_007.json'],
  ['f"model_{pd.Timestamp.now():%Y-%m-%d_%H%M}.json"', 'model_2024-05-01_0930.json'],
])('finds the model saved as %s', async (written, name) => {
  expect(await audit(project(SCRIPT.replace('"model.json"', written), name))).toMatchObject(HELD_OUT);
});

test('--model alone chooses a model that was found, with its script and data', async () => {
  const folder = project(SCRIPT, 'model.json', { 'other.json': hiringText('model.json') });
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

const saved = savedModels('1.5');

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
