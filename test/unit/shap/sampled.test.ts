import { describe, expect, it } from 'vitest';
import { createExplainer } from '../../../src/core/explain/shap/explainer';
import type { Model } from '../../../src/core/model/model';
import { seededRandom } from '../../../src/core/stats/random';
import { columnOf } from '../../../src/core/table/build';
import { sliceRows } from '../../../src/core/table/table';
import { asBlackBox, expectClose, meansByGroup, randomForest, randomRows } from './cases';

// The exact tree values, which are checked against brute force, are the truth for the same model as a black box.
const random = seededRandom(3);
const forest = randomForest(random, { inputCount: 14, treeCount: 8, depth: 5 });
const data = randomRows(random, 14, 3000);
const rows = sliceRows(data, 0, 20);

describe('a black box with many inputs', () => {
  it.each([
    ['whole', sliceRows(data, 100, 150), 50],
    ['sampled', data, 195],
  ])('has honest standard errors with a %s background', async (_, background, backgroundRows) => {
    const exact = await createExplainer(forest, { background, seed: 1 }).values(rows);
    const explainer = createExplainer(asBlackBox(forest), { background, seed: 1 });
    const { exact: isExact, base, values, errors } = await explainer.values(rows);
    expect([isExact, explainer.backgroundRows]).toEqual([false, backgroundRows]);
    expect(base).toBeCloseTo(exact.base, 6);
    const covered = values.filter(
      (value, i) => Math.abs(value - exact.values[i]) <= 1.96 * errors![i] + 1e-6,
    );
    expect(covered.length / values.length).toBeGreaterThan(0.85);
    expectClose(values, exact.values, 0.06);
    expect((await explainer.values(sliceRows(rows, 3, 4))).values).toEqual(values.slice(3 * 14, 4 * 14));
  });

  it.each([14, 130])('is exact on effects of up to two of %i inputs', async (inputCount) => {
    const shallow = randomForest(seededRandom(4), { inputCount, treeCount: 30, depth: 2 });
    const background = randomRows(seededRandom(5), inputCount, 20);
    const explain = (model: Model) =>
      createExplainer(model, { background, seed: 1 }).values(sliceRows(background, 0, 2));
    expectClose((await explain(asBlackBox(shallow))).values, (await explain(shallow)).values);
  });

  it('summarises within a budget, with every group adding up to its true mean', async () => {
    let modelRows = 0;
    const counted: Model = {
      ...asBlackBox(forest),
      predict: (rows) => ((modelRows += rows.rowCount), forest.predict(rows)),
    };
    const codes = Int32Array.from({ length: data.rowCount }, (_, row) => (row < 3 ? 2 : row % 2));
    const weights = Float64Array.from(codes, () => 0.5 + random());
    const options = { weights, groupings: [{ codes, count: 4 }], meanAbs: true };
    const exact = await createExplainer(forest, { background: data, seed: 1 }).summary(data, options);
    const summary = await createExplainer(counted, { background: data, seed: 1 }).summary(data, options);
    expect(modelRows).toBeLessThan(1e6);
    expect(summary.exact).toBe(false);
    expectClose(summary.groupMeans[0], exact.groupMeans[0], 0.03);
    expectClose(summary.meanAbs!, exact.meanAbs!, 0.03);
    const totals = [0, 1, 2, 3].map((group) =>
      summary.groupMeans[0]
        .subarray(group * 14, (group + 1) * 14)
        .reduce((sum, mean) => sum + mean, summary.base),
    );
    expectClose(totals, meansByGroup(await forest.predict(data), codes, 4, weights));
  });

  it('asks a slow model for fewer rows, and stays within its standard errors', async () => {
    let modelRows = 0;
    const slow: typeof forest = {
      ...asBlackBox(forest),
      rowCycles: 200_000,
      predict: (block) => ((modelRows += block.rowCount), forest.predict(block)),
    };
    const options = {
      groupings: [{ codes: new Int32Array(data.rowCount).map((_, row) => row % 2), count: 2 }],
      meanAbs: false,
    };
    const exact = await createExplainer(forest, { background: data, seed: 1 }).summary(data, options);
    const found = await createExplainer(slow, { background: data, seed: 1 }).summary(data, options);
    expect(modelRows).toBeLessThan(data.rowCount + 41_000);
    expectClose(found.groupMeans[0], exact.groupMeans[0], 4 * Math.max(...found.groupErrors![0]));
  });

  it('asks for no hybrid twice, nor for one that is the row or the baseline', async () => {
    const sizes: number[] = [];
    const counting: Model = {
      ...asBlackBox(forest),
      predict: (block) => (sizes.push(block.rowCount), forest.predict(block)),
    };
    const background = sliceRows(data, 0, 1);
    const columns = data.columns.map((column, input) =>
      input < 2 ? columnOf(column.name, [-1 - input]) : background.columns[input],
    );
    const explain = (model: Model) =>
      createExplainer(model, { background, seed: 1 }).values({ rowCount: 1, columns });
    const [found, exact] = [await explain(counting), await explain(forest)];
    expectClose(found.values, exact.values);
    // Two differing inputs make two hybrids, among all 2^14 coalitions.
    expect(sizes).toEqual([1, 1, 2]);
  });

  it('refuses interactions, and exact or path-dependent values', async () => {
    expect(() => createExplainer(asBlackBox(forest), { background: data, seed: 1, exact: true })).toThrow(
      'can only be estimated',
    );
    const explainer = createExplainer(asBlackBox(forest), { background: data, seed: 1 });
    await expect(explainer.interactions(rows)).rejects.toThrow('at most 10 inputs');
    expect(() => createExplainer(asBlackBox(forest), { seed: 1 })).toThrow('tree models only');
  });
});
