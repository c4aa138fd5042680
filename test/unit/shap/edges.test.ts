import { describe, expect, it } from 'vitest';
import { createExplainer } from '../../../src/core/explain/shap/explainer';
import type { Model } from '../../../src/core/model/model';
import type { TreeEnsemble } from '../../../src/core/model/trees';
import { seededRandom } from '../../../src/core/stats/random';
import { sliceRows } from '../../../src/core/table/table';
import { asBlackBox, expectClose, modelOf, randomForest, randomRows } from './cases';

const random = seededRandom(2);
const model = randomForest(random, { inputCount: 4, treeCount: 6, depth: 4, margins: 2 });
const rows = randomRows(random, 4, 10);
const none = sliceRows(rows, 0, 0);

describe('an explainer', () => {
  it.each([
    [{ background: none }, 'has no rows'],
    [{ background: rows, backgroundWeights: new Float64Array(10) }, 'not all zero'],
    [{ background: rows, backgroundWeights: new Float64Array(10).fill(-1) }, 'none negative'],
    [{ background: rows, backgroundWeights: Float64Array.of(1) }, 'one number per row'],
    [{ output: 2 }, 'no output 2'],
  ])('refuses bad options: %#', (options, message) => {
    expect(() => createExplainer(model, { ...options, seed: 1 })).toThrow(message);
  });

  it('refuses path-dependent values without covers', () => {
    const bare = modelOf(4, { ...(model.structure!.predictor as TreeEnsemble), cover: undefined });
    expect(() => createExplainer(bare, { seed: 1 })).toThrow('training weight of each tree node');
  });

  it('refuses an answer too large to hold', async () => {
    const explainer = createExplainer(model, { seed: 1 });
    await expect(explainer.interactions({ ...rows, rowCount: 2 ** 25 })).rejects.toThrow('too many');
  });

  it('refuses scores that are not numbers', async () => {
    const broken: Model = {
      ...asBlackBox(model),
      predict: async ({ rowCount }) => new Float64Array(2 * rowCount).fill(NaN),
    };
    await expect(createExplainer(broken, { background: rows, seed: 1 }).values(rows)).rejects.toThrow(
      'returned NaN',
    );
  });

  it.each([model, asBlackBox(model)])('gives the base for no rows: %#', async (subject) => {
    const { base, values } = await createExplainer(subject, { background: rows, seed: 1 }).values(none);
    const scores = await model.predict(rows);
    expect(base).toBeCloseTo(
      scores.reduce((sum, score, i) => sum + (i % 2 ? 0 : score / 10), 0),
      12,
    );
    expect(values).toHaveLength(0);
  });

  it('explains the difference of a binary model’s two margins', async () => {
    const binary: Model = { ...model, task: 'binary', outputCount: 1 };
    const [first, second] = await Promise.all(
      [0, 1].map((output) => createExplainer(model, { output, seed: 1 }).values(rows)),
    );
    const { values } = await createExplainer(binary, { seed: 1 }).values(rows);
    expectClose(
      values,
      second.values.map((value, i) => value - first.values[i]),
    );
  });
});
