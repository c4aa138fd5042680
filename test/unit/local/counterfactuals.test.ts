import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createCounterfactualFinder } from '../../../src/core/explain/counterfactual/counterfactuals';
import { pointAt, pointsOf } from '../../../src/core/explain/local/points';
import { randomInt, seededRandom } from '../../../src/core/stats/random';
import { tableOf } from '../../../src/core/table/build';

const WIDTH = 4;
const VALUES = [0, 1, 2, 3, 4];
const WANTED = { least: 2, most: 4 };
const random = seededRandom(1);
const column = () => Array.from({ length: 500 }, () => randomInt(random, VALUES.length));
const rows = tableOf({ a: column(), b: column(), c: column(), d: column() });

const judgeBy = (score) => async (table) => {
  const scores = Float64Array.from(pointsOf(table), score);
  return { scores, decided: scores.map((value) => Number(value >= 0)) };
};
const finder = (score, directions = ['any', 'any', 'any', 'any'], verify = score) => {
  const freedoms = directions.map((direction: any) => ({ direction, isCategorical: false }));
  const find = createCounterfactualFinder({ data: { rows }, freedoms });
  return (point, wanted) => find(point, { judge: judgeBy(score), verify: judgeBy(verify) }, wanted);
};
const applied = (point, changes) => changes.reduce((next, { column, to }) => next.with(column, to), point);
const everyPoint = VALUES.flatMap((a) =>
  VALUES.flatMap((b) => VALUES.flatMap((c) => VALUES.map((d) => [a, b, c, d]))),
);
const four = (item) => fc.array<any>(item, { minLength: WIDTH, maxLength: WIDTH });

test('answers flip a linear model, keep to the rules, differ, and are as sparse as brute force finds', () =>
  fc.assert(
    fc.asyncProperty(
      four(fc.integer({ min: -3, max: 3 })),
      fc.integer({ min: -12, max: 12 }),
      four(fc.constantFrom('any', 'up', 'down', 'none')),
      fc.nat(499),
      async (weights, offset, directions, row) => {
        const score = (point) => weights.reduce((sum, weight, at) => sum + weight * point[at], offset);
        const point = pointAt(rows, row);
        const isAllowed = (to, at) =>
          to === point[at] || directions[at] === 'any' || directions[at] === (to > point[at] ? 'up' : 'down');
        const isAnswer = (other) => other.every(isAllowed) && score(other) >= 0 !== score(point) >= 0;
        const sizes = everyPoint
          .filter(isAnswer)
          .map((other) => other.filter((to, at) => to !== point[at]).length);

        const found = await finder(score, directions)(point, WANTED);
        expect(found[0]?.changes.length ?? Infinity).toBe(Math.min(...sizes));
        expect(new Set(found.map(({ changes }) => changes.map(({ column }) => column).join())).size).toBe(
          found.length,
        );
        for (const { changes } of found) {
          const changed = applied(point, changes);
          expect(isAnswer(changed)).toBe(true);
          for (const { column, to } of changes)
            expect(isAnswer(changed.with(column, to - Math.sign(to - point[column])))).toBe(false);
        }
      },
    ),
  ));

test('a flip is found where no single change moves the score', async () => {
  const score = ([a, b, c]) => (a >= 3 && b >= 3 && c >= 3 ? 1 : -1);
  const [{ changes }] = await finder(score)(new Float64Array(WIDTH), WANTED);
  expect(changes).toEqual([0, 1, 2].map((column) => ({ column, to: 3 })));
});

test("an answer that the model's own runtime does not confirm is dropped", async () => {
  const find = finder(
    ([a, b]) => Math.max(a, b) - 2,
    undefined,
    ([, b]) => b - 2,
  );
  expect((await find(new Float64Array(WIDTH), WANTED)).map(({ changes }) => changes)).toEqual([
    [{ column: 1, to: 2 }],
  ]);
});

test('a change that breaks a pattern in the data is marked, and comes last', async () => {
  const [a, b] = [column(), column()];
  const twins = tableOf({ a, twin: a, b });
  const judge = judgeBy(([a, , b]) => Math.max(a, b) - 4);
  const freedoms = twins.columns.map(() => ({ direction: 'any' as const, isCategorical: false }));
  const find = createCounterfactualFinder({ data: { rows: twins }, freedoms });
  const found = await find(Float64Array.of(1, 1, 0), { judge, verify: judge }, WANTED);
  expect(found.map(({ changes, unusual }) => [changes[0].column, unusual])).toEqual([
    [2, false],
    [0, true],
  ]);
});
