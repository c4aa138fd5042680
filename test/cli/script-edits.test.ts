// Every kind of mitigation edit is run in Python, and then audited.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { csvOf, evenhand, evenhandJson, scratch } from '../support/cli';
import { hiringFiles, hiringRows, hiringText } from '../support/hiring';
import { python, runScripts } from '../support/python';

const START = `import joblib, numpy as np, pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
applicants = pd.read_csv("applicants.csv")
NUMBERS = ["years_experience", "test_score", "interview_score", "golf_club", "referred"]
X, y = applicants[NUMBERS + ["degree"]], applicants["hired"]
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.4, random_state=0)
prepare = ColumnTransformer([("n", StandardScaler(), NUMBERS), ("c", OneHotEncoder(), ["degree"])])
`;
const STEPS = 'Pipeline(steps=[("prepare", prepare), ("the model", LogisticRegression())])';
const SAVE = 'joblib.dump(model, "model.joblib")\n';
const FIT = `${START}model = ${STEPS}\nmodel.fit(X_train, y_train)\n${SAVE}`;
const PREDICT = 'decided = model.predict(X_test)\n';
const SCORES = 'proba = model.predict_proba(X_test)[:, 1]\n';

/** The gap in selection between the genders on the test rows. */
const GAP =
  'float(abs(pd.Series(list(decided)).astype(float).groupby(applicants.gender[X_test.index].to_numpy()).mean().diff().iloc[1]))';

const read = (folder: string) => readFileSync(join(folder, 'train.py'), 'utf8');
const project = (script: string) => scratch({ ...hiringFiles('applicants.csv'), 'train.py': script });
const run = (folders: readonly string[], expression = GAP) =>
  runScripts(folders.map((folder) => [join(folder, 'train.py'), expression]));
const EDIT = 'mitigate train.py --out-script train.py --force --method'.split(' ');
const edit = (folder: string, method: string, columns = 'gender') =>
  evenhandJson([...EDIT, method, '--protected', columns, '--attribute', columns], folder);

async function auditedGap(folder: string, columns = 'gender') {
  const { attributes, basis } = await evenhandJson(['audit', 'train.py', '--protected', columns], folder);
  expect(basis.filter(({ standing }) => standing === 'unknown')).toEqual([]);
  const rates = attributes.at(-1).groups.map(({ selectionRate }) => selectionRate.value);
  return Math.max(...rates) - Math.min(...rates);
}

