import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createExplainer } from '../../../src/core/explain/shap/explainer';
import { explainedMargin } from '../../../src/core/explain/shap/margin';
import { byDraws } from '../../../src/core/explain/shap/trees/by-draws';
import { prepareForest } from '../../../src/core/explain/shap/trees/forest';
import { UNWATCHED } from '../../../src/core/job';
import type { Model } from '../../../src/core/model/model';
import type { TreeEnsemble } from '../../../src/core/model/trees';
import { seededRandom } from '../../../src/core/stats/random';
import { sliceRows, type Table } from '../../../src/core/table/table';
import { bruteForceShapley } from '../../support/shapley';
import { expectClose, meansByGroup, modelOf, randomForest, randomRows } from './cases';

function walkerOf(model: Model, rows: Table | undefined, weights: Float64Array, seed = 1) {
  const margin = explainedMargin(model, 0)!;
  const total = weights.reduce((sum, weight) => sum + weight);
  const background = rows && { rows, shares: weights.map((weight) => weight / total) };
  return byDraws(prepareForest(margin.structure.predictor as TreeEnsemble, margin), margin, background, seed);
}

/** The share of the estimates that lie within their 95% margins of the truth. */
const coverage = (estimates: Float64Array, errors: Float64Array, truth: ArrayLike<number>) =>
  estimates.filter((value, i) => Math.abs(value - truth[i]) <= 1.96 * errors[i] + 1e-9).length / truth.length;

it('walks to the values of a wide model as if it had only the inputs that it tests', async () => {
  const random = seededRandom(4);
  const narrow = randomForest(random, { inputCount: 5, treeCount: 5, depth: 7 });
  const [rows, background] = [3, 7].map((count) => randomRows(random, 5, count));
  const { values } = await bruteForceShapley(narrow, rows, { background, seed: 1 });
  // The inputs fall on both sides of the 64th.
  const unused = 62;
  const { features, predictor } = narrow.structure!;
  const wide = modelOf(
    unused + 5,
    predictor,
    features.map((feature) => ({ ...feature, input: unused + feature.input })),
  );
  const widened = ({ rowCount, columns }: Table) => ({
    rowCount,
    columns: [...randomRows(random, unused, rowCount).columns, ...columns],
  });
  const walker = walkerOf(wide, widened(background), new Float64Array(7).fill(1));
  const found = await walker.exactly(widened(rows), { slots: 1, cycles: 1 }, false, UNWATCHED);
  expectClose(
    found.values.filter((_, cell) => cell % (unused + 5) >= unused),
    values,
  );
});

it('walks with every baseline to the values and interactions of the definition', () =>
  fc.assert(
    fc.asyncProperty(fc.nat(), fc.integer({ min: 1, max: 5 }), fc.nat(7), async (seed, slots, depth) => {
      const random = seededRandom(seed);
      const model = randomForest(random, { inputCount: 5, treeCount: 5, depth });
      const [rows, background] = [3, 7].map((count) => randomRows(random, 5, count));
      const backgroundWeights = Float64Array.from({ length: 7 }, random);
      const expected = await bruteForceShapley(model, rows, { background, backgroundWeights, seed });
      const walk = (pairs: boolean) =>
        walkerOf(model, background, backgroundWeights).exactly(
          rows,
          { slots, cycles: 3e8 },
          pairs,
          UNWATCHED,
        );
      const { base, values } = await walk(false);
      expectClose([base, ...values], [expected.base, ...expected.values]);
      const matrices = expected.interactions();
      const triangles = Array.from(matrices).flatMap((half, cell) => {
        const [line, i, j] = [Math.floor(cell / 5), Math.floor(cell / 5) % 5, cell % 5];
        return j > i ? [] : j === i ? expected.values[line] : 2 * half;
      });
      expectClose((await walk(true)).values, triangles);
    }),
    { numRuns: 40, seed: 22 },
  ));

describe.each(['interventional', 'path-dependent'])('sampled %s values', (kind) => {
  const random = seededRandom(5);
  const model = randomForest(random, { inputCount: 9, treeCount: 12, depth: 6 });
  const data = randomRows(random, 9, 1500);
  const weights = Float64Array.from({ length: data.rowCount }, () => random() ** 2);
  const background = kind === 'interventional' ? data : undefined;
  // The patterns' values, which are checked against brute force, are the truth.
  const exact = createExplainer(model, { background, backgroundWeights: weights, seed: 1, exact: true });
  const pace = { slots: 5, cycles: 1e4 };
  const seeds = [...Array(12).keys()];

  it('add up, and have honest standard errors', async () => {
    const rows = sliceRows(data, 0, 5);
    const truth = await exact.values(rows);
    let covered = 0;
    for (const seed of seeds) {
      const walker = walkerOf(model, background, weights, seed);
      const { base, values, errors } = await walker.estimate(rows, 200, pace, false, UNWATCHED);
      expect(values.subarray(0, 9).reduce((sum, value) => sum + value, base)).toBeCloseTo(
        truth.outputs[0],
        9,
      );
      expect(Math.max(...errors)).toBeLessThan(0.05);
      covered += coverage(values, errors, truth.values) / seeds.length;
    }
    expect(covered).toBeGreaterThan(0.9);
  });

  it('give group means that add up to each group’s score, with honest standard errors', async () => {
    const codes = new Int32Array(data.rowCount).map((_, row) => (row < 20 ? 2 : row % 2));
    const options = { weights, groupings: [{ codes, count: 3 }], meanAbs: true };
    const truth = await exact.summary(data, options);
    const scores = meansByGroup(await model.predict(data), codes, 3, weights);
    let [covered, coveredSizes] = [0, 0];
    for (const seed of seeds) {
      const found = await walkerOf(model, background, weights, seed).summary(
        data,
        options,
        3000,
        pace,
        UNWATCHED,
      );
      const [means] = found.groupMeans;
      expect(means.subarray(18).reduce((sum, mean) => sum + mean, found.base)).toBeCloseTo(scores[2], 9);
      coveredSizes += coverage(found.meanAbs!, found.meanAbsErrors!, truth.meanAbs!) / seeds.length;
      covered += coverage(means, found.groupErrors![0], truth.groupMeans[0]) / seeds.length;
    }
    expect(coveredSizes).toBeGreaterThan(0.85);
    expect(covered).toBeGreaterThan(0.9);
  });
});

it('samples a deep forest only against a large background, and not when asked to be exact', async () => {
  const random = seededRandom(6);
  const model = randomForest(random, { inputCount: 20, treeCount: 30, depth: 16, bushiness: 0.86 });
  const background = randomRows(random, 20, 20_000);
  const row = sliceRows(background, 7, 8);
  const explainer = createExplainer(model, { background, seed: 1 });
  const sampled = await explainer.values(row);
  const exact = await createExplainer(model, { background, seed: 1, exact: true }).values(row);
  const small = await createExplainer(model, { background: sliceRows(background, 0, 100), seed: 1 }).values(
    row,
  );
  expect([sampled.exact, exact.exact, small.exact]).toEqual([false, true, true]);
  expectClose(sampled.values, exact.values, 4 * Math.max(...sampled.errors!));
  expect(await explainer.values(row)).toEqual(sampled);
  const pairs = await explainer.interactions(row);
  expect(pairs.largestError).toBeGreaterThan(0);
  expect(pairs.values.reduce((sum, value) => sum + value, pairs.base)).toBeCloseTo(exact.outputs[0], 9);
});
