import { describe, expect, it } from 'vitest';
import { recipeKey } from '../../../src/core/prepare/recipe';
import type { Span } from '../../../src/script/analysis';
import { analyzeScript } from '../../../src/script/analyze';
import { notebookCells } from '../../../src/script/notebook';
import { analyze, ENVIRONMENT, PRELUDE } from './support';

const sourceOf = (read: string) =>
  analyze(`from pathlib import Path\nimport os\nmodel.fit(${read}, y)`).fits[0].source;

describe('the data source', () => {
  it.each([
    ['pd.read_csv("data/d.csv")', 'data/d.csv', 'cwd'],
    ['pd.read_csv(r"C:\\data\\new.csv")', 'C:\\data\\new.csv', 'cwd'],
    ['pd.read_csv(Path(__file__).resolve().parents[1] / "d.csv")', '../d.csv', 'script'],
    ['pd.read_csv(f"{os.path.dirname(__file__)}/a/d.csv")', 'a/d.csv', 'script'],
    ['pd.read_csv(os.path.join(os.getenv("DATA", "in"), "{}.csv".format("d")))', 'in/d.csv', 'cwd'],
  ])('%s', (read, path, relativeTo) => expect(sourceOf(read)).toEqual({ path, relativeTo, options: {} }));

  it.each([
    ['pd.read_csv("d.csv", sep=r"\\s*,\\s*", header=None)', { separator: ',', header: false }],
    ['pd.read_csv("d.csv", names=["a"], header=0, skiprows=2)', { names: ['a'], header: true, skipRows: 2 }],
    ['pd.read_table("d.csv", encoding="latin-1")', { separator: '\t', encoding: 'latin-1' }],
    ['pd.read_excel("d.xlsx", "B")', { sheet: 'B' }],
    ['pl.read_csv("d.csv", separator=";", has_header=False)', { separator: ';', header: false }],
  ])('%s', (read, options) => expect(sourceOf(read)?.options).toEqual(options));
});

describe('places', () => {
  const cells = [
    PRELUDE,
    '# é😀\ndf = df.rename(columns={"sex": "g"})\ndf["male"] = df.g == "M"',
    'model.fit(df[["age", "male"]], y)',
  ];
  const { fits, mentions } = analyzeScript(cells, ENVIRONMENT);
  const textAt = ({ cell, start, end }: Span) => cells[cell].slice(start, end);

  it('gives the fit and the string that names each input', () => {
    expect(textAt(fits[0].span)).toBe(cells[2]);
    expect(fits[0].inputs!.map(({ name, from, span }) => [name, from, span!.cell, textAt(span!)])).toEqual([
      ['age', ['age'], 2, '"age"'],
      ['male', ['sex'], 2, '"male"'],
    ]);
  });

  it('follows a column through renames', () => {
    const named = mentions.filter(({ column }) => column === 'sex').map(({ span }) => textAt(span));
    expect(named).toEqual(['"sex"', '"g"', 'g', '"male"', '"male"']);
  });
});

describe('the recipe', () => {
  const keyOf = (code: string) => recipeKey(analyze(code).fits[0].recipe!);

  it('stays the same under edits that keep the meaning', () => {
    const key = keyOf('df["k"] = df.age.rank()\nmodel.fit(df[["k", "pay"]], y)');
    expect(
      keyOf(
        '\n\nprint(df.sex)\nframe = df\nframe["k"] = frame["age"].rank()\nSVC(C=2).fit(frame[["k", "pay"]], y)',
      ),
    ).toBe(key);
    expect(keyOf('df["k"] = df.age.rank()\nmodel.fit(df[["pay", "k"]], y)')).not.toBe(key);
  });

  it('grows no faster than the script', () => {
    const trimming = 'df = df[df.age < df.age.quantile(.9) + df.age.std()]\n'.repeat(50);
    expect(analyze(`${trimming}model.fit(df, y)`).fits[0].recipe!.steps.length).toBeLessThan(300);
  });
});

it('links a model file to the last fit before it is saved', () => {
  const code = `import joblib, mlflow.sklearn, skl2onnx
model.fit(df[["age"]], y)
joblib.dump(model, "first.pkl")
model.fit(df, y)
mlflow.sklearn.save_model(sk_model=model, path="out")
open("m.onnx", "wb").write(skl2onnx.to_onnx(model, df).SerializeToString())
joblib.dump(StandardScaler().fit(df), "scaler.pkl")`;
  expect(analyze(code).fits.map(({ savedTo }) => savedTo)).toEqual([['first.pkl'], ['out', 'm.onnx']]);
});

it('ties a Keras checkpoint to its fit, unless it holds only weights', () => {
  const code = `import keras, pandas as pd
from keras.callbacks import EarlyStopping, ModelCheckpoint
df = pd.read_csv("d.csv")
saves = [EarlyStopping(), ModelCheckpoint("best.keras"), ModelCheckpoint("w.weights.h5", save_weights_only=True)]
keras.Sequential([]).fit(df[["age"]], df.y, callbacks=saves)`;
  expect(analyze(code).fits.map(({ savedTo }) => savedTo)).toEqual([['best.keras']]);
});

describe('notebooks', () => {
  it('gives the code cells', () => {
    const cells = [
      { cell_type: 'markdown', source: ['# Title'] },
      { cell_type: 'code', source: ['a = 1\n', 'b = 2'] },
      { cell_type: 'code', source: 'c' },
    ];
    expect(notebookCells(JSON.stringify({ cells }))).toEqual(['a = 1\nb = 2', 'c']);
  });

  it.each(['', '{}', '{"cells": [1]}'])('refuses %j', (json) =>
    expect(() => notebookCells(json)).toThrow(/not a Jupyter notebook/),
  );

  it('passes over cells in other languages, and reads Windows line ends', () => {
    const cells = [
      PRELUDE,
      '%%bash\nrm df',
      'if True:\r\n    !ls\r\n    del df["sex"]\r\n\r\nmodel.fit(df,\r\n y)\r\n',
    ];
    expect(analyzeScript(cells, ENVIRONMENT).fits[0].features).toEqual(['age', 'city', 'pay']);
  });
});
