import { expect, test } from 'vitest';
import { createExplainer } from '../../../src/core/explain/shap/explainer';
import { sliceRows } from '../../../src/core/table/table';
import { bindRows, largestError, savedModels } from '../../support/saved-models';
import { bruteForceShapley } from '../../support/shapley';

const { cases, load } = savedModels('sklearn-1.10');

test.each([
  ['pipeline-linear', 'linear'],
  ['sgd-log_loss-multiclass', 'linear'],
  ['quantile-normal', 'linear'],
  ['frozen', 'linear'],
  ['tree-binary', 'trees'],
  ['pipeline-forest', 'trees'],
  ['forest-multiclass', 'trees'],
  ['extra-trees-categorical', 'trees'],
  ['pipeline-boosting', 'trees'],
  ['hist-categorical', 'trees'],
  ['xgboost-sparse', 'trees'],
  ['lightgbm-categorical', 'trees'],
  ['mlp-relu', undefined],
  ['pca', undefined],
  ['calibrated-pipeline', undefined],
])('SHAP values of %s, on raw columns, match brute force', async (name, kind) => {
  const { model, rows } = bindRows(await load(`${name}.joblib`), cases[`${name}.joblib`].rows);
  expect(model.structure?.predictor.kind).toBe(kind);
  const explained = sliceRows(rows, 0, 5);
  for (const background of [sliceRows(rows, 5, 15), ...(kind === 'trees' ? [undefined] : [])]) {
    const options = { background, output: model.outputCount - 1, seed: 0 };
    const actual = await createExplainer(model, options).values(explained);
    const expected = await bruteForceShapley(model, explained, options);
    expect(expected.values.some((value) => Math.abs(value) > 1e-3)).toBe(true);
    expect(largestError(actual.values, expected.values)).toBeLessThan(1e-9);
  }
});
