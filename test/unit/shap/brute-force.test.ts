import fc from 'fast-check';
import { describe, it } from 'vitest';
import { createExplainer } from '../../../src/core/explain/shap/explainer';
import type { Model } from '../../../src/core/model/model';
import { randomInt, seededRandom, type Random } from '../../../src/core/stats/random';
import { sliceRows } from '../../../src/core/table/table';
import { bruteForceShapley } from '../../support/shapley';
import {
  asBlackBox,
  expectClose,
  featuresOf,
  meansByGroup,
  modelOf,
  randomForest,
  randomRows,
} from './cases';

async function expectDefinition(model: Model, random: Random, { pathDependent = false, missing = 0.1 } = {}) {
  const inputCount = model.inputs.length;
  const rows = randomRows(random, inputCount, 1 + randomInt(random, 6), missing);
  const background = pathDependent
    ? undefined
    : randomRows(random, inputCount, 1 + randomInt(random, 20), missing);
  const backgroundWeights = background && Float64Array.from({ length: background.rowCount }, random);
  const options = { background, backgroundWeights, output: randomInt(random, model.outputCount), seed: 1 };
  const expected = await bruteForceShapley(model, rows, options);
  const explainer = createExplainer(model, options);

  const { base, outputs, values } = await explainer.values(rows);
  expectClose([base, ...outputs, ...values], [expected.base, ...expected.outputs, ...expected.values]);
  expectClose((await explainer.interactions(rows)).values, expected.interactions());

  const weights = Float64Array.from({ length: rows.rowCount }, random);
  const codes = Int32Array.from(weights, () => randomInt(random, 3));
  const summary = await explainer.summary(rows, { weights, groupings: [{ codes, count: 3 }], meanAbs: true });
  expectClose(summary.groupMeans[0], meansByGroup(expected.values, codes, 3, weights));
  expectClose(
    summary.meanAbs!,
    meansByGroup(
      expected.values.map(Math.abs),
      codes.map(() => 0),
      1,
      weights,
    ),
  );
}

const forests = fc
  .record({
    inputCount: fc.integer({ min: 1, max: 6 }),
    treeCount: fc.integer({ min: 1, max: 5 }),
    depth: fc.integer({ min: 0, max: 7 }),
    margins: fc.integer({ min: 1, max: 3 }),
    wideLeaves: fc.boolean(),
  })
  .map((shape) => ({ ...shape, leafWidth: shape.wideLeaves ? shape.margins : 1 }));
const randoms = fc.nat().map(seededRandom);

describe('SHAP values, interactions and summaries match the definition', () => {
  it('for trees', () =>
    fc.assert(
      fc.asyncProperty(forests, randoms, fc.boolean(), (shape, random, pathDependent) =>
        expectDefinition(randomForest(random, shape), random, { pathDependent }),
      ),
    ));

  it('for trees with many rows', () =>
    fc.assert(
      fc.asyncProperty(forests, randoms, fc.boolean(), async (shape, random, pathDependent) => {
        const model = randomForest(random, { ...shape, depth: 2 * shape.depth });
        const rows = randomRows(random, shape.inputCount, 1 + randomInt(random, 3000));
        const background = pathDependent ? undefined : sliceRows(rows, 0, 500);
        const expected = await bruteForceShapley(model, sliceRows(rows, rows.rowCount - 1, rows.rowCount), {
          background,
        });
        const explainer = createExplainer(model, { background, seed: 1 });
        expectClose((await explainer.values(rows)).values.slice(-shape.inputCount), expected.values);
        expectClose(
          (await explainer.interactions(rows)).values.slice(-(shape.inputCount ** 2)),
          expected.interactions(),
        );
      }),
      { numRuns: 40 },
    ));

  it('for a black box with few inputs', () =>
    fc.assert(
      fc.asyncProperty(forests, randoms, (shape, random) =>
        expectDefinition(asBlackBox(randomForest(random, shape)), random),
      ),
      { numRuns: 30 },
    ));

  it('for linear models', () =>
    fc.assert(
      fc.asyncProperty(forests, randoms, ({ inputCount, margins }, random) => {
        const base = Float64Array.from({ length: margins }, random);
        const weights = Array.from(base, () =>
          Float64Array.from(featuresOf(inputCount), () => random() - 0.5),
        );
        return expectDefinition(modelOf(inputCount, { kind: 'linear', base, weights }), random, {
          missing: 0,
        });
      }),
      { numRuns: 30 },
    ));
});
