import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Change, Remedy } from '../../../src/core/mitigate/methods';
import { mitigatedCells } from '../../../src/script/mitigation/edit';
import { csvOf, scratch } from '../../support/cli';
import { python, runScripts } from '../../support/python';
import { ENVIRONMENT } from '../script/support';

const START = `import pandas as pd
from sklearn.all import *
people = pd.read_csv("d.csv")
`;
const FIT = 'clf = SVC()\nclf.fit(A, b)\n';
const PICK = 'A = people[["age", "pay"]]\nb = people["y"]\n';

const edit = (cells: string | string[], made: Change | Remedy = { kind: 'reweigh' }) =>
  mitigatedCells([cells].flat(), ENVIRONMENT, 0, {
    remedy: made.kind.startsWith('threshold')
      ? (made as Remedy)
      : { kind: 'retrain', changes: [made as Change] },
    columns: [{ name: 'sex', kind: 'text', values: ['F', 'M'] }],
    isPositiveLast: true,
    hasProbabilities: true,
    seed: 0,
  })
    .join('<cell>')
    .replace(/^ *# (end)?region.*\r?\n/gm, '');

test("uses the script's names, and takes none of them", () => {
  const text = edit(`${START}fair_weights = np = 1\n${PICK}${FIT}`);
  expect(text).toContain('import numpy as np_2\n');
  expect(text).toContain('row_groups = people["sex"]');
  expect(text).toContain('clf.fit(A, b, sample_weight=fair_weights_2.to_numpy())');
});

test('notes the groups before the script recodes or drops them', () => {
  const text = edit(`${START}people["sex"] = people["sex"].map({"F": 0, "M": 1})\n${PICK}${FIT}`);
  expect(text.indexOf('row_groups =')).toBeLessThan(text.indexOf('.map({'));
});

test.each(['people = people.dropna().reset_index(drop=True)', 'people.reset_index(drop=True, inplace=True)'])(
  'notes them after the rows are renumbered: %s',
  (line) => {
    const text = edit(`${START}${line}\n${PICK}${FIT}`);
    expect(text.indexOf('row_groups =')).toBeGreaterThan(text.indexOf('reset_index'));
  },
);

test('keeps indentation, line ends, brackets and cells', () => {
  const body = `${START.split('\n')[2]}\n${PICK}clf = SVC()\nclf.fit(\n    A,\n    (b),\n)`.replace(
    /^/gm,
    '    ',
  );
  const text = edit([
    'import pandas as pd\nfrom sklearn.all import *',
    `def main():\n${body}\n`.replaceAll('\n', '\r\n'),
  ]);
  expect(text.split('<cell>')[1]).not.toMatch(/[^\r]\n|\n\S/);
  expect(text).toContain('(b), sample_weight=fair_weights.to_numpy(),');
});

test.each([
  ['A = people[["age"]].values\nb = people["y"].values\n' + FIT, /cannot be traced/],
  [
    'rest = people.drop(columns="sex").dropna().reset_index(drop=True)\nA = rest[["age"]]\nb = rest["y"]\n' +
      FIT,
    /cannot be traced/,
  ],
  [`${PICK}SVC().fit(A, b, sample_weight=people.pay)`, /already be given sample weights/],
  [`${PICK}for clf in [SVC(), KNeighborsClassifier()]:\n    clf.fit(A, b)`, /no safe edit/],
  [`${PICK}KNeighborsClassifier().fit(A, b)`, /takes no sample weights/],
  [`${PICK}import xgboost\nxgboost.train({}, xgboost.DMatrix(A, b))`, /model\.fit\(X, y\)/],
  [`${PICK}clf = SVC(); clf.fit(A, b)`, /line of its own/],
])('refuses what it cannot make right: %s', (code, message) => {
  expect(() => edit(START + code)).toThrow(message);
});

test.each([
  ['A.sample(frac=1), b', 'sample'],
  ['A[np.random.rand(len(A)) < 0.5], b', 'rand'],
  ['mixed(A), b', 'sample'],
  ['people[["age", "pay"]], people.pop("y")', 'pop'],
])('does not write a second time what would give other rows: fit(%s)', (args, call) => {
  const helper = 'import numpy as np\ndef mixed(rows):\n    return rows.sample(frac=1)\n';
  expect(() => edit(`${START}${helper}${PICK}SVC().fit(${args})\n`)).toThrow(
    `${call}() would give something else`,
  );
});

test('writes a seeded draw a second time, and an earlier draw is no hindrance', () => {
  const draw = '.sample(frac=1, random_state=0)';
  expect(edit(`${START}people = people.sample(frac=1)\n${PICK}SVC().fit(A${draw}, b${draw})\n`)).toContain(
    `row_groups.loc[A${draw}.index]`,
  );
});

test.skipIf(!python)(
  'an edited script stops where rows share an index label, and runs where they do not',
  () => {
    const people = Array.from({ length: 40 }, (_, id) => ({
      id,
      family: id >> 1,
      sex: 'FM'[id % 2],
      age: 20 + id,
      pay: id % 7,
      y: Number(id % 3 === 0),
    }));
    const scripts = ['family', 'id'].map((index) => {
      const start = START.replace('sklearn.all import *', 'sklearn.svm import SVC').replace(
        '"d.csv"',
        `"d.csv", index_col="${index}"`,
      );
      const text = edit(start + PICK + FIT, {
        kind: 'costs',
        models: [{ gains: [-1, 1, -1, 2], weight: 1 }],
      });
      return [
        join(scratch({ 'd.csv': csvOf(people), 'train.py': text }), 'train.py'),
        'len(fair_gains)',
      ] as const;
    });
    expect(runScripts(scripts)).toEqual([expect.stringContaining('some rows share a label'), 40]);
  },
  60_000,
);

const FUNCTIONS = `import pandas as pd
from sklearn.all import *
def load(path):
    table = pd.read_csv(path)
    return table[table.age > 17]
def features(rows):
    X = pd.get_dummies(rows.drop(columns="y"))
    return X, rows["y"]
`;

test("follows rows through the script's own functions", () => {
  expect(edit(`${FUNCTIONS}people = load("d.csv")\nA, b = features(people)\n${FIT}`)).toContain(
    'people = load("d.csv")\nrow_groups = people["sex"]',
  );
  expect(edit(`${FUNCTIONS}A, b = features(load("d.csv"))\n${FIT}`)).toMatch(
    /read_csv\(path\)\n {4}global row_groups.*\n {4}row_groups = table\["sex"\]/,
  );
  expect(
    edit(`${START}def train(A, b):\n    SVC().fit(A, b)\ntrain(people[["age"]], b=people.y)\n`),
  ).toContain('("d.csv")\nrow_groups = people["sex"]');
});

test.each([
  ['loads two files', `${FUNCTIONS}A, b = features(load("d.csv"))\nother = load("old.csv")\n${FIT}`],
  [
    'renumbers the rows',
    `${FUNCTIONS.replace('17]', '17].reset_index(drop=True)')}A, b = features(load("d.csv"))\n${FIT}`,
  ],
])('takes no groups from a function that %s', (_, code) => {
  expect(() => edit(code)).toThrow(/cannot be traced/);
});

const REST = 'rest = people.drop(columns="sex").dropna()\n';
const FIT_REST = `A = rest[["age"]]\nb = rest["y"]\n${FIT}`;

test.each([
  'rest.index = range(len(rest))',
  'rest = rest.sort_values("age", ignore_index=True)',
  'rest.dropna(ignore_index=True, inplace=True)',
  'rest = rest.set_index("city")',
  'rest = rest.rename(index=lambda label: label + 1)',
  'rest = rest.merge(pd.read_csv("old.csv"), on="city")',
  'rest = pd.concat([rest, rest], ignore_index=True)',
  'rest = pd.DataFrame(rest.values, columns=rest.columns)',
  'rest = pd.concat([rest[["age"]], rest[["y"]].reset_index(drop=True)], axis=1)',
  'rest, _ = SMOTE().fit_resample(rest, rest["y"])',
  'import tidy\ntidy.clean(rest)',
  'same = rest\nsame.reset_index(drop=True, inplace=True)',
  'def tidy(table):\n    table.reset_index(drop=True, inplace=True)\ntidy(rest)',
  'if len(rest) > 9:\n    rest = rest.reset_index(drop=True)',
  'RESET = False\nif RESET:\n    rest = rest.reset_index(drop=True)',
  'RESET = False\nrest = rest.reset_index(drop=True) if RESET else rest',
  'def tidy(table, reset=False):\n    if not reset:\n        return table\n    return table.reset_index(drop=True)\nrest = tidy(rest)',
])('takes no groups from before the labels may have changed: %s', (code) => {
  expect(() => edit(`${START}${REST}${code}\n${FIT_REST}`)).toThrow(/cannot be traced/);
});

test.each([
  'rest = rest.sort_values("age").rename(columns={"pay": "wage"})',
  'rest = pd.concat([rest[["age", "y"]], pd.get_dummies(rest["city"])], axis=1)',
  'rest = pd.concat([rest[rest.y == 1], rest[rest.y == 0].sample(9)])',
  'QUICK = False\nif QUICK:\n    rest = rest.head(9)',
])('takes the groups from the file while the labels are kept: %s', (code) => {
  expect(edit(`${START}${REST}${code}\n${FIT_REST}`)).toContain('("d.csv")\nrow_groups = people["sex"]');
});

test('notes the groups after a branch that renumbers the rows, and not within it', () => {
  const text = edit(`${START}if True:\n    people = people.dropna().reset_index(drop=True)\n${PICK}${FIT}`);
  expect(text).toContain('reset_index(drop=True)\nrow_groups = people["sex"]');
});

test('takes no groups by a variable that holds other rows than were scored', () => {
  const decide = (code: string) =>
    edit(`${START}${PICK}${FIT}p = clf.predict_proba(A)[:, 1]\n${code}approved = p > 0.3\n`, {
      kind: 'thresholds',
      groups: [[{ threshold: 0.4, weight: 1 }], [{ threshold: 0.6, weight: 1 }]],
    });
  expect(decide('')).toContain('p > fair_cutoffs(row_groups.loc[A.index])');
  expect(() => decide('A.sort_values("age", inplace=True)\n')).toThrow(/cannot be traced/);
});