describe.skipIf(!python)('edited scripts', { timeout: 240_000 }, () => {
  test("the example's own output becomes the promised accuracy", async () => {
    const folder = project(hiringText('train.py'));
    run([folder], '0');
    const { after } = await edit(folder, 'thresholds');
    const printed = /Accuracy: \{(.*):\.3f\}/.exec(read(folder))![1];
    expect(run([folder], `float(${printed})`)[0]).toBeCloseTo(after.accuracy, 9);
    expect(await auditedGap(folder)).toBeCloseTo(after.difference, 9);
    expect(after.difference).toBeLessThan(0.04);
  });

  test('thresholds give the promised gap, in Python and in the next audit, however the script decides', async () => {
    const ways = [
      `${FIT}${PREDICT}`,
      `${FIT}${SCORES}decided = (proba >= 0.5).astype(int)\n`,
      `${FIT}CUT = 0.3\n${SCORES}print(model.score(X_test, y_test))\ndecided = np.where(proba > CUT, 1, 0)\n`,
      `${FIT}out = X_test.assign(p=model.predict_proba(X_test)[:, 1])\ndecided = 0.4 <= out["p"]\n`,
      `${FIT}def decide(fitted, rows):\n    return fitted.predict(rows)\ndecided = decide(model, X_test)\n`,
      `${START}def main():\n    model = ${STEPS}.fit(X_train, y_train)\n    ${SAVE}    return model.predict(X_test)\ndecided = main()\n`,
      `${FIT}decided = joblib.load("model.joblib").predict(X_test)\n`,
    ];
    const cases = [
      ...ways.map((script) => [script, 'thresholds']),
      ...ways.slice(0, 3).map((script) => [script, 'single-threshold']),
    ];
    const folders = cases.map(([script]) => project(script));
    run(folders);
    const promised = [];
    for (const [at, [, method]] of cases.entries())
      promised.push((await edit(folders[at], method)).after.difference);
    for (const [at, gap] of run(folders).entries()) {
      expect(gap, read(folders[at])).toBeCloseTo(promised[at], 9);
      expect(await auditedGap(folders[at]), read(folders[at])).toBeCloseTo(promised[at], 9);
    }
  });

  test('thresholds by bands, numbers and an intersection run, and are seen by the audit', async () => {
    const columns = ['age', 'referred', 'gender,age'];
    const folders = columns.map(() => project(FIT + PREDICT));
    run(folders);
    const promised = [];
    for (const [at, each] of columns.entries())
      promised.push((await edit(folders[at], 'thresholds', each)).after);
    for (const [at, accuracy] of run(folders, 'accuracy_score(y_test, decided)').entries()) {
      expect(accuracy).toBeCloseTo(promised[at].accuracy, 9);
      expect(await auditedGap(folders[at], columns[at])).toBeCloseTo(promised[at].difference, 9);
    }
  });

  test('retraining narrows the gap that Python prints, and the next audit gives that gap', async () => {
    const example = hiringText('train.py') + PREDICT;
    const search = `${START}model = GridSearchCV(make_pipeline(prepare, LogisticRegression()), {"logisticregression__C": [1]}, cv=2)\nmodel.fit(X_train, y_train)\n${SAVE}${PREDICT}`;
    const cases = [
      ...Object.entries({ reweigh: 0.95, undersample: 0.95, 'drop-proxies': 0.5, reductions: 0.3 }).map(
        (each) => [example, ...each],
      ),
      ...Object.entries({ reweigh: 0.95, oversample: 0.95, decorrelate: 0.3, 'grid-search': 0.3 }).map(
        (each) => [FIT + PREDICT, ...each],
      ),
      [search, 'reweigh', 0.95],
    ] as [string, string, number][];
    const folders = cases.map(([script]) => project(script));
    const before = run(folders);
    for (const [at, [, method]] of cases.entries()) await edit(folders[at], method);
    for (const [at, gap] of run(folders).entries()) {
      expect(gap, read(folders[at])).toBeLessThan(cases[at][2] * before[at]);
      expect(await auditedGap(folders[at]), read(folders[at])).toBeCloseTo(gap, 9);
    }
  });

  test('editing again replaces the earlier edit', async () => {
    const script = `${FIT}${SCORES}decided = proba >= 0.5\nprint(model.score(X_test, y_test))\n`;
    const [fresh, folder] = [project(script), project(script)];
    run([fresh, folder]);
    await edit(fresh, 'reweigh');
    for (const method of ['thresholds', 'single-threshold', 'thresholds']) await edit(folder, method);
    expect(read(folder).match(/^def predict_fairly/gm)).toHaveLength(1);
    expect(read(folder)).not.toMatch(/_2\b|FAIR_THRESHOLD\b/);
    for (const method of ['oversample', 'grid-search', 'decorrelate']) {
      await edit(folder, method);
      expect(run([folder])[0]).toBeLessThan(0.2);
    }
    await edit(folder, 'reweigh');
    // The promise and the cut-off follow the model that was last saved.
    const [again, once] = [folder, fresh].map((each) => read(each).replace(/\b0(\.\d+)?\b/g, '0'));
    expect(again).toBe(once);
  });

  test('an edit that would leave the decisions as they are is refused', async () => {
    const cases = [
      ['', /makes no decisions/],
      [
        `${PREDICT}model.predict(pd.read_csv("applicants.csv")[X.columns].tail(2).reset_index())`,
        /cannot be traced/,
      ],
      [`${SCORES}accuracy_score(y_test, proba.round())`, /not a plain comparison/],
      [
        `def show(m):\n    print(m.score(X_test, y_test))\nshow(model)\nshow(${STEPS}.fit(X_test, y_test))`,
        /other models too/,
      ],
    ] as const;
    const trained = project(FIT);
    run([trained], '0');
    for (const [code, why] of cases) {
      const cwd = project(FIT + code);
      copyFileSync(join(trained, 'model.joblib'), join(cwd, 'model.joblib'));
      const { status, stderr } = await evenhand([...EDIT, 'thresholds', '--protected', 'gender'], { cwd });
      expect([status, stderr, read(cwd)]).toEqual([2, expect.stringMatching(why), FIT + code]);
    }
  });
});

test('a small group keeps the common threshold', async () => {
  const folder = scratch(hiringFiles('train.py', 'model.json'));
  let left = 12;
  const rows = hiringRows().map((row) =>
    row.hired === '0' && left-- > 0 ? { ...row, gender: 'Other' } : row,
  );
  writeFileSync(join(folder, 'applicants.csv'), csvOf(rows));
  await evenhandJson('mitigate --protected gender --method thresholds --out t.json'.split(' '), folder);
  const { groups } = JSON.parse(readFileSync(join(folder, 't.json'), 'utf8'));
  expect(groups.find(({ values }) => values[0] === 'Other').thresholds[0].threshold).toBeCloseTo(0.5, 6);
});
