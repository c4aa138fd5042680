import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors';
import { NeedsPython } from '../../../src/formats/needs-python';
import { NotAModel } from '../../../src/formats/not-a-model';
import { sourceOfChunks } from '../../../src/formats/pickle/byte-source';
import { unpickle } from '../../../src/formats/pickle/unpickle';
import { predictRows, savedModels } from '../../support/saved-models';

const { files, cases, load, pathOf } = savedModels('sklearn-1.10');

test('plain values keep their sign and size', () => {
  expect(unpickle(sourceOfChunks([files['values.pkl']]))).toEqual([
    [0, -1, 255, 65536, -(2 ** 31), 2 ** 31, -(2 ** 40) - 1, 2 ** 53, -(2 ** 127), true, null, 'é', 1.5],
  ]);
});

describe('inputs', () => {
  test('are the raw columns, without those that a ColumnTransformer drops', async () => {
    const { inputs } = await load('pipeline-linear.joblib');
    expect(inputs.map(({ name }) => name)).toEqual(['age', 'city', 'income', 'sex', 'hours', 'grade']);
    expect(inputs[1]).toMatchObject({
      type: 'category',
      categories: [' Oslo', 'Cork', 'Lima', 'Paris', '東京'],
    });
    expect(inputs[5].categories).toEqual([1, 2, 5]);
  });

  test('carry what the scaler saw: ages drawn evenly from 18 to 69', async () => {
    const [age] = (await load('pipeline-linear.joblib')).inputs;
    expect(age.trainedOn!.mean).toBeCloseTo(43.5, -0.6);
    expect(age.trainedOn!.deviation).toBeCloseTo(15, -0.6);
    expect((await load('min-max.joblib')).inputs[0].trainedOn).toEqual({ min: 18, max: 69 });
  });

  test('have no names after training on an array', async () => {
    expect((await load('nameless.pkl')).inputs.map(({ name }) => name)).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  test('take categories in another letter case', async () => {
    const { rows, scores } = cases['pipeline-linear.joblib'];
    const shouted = { ...rows, city: rows.city.map((city) => city && `${city}`.trim().toUpperCase()) };
    const actual = await predictRows(await load('pipeline-linear.joblib'), shouted);
    actual.forEach((score, row) => expect(score).toBeCloseTo(scores[row], 9));
  });
});

describe('files that are refused', () => {
  test.each([
    ['scaler.joblib', NotAModel, /only "StandardScaler"/],
    ['frame.pkl', NotAModel, /data, not a model/],
    ['columns.pkl', NotAModel, /data, not a model/],
    ['cases.json', NotAModel, /no model that Evenhand reads/],
    ['knn-imputer.pkl', NeedsPython, /KNNImputer/],
    ['custom.pkl', NeedsPython, /cannot read Doubler/],
    ['two-models.pkl', InputError, /"first: LogisticRegression", "second: LogisticRegression"/],
    ['two-transformers.pkl', InputError, /"SimpleImputer", "StandardScaler".*order is unknown/],
    ['wrong-width.pkl', InputError, /gives 2 columns \("age", "hours"\), but what follows it takes 3/],
    ['stray-encoder.pkl', InputError, /which column "LabelEncoder" encodes/],
    ['two-name-lists.pkl', InputError, /unclear whether the list/],
    ['beside-pipeline.pkl', InputError, /"StandardScaler" may or may not precede/],
    ['beside-function.pkl', InputError, /"prepare" may be meant to prepare the data/],
    ['beside-statistics.pkl', InputError, /"mean", "std" may be meant to prepare the data/],
    ['unfitted.pkl', InputError, /before it was fitted/],
    ['two-targets.pkl', InputError, /several targets/],
    ['absent.pkl', InputError, /no such file/],
  ])('%s', async (name, type, message) => {
    const error = await load(name).catch((thrown) => thrown);
    expect(error.constructor).toBe(type);
    expect(error.message).toMatch(message);
    expect(error.message.startsWith(`${pathOf(name)}: `)).toBe(true);
  });

  test('a preprocessor is blamed for its own faults', async () => {
    await expect(load('scaled.joblib', ['tuple.pkl'])).rejects.toThrow(/tuple\.pkl: The file holds a model/);
    await expect(load('scaled.joblib', ['prepare.joblib'])).rejects.toThrow(
      /prepare\.joblib: The ColumnTransformer gives/,
    );
  });
});

describe('rows that Python refuses are refused', () => {
  test.each([
    ['boosting-binary.joblib', 'income', null, /"income" has a missing value/],
    ['linear-binary.joblib', 'income', null, /missing values/],
    ['bins-ordinal.joblib', 'income', null, /KBinsDiscretizer refuses/],
    ['box-cox.joblib', 'income', 0, /only positive/],
    [
      'one-hot-strict.joblib',
      'city',
      'Atlantis',
      /"city" has "Atlantis", which the model's OneHotEncoder refuses/,
    ],
  ])('%s', async (name, column, cell, message) => {
    const { rows } = cases[name];
    await expect(
      predictRows(await load(name), { ...rows, [column]: rows[column].with(0, cell) }),
    ).rejects.toThrow(message);
  });
});
