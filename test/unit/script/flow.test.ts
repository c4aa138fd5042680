import { describe, expect, it } from 'vitest';
import { outcome } from './support';

const ALL = 'age city pay sex';
const only = (expression: string) => `df["k"] = ${expression}\ndf = df[["k"]]`;

describe('choosing columns', () => {
  it.each([
    ['df = df.drop("sex", 1)', 'age city pay'],
    ['df.drop(columns="sex")', ALL],
    ['df = df.drop(columns=" sex")[[c for c in df if c in [" age", " pay"]]]', 'age pay'],
    ['df = df.drop(df.columns[[1, 2]], axis=1)', 'age pay'],
    ['df = df.loc[:, ~df.columns.isin(["sex"])]', 'age city pay'],
    ['df = df.loc[:, ~df.columns.str.contains("^Unnamed|sex")]', 'age city pay'],
    ['df = df[list(set(df.columns) - {"sex"})]', 'age city pay'],
    ['df = df[[c for c in df if df[c].dtype in ["int64", "float64"]]]', 'age pay'],
    ['s = df.dtypes == "object"\ndf = df.drop(list(s[s].index), axis=1)', 'age pay'],
    ['df = df.select_dtypes("int64")', 'age'],
    ['df = df.set_index("sex")[["age"]].reset_index()', 'age sex'],
    ['df = pd.get_dummies(df).drop(columns=["sex_M"])', ALL],
    ['df = pd.get_dummies(df).drop(columns=["sex_M", "sex_F"])', 'age city pay'],
    ['df = pd.get_dummies(df)[["age", "city_Paris"]]', 'age city'],
    ['df = pd.get_dummies(df).drop(columns="city_Paris")', ALL],
    ['df = pd.get_dummies(df)\ndf = df[[c for c in df if not c.startswith("city_")]]', 'age pay sex'],
    ['df = pd.read_csv("absent.csv").rename(columns={"a": "b"})[["b", "c"]]', 'a c'],
    ['df = pd.concat([df, pd.read_csv("absent.csv")])[:len(df)].drop(columns="city")', 'age pay sex'],
  ])('%s', (code, expected) => expect(outcome(code)).toBe(expected));
});

describe('a column carries whatever it was made from', () => {
  it.each([
    [only('df.age.combine_first(df.sex)'), 'age sex'],
    [only('df.city.str.cat(df.sex)'), 'city sex'],
    [only('df.age.fillna(df.sex, limit=1)'), 'age sex'],
    [only('[a + s for a, s in zip(df.age, df.sex)]'), 'age sex'],
    [only('df.pay - df.sex.map(df.groupby("sex").pay.mean())'), 'pay sex'],
    [only('df.apply(lambda r: f"{r.sex}_{r.city}", axis=1)'), 'city sex'],
    [only('df.city.apply(lambda s: s.split(",")[1].strip())'), 'city'],
    [only('df.city.str[0]'), 'city'],
    [only('df.age - df.pay.mean()'), 'age'],
    [only('KMeans(3).fit_predict(df[["sex"]])'), 'sex'],
    ['X = df[["age"]].copy()\nX.age[df.sex == "M"] = 0\nmodel.fit(X, y)', 'age sex'],
    ['X = df[["age"]].copy()\nX["age"].values[df.sex == "M"] = 0\nmodel.fit(X, y)', 'age sex'],
    ['model.fit(PCA(1).fit_transform(df[["age", "sex"]]), y)', 'age sex'],
  ])('%s', (code, expected) => expect(outcome(code)).toBe(expected));
});

