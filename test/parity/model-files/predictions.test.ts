import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors';
import { createExplainer } from '../../../src/core/explain/shap/explainer';
import { bindModel } from '../../../src/core/model/bind/bind';
import { verifiedOn } from '../../../src/core/model/bind/verify';
import { logit } from '../../../src/core/model/link';
import { sliceRows } from '../../../src/core/table/table';
import { categoryHash } from '../../../src/formats/catboost/category-hash';
import { bruteForceShapley } from '../../support/shapley';
import { casesIn, fixture, FOLDERS, readFixture } from './cases';

async function bound(folder: string, { file, options, table, features }: any) {
  const { model, rows } = bindModel(await readFixture(folder, file, options), table, { features });
  return { model: await verifiedOn(model, rows), rows };
}

function worstError(actual: ArrayLike<number>, expected: number[]) {
  expect(actual.length).toBe(expected.length);
  return Math.max(...expected.map((value, i) => Math.abs(actual[i] - value) / Math.max(1, Math.abs(value))));
}

describe.each(FOLDERS)('%s', (folder) => {
  const cases = casesIn(folder);

  test.each(cases.filter(({ scores }) => scores))('$file predicts as its library does', async (entry) => {
    const { model, rows } = await bound(folder, entry);
    expect(worstError(await model.predict(rows), entry.scores)).toBeLessThan(folder === 'onnx' ? 1e-5 : 1e-6);
    expect(model.structure === undefined).toBe(entry.blackBox ?? false);
    for (const fact of ['task', 'classes', 'threshold'])
      if (fact in entry) expect(model[fact]).toEqual(entry[fact]);
  });

  for (const entry of cases.filter(({ refusal }) => refusal)) {
    test(`${entry.file} is refused: ${entry.refusal}`, async () => {
      const outcome = bound(folder, entry).then(({ model, rows }) => model.predict(rows));
      await expect(outcome).rejects.toThrow(InputError);
      await expect(outcome).rejects.toThrow(new RegExp(entry.refusal));
    });
  }

  test.each(cases.filter(({ shap }) => shap))(
    '$file: SHAP on raw columns matches brute force',
    async (entry) => {
      const { model, rows } = await bound(folder, entry);
      const [explained, background] = [sliceRows(rows, 0, 5), sliceRows(rows, 5, 15)];
      const output = model.outputCount - 1;
      const explainer = createExplainer(model, { background, output, seed: 1 });
      const expected = await bruteForceShapley(model, explained, { background, output });
      const { exact, values } = await explainer.values(explained);
      expect(exact).toBe(true);
      expect(Object.keys(entry.rows)).toEqual(expect.arrayContaining(model.inputs.map(({ name }) => name)));
      expect(worstError(values, expected.values)).toBeLessThan(1e-6);
    },
  );
});

describe.each(casesIn('catboost').filter(({ catboostShap }) => catboostShap))('$file', (entry) => {
  test("path-dependent SHAP values are CatBoost's own", async () => {
    const { model, rows } = await bound('catboost', entry);
    const { values, base } = await createExplainer(model, { seed: 0 }).values(sliceRows(rows, 0, 6));
    expect(base).toBeCloseTo(entry.catboostShap[0].at(-1), 6);
    expect(
      worstError(
        values,
        entry.catboostShap.flatMap((row) => row.slice(0, -1)),
      ),
    ).toBeLessThan(1e-6);
  });

  test('against a background, they are those of brute force on the log-odds', async () => {
    const { model, rows } = await bound('catboost', entry);
    const [explained, background] = [sliceRows(rows, 0, 3), sliceRows(rows, 5, 15)];
    const explainer = createExplainer(model, { background, seed: 0 });
    const logOdds = { ...model, predict: async (some) => (await model.predict(some)).map(logit) };
    const expected = await bruteForceShapley(logOdds, explained, { background, output: 0 });
    expect(explainer.scale).toBe('log-odds');
    expect(worstError((await explainer.values(explained)).values, expected.values)).toBeLessThan(1e-6);
  });
});

test('category hashes are those of CatBoost, at every length', () => {
  const hashes = JSON.parse(readFileSync(fixture('catboost', 'hashes.json'), 'utf8'));
  expect(hashes.length).toBeGreaterThan(70);
  expect(hashes.filter(({ value, hash }) => categoryHash(value) !== (hash | 0))).toEqual([]);
});
