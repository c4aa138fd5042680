import { expect, it } from 'vitest';
import { replay } from '../../../src/core/prepare/replay';
import { tableOf } from '../../../src/core/table/build';
import { analyze } from '../script/support';

const ages = Array.from({ length: 8 }, (_, row) => 20 + 10 * row);
const people = (age: number[]) => tableOf({ age, y: age.map((_, row) => row % 2) });
const recipeOf = (code: string) => analyze(`X = df[["age"]]\n${code}`).fits.at(-1)!.recipe!;
const heldOut = (code: string) => {
  const replayed = replay(recipeOf(code), people(ages));
  return replayed.heldOutUnknown ?? [...replayed.heldOut!];
};

// Rows 0 to 3, 4 and 5, and 6 and 7.
const THREE_PARTS = `a, rest = train_test_split(X, test_size=0.5, shuffle=False)
b, c = train_test_split(rest, test_size=0.5, shuffle=False)
`;

it.each([
  ['calibration', 'model.fit(a, y)\nCalibratedClassifierCV(FrozenEstimator(model)).fit(b, y)'],
  ['prefit calibration', 'model.fit(a, y)\nCalibratedClassifierCV(model, cv="prefit").fit(b, y)'],
  ['partial_fit', 'model.partial_fit(a, y)\nmodel.partial_fit(b, y)'],
  ['continued boosting', 'model.fit(a, y)\nXGBClassifier().fit(b, y, xgb_model=model)'],
  ['stacked parts', 'model.fit(pd.concat([a, b]), y)'],
])('holds out only what %s never saw', (_, code) => {
  expect(heldOut(THREE_PARTS + code)).toEqual([6, 7]);
});

it('finds the training file again in a table that stacks it on another', () => {
  const both = 'both = pd.concat([X, pd.read_csv("test_d.csv")[["age"]]])\n';
  const fit = (rows: string) => `${both}a, b = train_test_split(${rows}, shuffle=False)\nmodel.fit(a, y)`;
  expect(heldOut(fit('both[: len(X)]'))).toEqual([6, 7]);
  expect(heldOut(fit('both'))).toMatch(/stacking tables/);
});

it('holds out no row that an unstable sort may have put before the cut', () => {
  const fit = (options: string, end = 4) => `model.fit(X.assign(k=y).sort_values("k"${options})[:${end}], y)`;
  expect(heldOut(fit('', 3))).toEqual([1, 3, 5, 7]);
  expect(heldOut(fit('', 5))).toMatch(/ties/);
  expect(heldOut(fit(', kind="stable"'))).toEqual([1, 3, 5, 7]);
  expect(heldOut('model.fit(X.sort_values("age", ascending=False)[:6], y)')).toEqual([0, 1]);
});

it("filters and recodes another file with the training file's statistics", () => {
  const recipe = recipeOf('model.fit(X[X.age > X.age.mean()], 1 - y)');
  const { rows, label, heldOut } = replay(recipe, people(ages), people([56, 54, 200]));
  expect([...rows!]).toEqual([0, 2]);
  expect(label).toMatchObject({ values: Float64Array.of(1, 0, 1) });
  expect(heldOut).toBeUndefined();
});

it('refuses a map that the script changes after making it', () => {
  const code =
    'codes = {v: i for i, v in enumerate(X.age.unique())}\ncodes[20] = 9\nmodel.fit(X.age.map(codes), y)';
  expect(replay(recipeOf(code), people(ages)).refusals[0].message).toMatch(/changed mapping/);
});
