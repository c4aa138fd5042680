// Projects whose models are trained at their libraries' defaults, by a script as a user would write it.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inputFolder, peerPython, publicData } from './harness';

const DUMMIES = 'X = pd.get_dummies(adult.drop(columns=["income", "sex", "race"]))';
const RAW = 'X = adult.drop(columns=["income", "sex", "race"])';
const PIPELINE_IMPORTS = `from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler`;

const onDummies = (module: string, name: string, settings = 'random_state=0') => ({
  imports: `from ${module} import ${name}`,
  features: DUMMIES,
  model: `${name}(${settings})`,
});

const inPipeline = (module: string, name: string, settings = '', features = RAW) => ({
  imports: `${PIPELINE_IMPORTS}\nfrom ${module} import ${name}`,
  features,
  model: `make_pipeline(
    make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number")),
        (StandardScaler(), make_column_selector(dtype_include="number")),
    ),
    ${name}(${settings}),
)`,
});

const MODELS = {
  'random forest': onDummies('sklearn.ensemble', 'RandomForestClassifier'),
  'extra trees': onDummies('sklearn.ensemble', 'ExtraTreesClassifier'),
  'XGBoost, 1,000 trees': onDummies('xgboost', 'XGBClassifier', 'n_estimators=1000'),
  'LightGBM, 1,000 trees': onDummies('lightgbm', 'LGBMClassifier', 'n_estimators=1000, verbose=-1'),
  CatBoost: {
    imports: 'from catboost import CatBoostClassifier',
    features: RAW,
    model: 'CatBoostClassifier(cat_features=list(X.select_dtypes(exclude="number")), verbose=0)',
  },
  MLP: inPipeline('sklearn.neural_network', 'MLPClassifier', 'random_state=0, max_iter=20'),
  SVC: inPipeline('sklearn.svm', 'SVC'),
  KNN: inPipeline('sklearn.neighbors', 'KNeighborsClassifier'),
  'logistic regression, 5,000 levels': inPipeline(
    'sklearn.linear_model',
    'LogisticRegression',
    '',
    `adult["postcode"] = "P" + (adult.fnlwgt % 5000).astype(str)
adult.to_csv("adult.csv", index=False)
${RAW}`,
  ),
};

export type DefaultModel = keyof typeof MODELS;
export const DEFAULT_MODELS = Object.keys(MODELS) as DefaultModel[];

/** The folder of a project with adult.csv, train.py and model.joblib; undefined without the data. */
export function defaultProject(name: DefaultModel): string | undefined {
  const source = publicData('adult.csv');
  if (!source) return undefined;
  const folder = inputFolder(`default-${name.toLowerCase().replace(/\W+/g, '-')}`);
  if (existsSync(join(folder, 'model.joblib'))) return folder;
  const { imports, features, model } = MODELS[name];
  const script = `import joblib
import pandas as pd
from sklearn.model_selection import train_test_split
${imports}

adult = pd.read_csv("adult.csv")
${features}
y = adult.income == ">50K"
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=0)
model = ${model}
model.fit(X_train, y_train)
joblib.dump(model, "model.joblib")
`;
  copyFileSync(source, join(folder, 'adult.csv'));
  writeFileSync(join(folder, 'train.py'), script);
  execFileSync(peerPython(), ['train.py'], { cwd: folder, stdio: ['ignore', 2, 2] });
  return folder;
}
