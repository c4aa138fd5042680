import fc from 'fast-check';
import { expect, it } from 'vitest';
import { analyze } from './support';

/** The columns of the last fit, with a "?" on each that is assumed, and "+" where there may be others. */
function columns(code: string): string {
  const { features, assumed = [], unknown } = analyze(`${code}\nmodel.fit(df, y)`).fits.at(-1)!;
  const marked = (features ?? []).map(
    (name) => name + (assumed.some(({ column }) => column === name) ? '?' : ''),
  );
  return [...marked.sort(), ...(unknown === undefined ? [] : ['+'])].join(' ');
}

it.each([
  ['df["pay"] = norm(df["pay"])', 'age city pay? sex +'],
  ['df["k"] = blend(df.pay, df.sex)\ndf = df[["age", "k"]]', 'age pay? sex? +'],
  ['df["k"] = norm(df.pay) + df.age\ndf = df[["k"]]', 'age? pay? +'],
  ['import pandera\ndf = pandera.validate(df)', 'age? city? pay? sex? +'],
  ['df = schema.validate(df).drop(columns="city")', 'age? pay? sex? +'],
  ['df = clean(df)\ndel df["city"]\ndf["k"] = df.pop("sex")', 'age? pay? sex? +'],
  ['df, rest = train_test_split(clean(df)[["age", "sex"]])', 'age? sex? +'],
  ['df = pd.get_dummies(clean(df).select_dtypes("number"))', 'age? pay? +'],
  ['df = SelectKBest(k=1).fit_transform(df[["age", "pay"]], y)', 'age? pay? +'],
  ['from lib import Enricher\nX = df[["age"]]\nX["k"] = Enricher().rate(df[["sex"]])\ndf = X', 'age sex? +'],
  ['from lib import Enricher\ndf = df[["age"]]\nEnricher().enrich(df)', 'age? +'],
  ['import joblib\ndf = df[["age"]]\njoblib.load("tool.pkl").enrich(df)', 'age? +'],
  ['X = df[["age"]]\nX["k"] = IsolationForest().score_samples(df[["sex"]])\ndf = X', 'age sex? +'],
  ['import timeline\ndf = df[["age"]]\ntimeline.extend(df)', 'age? +'],
  ['class Own:\n  def predict(self, X): pass\nmodel = make_pipeline(Own())\ndf = df[["age"]]', 'age? +'],
  ['df = df[["age", "sex"]].T.T', 'age sex'],
])('%s', (code, expected) => expect(columns(code)).toBe(expected));

it('does not take the label for an input that it only assumes', () => {
  const [fit] = analyze('all = pd.read_csv("d.csv")\nmodel.fit(features_of(all), all.y)').fits;
  expect([fit.label, fit.features]).toEqual(['y', ['age', 'sex', 'city', 'pay']]);
});

it('keeps every column that unseen code touches, and leaves the others certain', () => {
  const names = ['age', 'city', 'pay', 'sex'];
  fc.assert(
    fc.property(fc.subarray(names, { minLength: 1 }), (touched) => {
      const code = touched.map((name) => `df["${name}"] = unseen(df["${name}"])`).join('\n');
      const expected = names.map((name) => (touched.includes(name) ? `${name}?` : name));
      expect(columns(code)).toBe(`${expected.join(' ')} +`);
    }),
    { numRuns: 15 },
  );
});
