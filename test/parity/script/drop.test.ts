// Every script that the drop quick fix edits is run in Python.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyEdits, dropFeatureEdit } from '../../../src/script/drop-feature';
import { csvOf, scratch } from '../../support/cli';
import { python, runScripts } from '../../support/python';
import { ENVIRONMENT } from '../../unit/script/support';

const ROWS = Array.from({ length: 120 }, (_, at) => ({
  age: 20 + ((at * 7) % 45),
  sex: 'MF'[at % 2],
  city: 'abc'[at % 3],
  pay: 1.5 + (at % 11),
  y: +(at % 5 < 2),
}));

const START = `import joblib, numpy as np, pandas as pd
import lightgbm as lgb, xgboost as xgb
from catboost import CatBoostClassifier, Pool
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.inspection import permutation_importance
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import LabelEncoder, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, export_text
df = pd.read_csv("d.csv")
`;
const CODED = 'for c in ["sex", "city"]:\n    df[c] = LabelEncoder().fit_transform(df[c])\n';
const LISTED = 'features = ["age", "sex", "city", "pay"]\nX, y = df[features], df["y"]\n';
const REST = 'X = df.drop(columns="y")\ny = df["y"]\n';
const TREE = 'model = DecisionTreeClassifier().fit(X, y)\n';
const CAT = 'model = CatBoostClassifier(iterations=2, verbose=0, allow_writing_files=False';
const PARTS = `${CODED}train, val = train_test_split(df, random_state=0)\n`;

const EDITED = {
  "a fit's cat_features": `${LISTED}${CAT})\nmodel.fit(X, y, cat_features=["sex", "city"])`,
  "a constructor's cat_features": `cats = ["sex", "city"]\n${REST}${CAT}, cat_features=cats)\nmodel.fit(X, y)`,
  'a Pool': `${LISTED}${CAT})\nmodel.fit(Pool(X, y, cat_features=["city", "sex"]))`,
  categorical_feature: `${CODED}${REST}model = lgb.LGBMClassifier(verbose=-1).fit(X, y, categorical_feature=["sex", "city"])`,
  categorical_features: `${CODED}${LISTED}model = HistGradientBoostingClassifier(categorical_features=["sex"]).fit(X, y)`,
  'a validation frame': `${PARTS}model = xgb.XGBClassifier(n_estimators=2)\nmodel.fit(train.drop(columns="y"), train.y, eval_set=[(val.drop(columns="y"), val.y)], verbose=False)`,
  'a test frame': `${PARTS}X = train.drop(columns=["y"])\ny = train.y\nnew = val.drop(columns=["y"])\n${TREE}model.predict(new)`,
  "a booster's evals": `${PARTS}a = xgb.DMatrix(train.drop(columns="y"), train.y)\nb = xgb.DMatrix(val.drop(columns="y"), val.y)\nmodel = xgb.train({}, a, 2, evals=[(b, "val")], verbose_eval=False)`,
  'permutation importance': `${PARTS}X = train.drop(columns="y")\ny = train.y\n${TREE}permutation_importance(model, val.drop(columns="y"), val.y)`,
  'a reloaded model': `${PARTS}X = train.drop(columns="y")\ny = train.y\n${TREE}joblib.dump(model, "m.pkl")\njoblib.load("m.pkl").predict(val.drop(columns="y"))`,
  "importances under the frame's names": `${CODED}${REST}${TREE}pd.Series(model.feature_importances_, index=X.columns)`,
  "importances under the file's names": `${CODED}${REST}${TREE}pd.Series(model.feature_importances_, index=df.columns[:-1])`,
  'a second list of the names': `${CODED}${LISTED}${TREE}export_text(model, feature_names=["age", "sex", "city", "pay"])`,
  'a report by group': `${CODED}${LISTED}${TREE}audited = ["sex", "city"]\nassert len([df.groupby(g).y.mean() for g in audited]) == 2`,
};

const DECLINED = {
  'a hand-written row': `${CODED}${LISTED}${TREE}model.predict([[39, 1, 0, 2.5]])`,
  'a hand-written array': `${CODED}${LISTED}${TREE}model.predict(np.array([39, 1, 0, 2.5]).reshape(1, -1))`,
  'a hand-written frame': `${CODED}${LISTED}${TREE}model.predict(pd.DataFrame({"age": [3], "sex": [1], "city": [0], "pay": [2]}))`,
  'a row through a scaler': `${CODED}${LISTED}scaler = StandardScaler()\nX = scaler.fit_transform(X)\n${TREE}model.predict(scaler.transform([[39, 1, 0, 2.5]]))`,
  'a function that builds a row': `${CODED}${LISTED}${TREE}def serve(a, b, c, d):\n    return model.predict([[a, b, c, d]])`,
  "a ColumnTransformer's positions": `${LISTED}model = make_pipeline(ColumnTransformer([("c", OneHotEncoder(), [1, 2])], remainder="passthrough"), DecisionTreeClassifier()).fit(X, y)`,
  "an array's positions": `${LISTED}X = X.values\nX[:, 1] = LabelEncoder().fit_transform(X[:, 1])\nX[:, 2] = LabelEncoder().fit_transform(X[:, 2])\n${TREE}`,
  'cat_features by position': `${LISTED}${CAT})\nmodel.fit(X, y, cat_features=[1, 2])`,
  'constraints by position': `${CODED}${LISTED}model = xgb.XGBClassifier(monotone_constraints=(1, 0, 0, 1)).fit(X, y)`,
  'constraints by name': `${CODED}${LISTED}model = xgb.XGBClassifier(monotone_constraints={"sex": 1}).fit(X, y)`,
  'a count of inputs': `${CODED}${LISTED}model = DecisionTreeClassifier(max_features=4).fit(X, y)`,
  'labels of a chart': `${CODED}${LISTED}${TREE}dict(zip(["Age", "Sex", "City", "Pay"], model.feature_importances_))`,
  'an importance by position': `${CODED}${LISTED}${TREE}print("pay", model.feature_importances_[3])`,
};

const dropped = (code: string) =>
  applyEdits([START + code], dropFeatureEdit([START + code], ENVIRONMENT, 0, 'sex'))[0];

test.each(Object.entries(DECLINED))('the edit is declined for %s', (_, code) =>
  expect(() => dropped(code)).toThrow(/no safe way to drop "sex"/),
);

test.skipIf(!python)('each edited script runs, and trains on the other three columns', () => {
  const scripts = Object.values(EDITED).map((code, at) => [`${at}.py`, dropped(code)]);
  const folder = scratch({ 'd.csv': csvOf(ROWS), ...Object.fromEntries(scripts) });
  const names =
    'list(next(getattr(model, key) for key in ["feature_names_", "feature_names_in_", "feature_names"] if hasattr(model, key)))';
  const inputs = runScripts(scripts.map(([name]) => [join(folder, name), names]));
  Object.keys(EDITED).forEach((name, at) => expect.soft(inputs[at], name).toEqual(['age', 'city', 'pay']));
});
