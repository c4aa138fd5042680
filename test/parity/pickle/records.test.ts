import { describe, expect, test } from 'vitest';
import { hearOnTraining, savedModels } from '../../support/saved-models';

const CLASSIC = [
  'svm-rbf-binary',
  'svm-linear-regression',
  'svm-probability-rbf-multiclass',
  'svm-sparse',
  'knn-binary',
  'knn-sparse',
  'gaussian-multiclass',
  'bernoulli-binary',
  'multinomial-binary',
  'complement-binary',
  'adaboost-binary',
  'adaboost-multiclass',
  'adaboost-regression',
  'bagging-binary',
  'bagging-regression',
  'hard-voting-binary',
];
const LATER = ['categorical-binary', 'stacking-binary', 'stacking-regression', 'bagging-linear'];
const OLDER = [
  'tree-binary',
  'RandomForest-binary',
  'GradientBoosting-multiclass',
  'linear-regression',
  'lbfgs-binary',
];

const LIBRARIES = [
  'binary',
  'multiclass',
  'regression',
  'combinations',
  'balanced',
  'lossguide',
  'ranker',
  'pipeline',
].map((name) => `catboost-${name}`);
LIBRARIES.push(
  ...['logit', 'probit', 'ols', 'formula', 'formula-text-label', 'logit-bare'].map(
    (name) => `statsmodels-${name}`,
  ),
  ...['OneHot', 'Target', 'Count', 'LeaveOneOut', 'CatBoost'].map((name) => `${name}Encoder-clean`),
);

describe.each([
  ['libraries-1.10', [...LIBRARIES, 'lightgbm-ranker']],
  ['libraries-1.2', LIBRARIES],
  ['classic-1.10', [...CLASSIC, ...LATER]],
  ['older-1.0', [...CLASSIC, ...LATER, ...OLDER]],
  ['older-0.24', [...CLASSIC, ...LATER, ...OLDER]],
  ['older-0.20', [...CLASSIC, ...OLDER]],
])('%s', (suite, names) => {
  const saved = savedModels(suite);

  test.each(names)('%s confirms its training rows, and no others', async (name) => {
    expect(await hearOnTraining(saved, `${name}.joblib`)).toMatchObject({ rows: true });
    const other = await hearOnTraining(saved, `${name}.joblib`, (row) => (row * row) % 239);
    expect(other).not.toMatchObject({ rows: true });
  });
});
