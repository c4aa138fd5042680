import { expect, it } from 'vitest';
import { dropFeatureEdit } from '../../../src/script/drop-feature';
import { ENVIRONMENT, PRELUDE } from './support';

function withoutColumn(code: string, column = 'sex', environment = ENVIRONMENT): string {
  const edits = dropFeatureEdit([PRELUDE, code], environment, 0, column);
  return edits
    .toSorted((a, b) => b.span.start - a.span.start)
    .reduce((text, { span, text: fresh }) => text.slice(0, span.start) + fresh + text.slice(span.end), code);
}

const FIT = '\nA, B, a, b = train_test_split(X, y)\nmodel.fit(A, a)\nmodel.predict(B)';

it.each([
  ['X = df[["age", "sex", "pay"]]', 'X = df[["age", "pay"]]'],
  ['X = df[[\n  "age",\n  "sex",\n]]', 'X = df[[\n  "age",\n]]'],
  ['X = df[["sex", "age"]]\nshown = ["sex"]', 'X = df[["age"]]\nshown = ["sex"]'],
  ['df["m"] = df.sex == "M"\nX = df[["age", "m", "sex"]]', 'df["m"] = df.sex == "M"\nX = df[["age"]]'],
  ["X = df.drop(['city'], axis=1)", "X = df.drop(['sex', 'city'], axis=1)"],
  ['X = df.drop(columns="city")', 'X = df.drop(columns=["city", "sex"])'],
  ['gone = ["city"]\nX = df.drop(columns=gone)', 'gone = ["city"]\nX = df.drop(columns=[*gone, "sex"])'],
  ['X = df.copy()', 'X = df.copy().drop(columns=["sex"])'],
  ['X = df.iloc[:, :3]', 'X = df.iloc[:, :3].drop(columns=["sex"])'],
  [
    'X = pd.get_dummies(df.drop(columns=["pay"]), columns=["sex", "city"])',
    'X = pd.get_dummies(df.drop(columns=["sex", "pay"]), columns=["city"])',
  ],
  [
    'X = pl.read_csv("d.csv").select(pl.exclude("y"))',
    'X = pl.read_csv("d.csv").select(pl.exclude("y")).drop("sex")',
  ],
])('%s', (before, after) => expect(withoutColumn(before + FIT)).toBe(after + FIT));

it("takes the column out of a ColumnTransformer's list", () => {
  const code = (columns: string) =>
    `make_pipeline(make_column_transformer((OneHotEncoder(), [${columns}])), model).fit(df, y)`;
  expect(withoutColumn(code('"city", "sex"'))).toBe(code('"city"'));
});

it('escapes the name', () => {
  const name = 'it\'s "x"\\\n';
  const header = () => [...ENVIRONMENT.header({ path: 'd.csv' } as any)!, { name, kind: 'numeric' as const }];
  expect(withoutColumn(`X = df.drop(columns=['pay'])${FIT}`, name, { ...ENVIRONMENT, header })).toContain(
    String.raw`['it\'s "x"\\\n', 'pay']`,
  );
});

it.each([
  ['the script still reads the column', `X = df[["age", "sex"]]${FIT}\nprint(B["sex"])`],
  [
    'the model would predict from other columns',
    'model.fit(df[["age", "sex"]], y)\nmodel.predict(df.iloc[:, :2])',
  ],
  ['nothing would be left', `X = df[["sex"]]${FIT}`],
  ['the column does not reach the model', `X = df[["age"]]${FIT}`],
  ['the columns are unknown', `X = mystery(df)${FIT}`],
])('declines when %s', (_, code) => expect(() => withoutColumn(code)).toThrow(/no safe way/));
