// Ways in which people's projects train and save a model. Each script is run, and its audit must give its own decisions.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { csvOf, evenhand, evenhandJson } from '../support/cli';
import { hiringRows } from '../support/hiring';
import { python, runScripts } from '../support/python';

const START = `import os, pickle, joblib, numpy as np, pandas as pd
from datetime import datetime
from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import LabelEncoder, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
df = pd.read_csv("applicants.csv")
NUMBERS = ["years_experience", "test_score", "interview_score", "golf_club"]
`;
/** No trial finds this seed, so only a replay of the script can give the right rows. */
const SPLIT = `train, test = train_test_split(df, test_size=0.3, random_state=987)\n`;
const USUAL_SPLIT = SPLIT.replace('=987', '=7');
const FIT = `model = DecisionTreeClassifier(max_depth=5).fit(train[NUMBERS], train["hired"])
decided = model.predict(test[NUMBERS])\n`;
const SAVE = `joblib.dump(model, "model.pkl")\n`;
const FIT_ON_X = `${SPLIT}model = DecisionTreeClassifier(max_depth=5).fit(X.loc[train.index], train["hired"])
decided = model.predict(X.loc[test.index])
${SAVE}`;

/** Each leaves its held-out rows in `test`, and its decisions on them in `decided`. */
const HABITS: Record<string, string> = {
  'a branch that is taken': `if os.cpu_count() > 0:
    df = df[df["age"] > 25]
    df["test_score"] = df["test_score"] / 10
${SPLIT}${FIT}${SAVE}`,
  'a branch that is not taken': `if os.cpu_count() < 0:
    df = df[df["age"] > 25]
    df["test_score"] = df["test_score"] / 10
${SPLIT}${FIT}${SAVE}`,
  "a pipeline's last step, saved alone": `${SPLIT}tree = DecisionTreeClassifier(max_depth=5)
model = Pipeline([("scale", StandardScaler()), ("tree", tree)]).fit(train[NUMBERS], train["hired"])
decided = model.predict(test[NUMBERS])
joblib.dump(tree, "model.pkl")`,
  'a baseline beside the model': `${SPLIT}${FIT}DummyClassifier().fit(train[["age"]], train["hired"])\n${SAVE}`,
  'a folder for each run': `${SPLIT}${FIT}folder = os.path.join("runs", datetime.now().strftime("%Y%m%d_%H%M"))
os.makedirs(folder)
joblib.dump(model, os.path.join(folder, "model.pkl"))`,
  'arrays that pass through open files': `${SPLIT}with open("inputs.npz", "wb") as file:
    np.save(file, train[NUMBERS].values)
with open("inputs.npz", "rb") as file:
    model = DecisionTreeClassifier(max_depth=5).fit(np.load(file), train["hired"])
decided = model.predict(test[NUMBERS].values)
${SAVE}`,
  'a DictVectorizer in a pipeline': `${SPLIT}from sklearn.feature_extraction import DictVectorizer
records = lambda part: part[NUMBERS + ["degree"]].to_dict(orient="records")
model = Pipeline([("dv", DictVectorizer()), ("lr", LogisticRegression())]).fit(records(train), train["hired"])
decided = model.predict(records(test))
${SAVE}`,
  ...Object.fromEntries(
    ['Pipeline([("dv", dv), ("xgb", model)])', '(dv, model)'].map((saved) => [
      `the zeros that a DictVectorizer stores, in ${saved}`,
      `${SPLIT}from sklearn.feature_extraction import DictVectorizer
from xgboost import XGBClassifier
records = lambda part: part[NUMBERS + ["degree"]].to_dict(orient="records")
dv = DictVectorizer()
model = XGBClassifier(n_estimators=9).fit(dv.fit_transform(records(train)), train["hired"])
decided = model.predict(dv.transform(records(test)))
joblib.dump(${saved}, "model.pkl")`,
    ]),
  ),
  'a level that one row has': `from sklearn.linear_model import LinearRegression
df["place"] = df["commute_km"].round().astype(str)
X = pd.get_dummies(df[NUMBERS + ["place"]], drop_first=True)
${SPLIT}model = LinearRegression().fit(X.loc[train.index], train["hired"])
decided = model.predict(X.loc[test.index]) >= 0.5
${SAVE}`,
  'codes from np.unique': `classes, df["code"] = np.unique(df["hired"], return_inverse=True)
df["golf_club"] = np.unique(df["degree"], return_inverse=True)[1]
${SPLIT}${FIT.replace('"hired"', '"code"')}${SAVE}`,
  'a model saved by dill': `${SPLIT}${FIT}import dill
with open("model.pkl", "wb") as file:
    dill.dump(model, file)`,
  ...Object.fromEntries(
    [
      ['', ''],
      ['sampling_strategy=0.9', ', stratify=y'],
    ].map(([sampling, splitting]) => [
      `SMOTE(${sampling}) before the split`,
      `from imblearn.over_sampling import SMOTE
X, y = SMOTE(${sampling}).fit_resample(df[NUMBERS], df["hired"])
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=3${splitting})
model = DecisionTreeClassifier(max_depth=5).fit(X_train, y_train)
test = df.loc[df.index.intersection(X_test.index)]
decided = model.predict(test[NUMBERS])
${SAVE}`,
    ]),
  ),
  'names from the parts of a ColumnTransformer': `ct = ColumnTransformer([("n", StandardScaler(), NUMBERS), ("c", OneHotEncoder(), ["degree"])])
cells = ct.fit_transform(df)
X = pd.DataFrame(cells, columns=NUMBERS + list(ct.named_transformers_["c"].get_feature_names_out(["degree"])))
${FIT_ON_X}`,
  'polynomial terms': `from sklearn.preprocessing import PolynomialFeatures, scale
terms = PolynomialFeatures(3)
X = pd.DataFrame(terms.fit_transform(scale(df[NUMBERS])), columns=terms.get_feature_names_out(NUMBERS))
${FIT_ON_X}`,
  'ways to fill gaps that find none': `from sklearn.impute import KNNImputer
from sklearn.preprocessing import LabelBinarizer
X = pd.DataFrame(KNNImputer().fit_transform(df[NUMBERS].ffill()), columns=NUMBERS)
X["years_experience"] = KNNImputer().fit_transform(df[["years_experience"]].where(df[["years_experience"]] > 3))
X["male"] = LabelBinarizer().fit_transform(df["gender"])
${FIT_ON_X}`,
  'columns in the order of a key': `places = [{"name": name, "place": len(name) % 5} for name in NUMBERS]
names = [each["name"] for each in sorted(places, key=lambda each: each["place"], reverse=True)]
X = pd.DataFrame(df.loc[:, ~df.columns.str.match("Unnamed")][names].values)
${FIT_ON_X}`,
  ...Object.fromEntries(
    ['df.mean(numeric_only=True)', 'df[NUMBERS].median().to_dict()'].map((filler) => [
      `gaps filled from ${filler}`,
      `df["test_score"] = df["test_score"].where(df["age"] > 30)
df = df.fillna(${filler})
X = pd.get_dummies(df[NUMBERS + ["degree"]])
${FIT_ON_X}`,
    ]),
  ),
  'quartiles, skew and bins whose edges repeat': `low, high = df["test_score"].quantile([0.25, 0.75])
X = df[NUMBERS].assign(test_score=df["test_score"].clip(low, high))
X["band"] = pd.qcut(df["years_experience"].clip(lower=6), 8, labels=False, duplicates="drop")
X["interview_score"] = X["interview_score"] * df["years_experience"].skew()
${FIT_ON_X}`,
  'repeats dropped only if there are any': `df = df[NUMBERS[:1] + ["gender", "degree", "age", "hired"]]
if df.duplicated().sum() > 0:
    df = df.drop_duplicates()
X = df[["years_experience", "age"]]
${FIT_ON_X}`,
  'summaries of columns and rows': `X = df[NUMBERS].assign(test_score=df["test_score"].where(df["age"] > 30))
X["best"] = X[["test_score", "interview_score"]].max(axis=1)
summary = X["test_score"].describe()
X["test_score"] = X["test_score"].fillna(summary["75%"]) / X["best"].var()
X["golf_club"] = (df["degree"] == df["degree"].value_counts().index[0]).astype(int)
${FIT_ON_X}`,
  'numbers where a column allows them, in a sparse matrix': `from scipy import sparse
for name in NUMBERS + ["degree"]:
    try:
        df[name] = pd.to_numeric(df[name])
    except ValueError:
        pass
cells = sparse.hstack([df[NUMBERS].values, OneHotEncoder().fit_transform(df[["degree"]])])
X = pd.DataFrame(cells.toarray())
${FIT_ON_X}`,
  'columns chosen by how many values they have': `many = [name for name in NUMBERS if df[name].nunique() > 10]
counts = df[NUMBERS].nunique()
df[many] = StandardScaler().fit_transform(df[many])
X = pd.DataFrame(df[counts[counts > 1].index].values)
${FIT_ON_X}`,
  'guards around statistics': `df["degree"] = df["degree"].where(df["age"] > 30)
df["test_score"] = df["test_score"].where(df["age"] < 50)
mode, median = df["degree"].mode(), df["test_score"].median()
df["degree"] = df["degree"].fillna(mode.iloc[0] if len(mode) > 0 and not mode.empty else "none")
df["test_score"] = df["test_score"].fillna(0 if pd.isna(median) else median)
X = pd.DataFrame(pd.get_dummies(df[NUMBERS + ["degree"]]).values)
${FIT_ON_X}`,
  'guards around columns': `for name in ["referred", "golf_club", "years_experience"]:
    if set(df[name].dropna().unique()) <= {0, 1} and set(df[name].unique()).issubset([0, 1, 2]):
        df[name] = 1 - df[name]
df = df.replace(r"^\\s*$", np.nan, regex=True).dropna(axis=1, how="all")
kept = pd.Series(True, index=df.index)
for name in NUMBERS[:2]:
    kept &= np.divide(df[name], df[name].max()) < 0.9
df = df[kept]
${SPLIT}${FIT}${SAVE}`,
  ...Object.fromEntries(
    [', header=None', ''].map((header) => [
      `names given after read_csv("bare.data"${header})`,
      `names = list(df.columns)
df.to_csv("bare.data", header=False, index=False)
df = pd.read_csv("bare.data"${header})
df.columns = names
${SPLIT}${FIT}${SAVE}`,
    ]),
  ),
  'XGBoost and its steps in a class of its own, saved by dill': `${SPLIT}import dill
from xgboost import XGBClassifier
open("wrapper.py", "w").write("class Wrapper: pass")
__import__("sys").path.insert(0, os.getcwd())
from wrapper import Wrapper
both = Wrapper()
both.steps = ColumnTransformer([("n", StandardScaler(), NUMBERS), ("c", OneHotEncoder(), ["degree"])])
both.model = XGBClassifier(n_estimators=9).fit(both.steps.fit_transform(train), train["hired"])
decided = both.model.predict(both.steps.transform(test))
with open("model.pkl", "wb") as file:
    dill.dump(both, file)`,
  "names from a ColumnTransformer's own list": `ct = ColumnTransformer([("n", StandardScaler(), NUMBERS), ("c", OneHotEncoder(), ["degree"])])
cells, names = ct.fit_transform(df), []
for _, step, columns in ct.transformers_:
    if isinstance(step, OneHotEncoder):
        names.extend(step.get_feature_names_out(columns))
    elif isinstance(step, StandardScaler):
        names.extend(columns)
X = pd.DataFrame(cells, columns=names)
${FIT_ON_X}`,
  'the best of fits on different rows': `fits = []
for size in [0.3, 0.5]:
    train, test = train_test_split(df, test_size=size, random_state=987)
    tree = DecisionTreeClassifier(max_depth=5).fit(train[NUMBERS], train["hired"])
    fits.append((tree.tree_.n_node_samples[0], tree, test))
_, model, test = max(fits, key=lambda each: each[0])
decided = model.predict(test[NUMBERS])
${SAVE}`,
  'an SVC': `from sklearn.svm import SVC\n${SPLIT}${FIT.replace('DecisionTreeClassifier(max_depth=5)', 'SVC(class_weight="balanced")')}${SAVE}`,
  "an encoder's classes": `encoder = LabelEncoder().fit(df["degree"][df["degree"] != df["degree"].mode()[0]])
known = df["degree"].apply(lambda each: each if each in encoder.classes_ else encoder.classes_[1])
X = df[NUMBERS].assign(golf_club=encoder.transform(known))
${FIT_ON_X}`,
  'a pipeline that is put together from fitted steps': `${SPLIT}from typing import cast
steps = ColumnTransformer([("n", StandardScaler(), NUMBERS), ("c", OneHotEncoder(), ["degree"])])
tree = DecisionTreeClassifier(max_depth=5).fit(cast(np.ndarray, steps.fit_transform(train)), train["hired"])
decided = tree.predict(steps.transform(test))
joblib.dump(Pipeline([("steps", steps), ("tree", tree)]), "model.pkl")`,
  'a label made of two columns': `df["kept"] = ((df["hired"] == 1) | (df["referred"] == 1)).astype(int)
${SPLIT}${FIT.replace('"hired"', '"kept"')}${SAVE}`,
};