describe('what cannot be told is unknown, with the reason', () => {
  it.each([
    ['df = df[["age"]]\nmystery(df)', "can't follow mystery() on line 5"],
    ['df = df[["age"]]\nmystery({"a": [df]})', "can't follow mystery() on line 5"],
    ['class A: pass\na = A(); a.x = df = df[["age"]]\nmystery(a)', "can't follow mystery() on line 6"],
    ['df = mystery(df)[["age"]]', "can't follow mystery() on line 4"],
    ['cols = ["age"]\nmystery(cols)\ndf = df[cols]', "can't follow mystery() on line 5"],
    ['df = df[["age"]].values\nfor row in df: row[0] = 1', "can't follow the assignment to a row on line 5"],
    [
      'df = df[["age"]].values\nfor i in range(len(df)): df[i][0] = 1',
      "can't follow the assignment to a row on line 5",
    ],
    ['df = df[["age"]]\nexec(code)', "can't follow exec() on line 5"],
    ['if coin(): df = df.drop(columns="sex")', 'depends on the condition on line 4'],
    ['cols = ["age"]\nif coin(): cols.append("sex")\ndf = df[cols]', 'depends on the condition on line 5'],
    ['for c in ["sex"]:\n  if coin(): continue\n  del df[c]', 'depends on the condition on line 5'],
    ['def f(d):\n  if coin(): return\n  del d["sex"]\nf(df)', 'depends on the condition on line 5'],
    ['try: del df["sex"]\nexcept KeyError: pass', 'depends on the try on line 4'],
    ['df = df[[c for c in df if df[c].std() > 1]]', 'depends on the condition on line 4'],
    [
      'df = pd.get_dummies(df)\ndf = df[[c for c in df if "Paris" in c]]',
      'depends on the condition on line 5',
    ],
    ['df = pd.get_dummies(df).iloc[:, :5]', "can't follow the column positions on line 4"],
    ['df = df[["age"]].merge(lookup)', 'can\'t tell what "lookup" is'],
    ['df = SelectKBest(k=2).fit_transform(df, y)', 'depends on which columns SelectKBest keeps'],
    ['df = pd.read_csv("absent.csv").drop(columns="sex")', "can't read the columns of absent.csv"],
    ['df = df[["age", "sx"]]', 'no column "sx" on line 4'],
    ['df = df.drop(columns=["sex",', 'line 4 is incomplete'],
    ['df = df[["age"]]\ndf["k"] = ', 'line 5 is incomplete'],
    ['def train(X, y): SVC().fit(X, y)', 'can\'t follow the argument "X" on line 4'],
  ])('%s', (code, reason) => expect(outcome(code)).toBe(`? ${reason}`));

  it('is known again once the doubt no longer matters', () => {
    expect(outcome('if coin(): del df["sex"]\ndf = df[["age"]]')).toBe('age');
    expect(outcome('if coin(): df["old"] = df.age > 60')).toBe(ALL);
  });

  it('is not disturbed by plots and summaries', () => {
    const looking = `fig, axes = plt.subplots(2, 2)
for c, ax in zip(df.columns, axes.flatten()):
    ax.hist(df[c]); df[c].value_counts().plot(kind="bar", ax=ax)
sns.FacetGrid(df, col="sex").map(plt.hist, "age")
print(df.isnull().sum().sort_values(), df.corr())`;
    expect(outcome(looking)).toBe(ALL);
  });
});

describe('Python', () => {
  it.each([
    ['x = 0\nif not x == 1 and x == 2: del df["sex"]', ALL],
    ['if False: model.fit(df[["sex"]], y)', 'sex'],
    ['def main(path=None):\n  if path is None: return\n  model.fit(df[["sex"]], y)\nmain()', 'sex'],
    ['for c in ["sex", "age"]:\n  if c == "sex": model.fit(df[[c]], y)', 'sex'],
    ['if 1 < 3 < 2: del df["sex"]', ALL],
    ['df["age"] = df.age / 255. if True else 0.', ALL],
    ['match "a":\n  case "b": del df["age"]\n  case _: del df["sex"]', 'age city pay'],
    ['def f():\n  global df\n  df = df[["pay"]]\nf()', 'pay'],
    ['first, *rest, last = df.columns\ndf = df[rest]', 'city sex'],
    ['df = df[["\\x61ge", "p" \'ay\']]', 'age pay'],
    ['for a in range(150):\n  for b in range(150):\n    for c in range(150): pass', ALL],
    ['def objective(trial): SVC(C=trial.suggest_float("c", 0, 1)).fit(df[["pay"]], y)', 'pay'],
    [
      '@click.command()\n@click.option("--data", default="d.csv")\ndef main(data): SVC().fit(pd.read_csv(data)[["sex"]], y)\nmain()',
      'sex',
    ],
    [
      'from tensorflow import keras\nnet = keras.Sequential([])\nnet.compile()\nnet.fit(x=np.asarray(df[["sex"]]), y=y, epochs=3)',
      'sex',
    ],
    ['from imblearn.over_sampling import SMOTE\nmodel.fit(*SMOTE().fit_resample(df[["age"]], y))', 'age'],
  ])('%s', (code, expected) => expect(outcome(code)).toBe(expected));
});
