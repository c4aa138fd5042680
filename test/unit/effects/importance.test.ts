import fc from 'fast-check';
import { expect, test } from 'vitest';
import { correlatedGroups } from '../../../src/core/effects/importance/correlated';
import type { Loss } from '../../../src/core/effects/importance/losses';
import { permutationImportance } from '../../../src/core/effects/importance/permutation';
import { rankAttributions } from '../../../src/core/effects/importance/ranking';
import { randomInt, randomNormal, seededRandom } from '../../../src/core/stats/random';
import { asBlackBox, expectClose, randomForest, randomRows } from '../shap/cases';
import { formulaModel, madeRows } from './cases';

test('following only the rows that turn off their path gives what predicting afresh does', () =>
  fc.assert(
    fc.asyncProperty(
      fc.nat(),
      fc.integer({ min: 0, max: 7 }),
      fc.constantFrom(1, 3),
      async (seed, depth, leafWidth) => {
        const random = seededRandom(seed);
        const model = randomForest(random, { inputCount: 6, treeCount: 4, depth, margins: 3, leafWidth });
        const data = {
          rows: randomRows(random, 6, 70, (seed % 2) / 10),
          weights: new Float64Array(70).map(random),
        };
        const loss: Loss = (scores, at, row) =>
          (scores[at] + 2 * scores[at + 1] - scores[at + 2] - row / 40) ** 2;
        const options = { groups: [[0], [1, 4], [2], [5, 3]], repeats: 1 + (seed % 9), seed };
        const [walked, predicted] = await Promise.all(
          [model, asBlackBox(model)].map((each) => permutationImportance(each, data, loss, options)),
        );
        expectClose(
          walked.importances.map(({ value }) => value),
          predicted.importances.map(({ value }) => value),
        );
      },
    ),
    { numRuns: 40 },
  ));

test('intervals cover the true importance about 95 times in 100', async () => {
  const random = seededRandom(1);
  const model = formulaModel(1, (x) => x);
  let covered = 0;
  for (let seed = 0; seed < 200; seed++) {
    const data = madeRows(300, () => [randomNormal(random)]);
    const truth = (await model.predict(data.rows)).map((x) => x + randomNormal(random) / 2);
    const loss: Loss = (scores, at, row) => (scores[at] - truth[row]) ** 2;
    const [{ low, high }] = (
      await permutationImportance(model, data, loss, { groups: [[0]], repeats: 5, seed })
    ).importances;
    // Shuffling adds E(x − x′)² = 2.
    covered += +(low <= 2 && 2 <= high);
  }
  expect(covered).toBeGreaterThanOrEqual(182);
  expect(covered).toBeLessThanOrEqual(199);
});

test('ranks are certain between distant columns, and shared between close or tied ones', () => {
  const random = seededRandom(2);
  const sizes = [5, 1, 1, 0, 0];
  const values = new Float64Array(500 * 5).map((_, at) => sizes[at % 5] * randomNormal(random));
  const ranks = rankAttributions(values, new Float64Array(500).fill(1), random).map(({ rank }) => [
    rank.low,
    rank.high,
  ]);
  expect(ranks).toEqual([
    [1, 1],
    [2, 3],
    [2, 3],
    [4, 5],
    [4, 5],
  ]);
});

test('columns are grouped through monotone and categorical links, and not by chance', () => {
  const random = seededRandom(3);
  const data = madeRows(800, (row) => {
    const [x, level] = [randomNormal(random), randomInt(random, 6)];
    return [x, level, random(), -Math.exp(3 * x + random()), 'fbdace'[level], `id ${row}`];
  });
  expect(correlatedGroups(data, 0.7).sort()).toEqual([[0, 3], [1, 4], [2], [5]]);
});