const BESIDE = `encoder = LabelEncoder()
df["degree"] = encoder.fit_transform(df["degree"])
INPUTS = NUMBERS + ["degree"]
train, test = train_test_split(df, test_size=0.25, random_state=0, stratify=df["hired"])
scaler = StandardScaler().fit(train[INPUTS])
joblib.dump(encoder, "le_degree.pkl")
joblib.dump(scaler, "scaler.pkl")\n`;

/** The same, with the script gone by the time of the audit. */
const SCRIPTLESS: Record<string, string> = {
  'no script': `${USUAL_SPLIT}${FIT}${SAVE}`,
  'no script, and a scaler and an encoder beside it': `${BESIDE}model = LogisticRegression().fit(scaler.transform(train[INPUTS]), train["hired"])
decided = model.predict(scaler.transform(test[INPUTS]))
${SAVE}`,
  "no script, and another model's scaler beside it": `${BESIDE}${FIT.replaceAll('NUMBERS', 'INPUTS')}${SAVE}`,
  'no script, and a scaler and a projection beside it': `${BESIDE}from sklearn.decomposition import PCA
pca = PCA(3).fit(scaler.transform(train[INPUTS]))
prepared = lambda part: pca.transform(scaler.transform(part[INPUTS]))
model = DecisionTreeClassifier(max_depth=5).fit(prepared(train), train["hired"])
decided = model.predict(prepared(test))
joblib.dump(pca, "pca.pkl")
${SAVE}`,
  'no script, and made-up rows': `${BESIDE}from imblearn.over_sampling import SMOTE
model = RandomForestClassifier(9).fit(*SMOTE().fit_resample(scaler.transform(train[INPUTS]), train["hired"]))
decided = model.predict(scaler.transform(test[INPUTS]))
${SAVE}`,
};
const ALL = { ...HABITS, ...SCRIPTLESS };
const OWN_STEP = `class Halver:
    def transform(self, X): return X / 2
${USUAL_SPLIT}model = LogisticRegression().fit(Halver().transform(train[NUMBERS]), train["hired"])
decided = model.predict(Halver().transform(test[NUMBERS]))
import cloudpickle
with open("preprocessor.pkl", "wb") as file:
    cloudpickle.dump(Pipeline([("halve", Halver())]), file)
${SAVE}`;
const ODD_SEED = `${SPLIT}${FIT}${SAVE}`;

