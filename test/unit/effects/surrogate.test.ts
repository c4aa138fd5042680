import { expect, test } from 'vitest';
import { predictionScorer } from '../../../src/core/explain/scorer';
import { bornAgainTree } from '../../../src/core/effects/surrogate/born-again';
import { randomInt, seededRandom } from '../../../src/core/stats/random';
import { branchText, leavesOf } from '../../../src/features/effects/document/surrogate';
import { formulaModel, madeRows } from './cases';

const random = seededRandom(1);
const data = madeRows(2000, () => [
  random() < 0.1 ? NaN : randomInt(random, 10),
  'abc'[randomInt(random, 3)],
  random(),
]);
const grow = (formula: (...cells: any[]) => number, leaves: number) =>
  bornAgainTree(predictionScorer(formulaModel(3, formula), 0), data, { leaves, threshold: 0.5, seed: 0 });

test("a model that is a small tree comes back as itself, in the data's words", async () => {
  const { tree, fidelity } = await grow((x, kind) => (x > 4 ? (kind === 'b' ? 0.7 : 0.9) : 0.1), 8);
  const rules = leavesOf(tree).map(
    ({ path, leaf }) => `${path.map(branchText).join(', ')}: ${leaf.score!.toFixed(6)}`,
  );
  expect(rules.sort()).toEqual([
    'x0 > 4.5, x1 is a or c: 0.900000',
    'x0 > 4.5, x1 is b: 0.700000',
    'x0 ≤ 4.5 or missing: 0.100000',
  ]);
  expect(fidelity).toMatchObject({ rows: 600, r2: expect.closeTo(1, 9), agreement: { value: 1 } });
});

test('one split explains three quarters of a uniform line', async () => {
  expect((await grow((_, __, x) => x, 2)).fidelity.r2).toBeCloseTo(0.75, 1);
});

test('a constant model has no R²', async () => {
  const { tree, fidelity } = await grow(() => 0.3, 8);
  expect([tree.children, fidelity.r2]).toEqual([undefined, null]);
});