describe.skipIf(!python)('a saved model gives its own decisions', () => {
  const home = mkdtempSync(join(tmpdir(), 'evenhand-'));
  const names = Object.keys(ALL);
  const scripts = [...Object.values(ALL), OWN_STEP, ODD_SEED];
  const folders = scripts.map((_, at) => join(home, String(at)));
  let expected: unknown[];

  beforeAll(() => {
    const applicants = csvOf(hiringRows().slice(0, 1500));
    for (const [at, folder] of folders.entries()) {
      mkdirSync(folder);
      writeFileSync(join(folder, 'applicants.csv'), applicants);
      writeFileSync(join(folder, 'train.py'), START + scripts[at]);
    }
    const rates = 'test.assign(decided=decided).groupby("gender")["decided"].mean().to_dict()';
    expected = runScripts(folders.map((folder) => [join(folder, 'train.py'), rates]));
    for (const folder of folders.slice(Object.keys(HABITS).length)) rmSync(join(folder, 'train.py'));
  }, 120_000);
  afterAll(() => rmSync(home, { recursive: true, force: true }));

  test.each(names.map((name, at) => [name, at] as const))('with %s', async (_, at) => {
    const { attributes, context, otherAudits, notRun } = await evenhandJson(['audit'], folders[at]);
    expect([context.preview, otherAudits, notRun]).toEqual([false, [], []]);
    expect(
      Object.fromEntries(
        attributes[0].groups.map((group: any) => [group.values[0], group.selectionRate.value]),
      ),
    ).toEqual(expected[at]);
  });

  test("and an SVC's scores are not explained as probabilities", async () => {
    const { stdout } = await evenhand(['explain', '--summary'], { cwd: folders[names.indexOf('an SVC')] });
    expect(stdout).toMatch(/raw score/);
  });

  test('but is not fed raw columns beside a step that cannot be read', async () => {
    const { stdout, stderr } = await evenhand(['audit', '--json'], { cwd: folders.at(-2) });
    expect(stdout + stderr).toMatch(/take its inputs from preprocessor\.pkl/);
  });

  test('but holds no rows out where no usual split is confirmed', async () => {
    const { rows, context } = await evenhandJson(['audit'], folders.at(-1));
    expect([rows, context.sample]).toEqual([1500, 'may-include-training']);
  });
});
