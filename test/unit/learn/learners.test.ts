import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Cancelled } from '../../../src/core/errors';
import { binColumn } from '../../../src/core/learn/bins';
import { fitBooster } from '../../../src/core/learn/booster';
import { fitLinear } from '../../../src/core/learn/linear';
import { fitTree } from '../../../src/core/learn/tree';
import { seededRandom } from '../../../src/core/stats/random';
import { columnOf, tableOf } from '../../../src/core/table/build';

const random = seededRandom(1);
const many = <T>(cell: (row: number) => T) => Array.from({ length: 400 }, (_, row) => cell(row));
const sex = many((row) => ['Male', ' male', 'Female', '?'][row % 4]);
const age = many((row) => (row % 9 === 0 ? NaN : Math.round(20 + 40 * random())));
const table = tableOf({ sex, age, constant: many(() => 0.1), empty: many(() => NaN) });
const target = many((row) => Number(random() < (row % 4 < 2 ? 0.8 : 0.2)));
const binary = { task: 'binary', target } as const;
const closeTo = (values: ArrayLike<number>) => Array.from(values, (value) => expect.closeTo(value, 6));

describe.each([fitBooster, fitTree, fitLinear])('$name', (fit) => {
  const scoresOf = async (training: any, rows = table) => [
    ...(await (await fit(table, training)).predict(rows)),
  ];

  it('names its inputs, and is the same every time', async () => {
    expect((await fit(table, binary)).inputs.map(({ name }) => name)).toEqual([
      'sex',
      'age',
      'constant',
      'empty',
    ]);
    expect(await scoresOf(binary)).toEqual(await scoresOf(binary));
  });

  it('takes spellings of a category as one, and scores categories that it never saw', async () => {
    const same = (cell: number) => Array(6).fill(cell);
    const rows = tableOf({
      sex: ['Male', 'MALE ', '?', NaN, 'Female', 'new'],
      age: same(40),
      constant: same(0.1),
      empty: same(1),
    });
    const [male, shouted, marked, blank, female, unseen] = await scoresOf({ ...binary, maxDepth: 1 }, rows);
    expect([shouted, blank]).toEqual([male, marked]);
    expect(male - female).toBeGreaterThan(0.4);
    expect(unseen).not.toBeNaN();
  });

  it('leaves out rows by list, by weight and by a missing outcome alike', async () => {
    const listed = await scoresOf({ ...binary, rows: many((row) => row).slice(100) });
    expect(await scoresOf({ ...binary, weights: many((row) => Number(row >= 100)) })).toEqual(listed);
    expect(await scoresOf({ ...binary, target: many((row) => (row < 100 ? NaN : target[row])) })).toEqual(
      listed,
    );
  });

  it('takes counts as repeated rows', async () => {
    const weights = many((row) => 1 + (row % 3));
    const training = { task: 'regression', target: many((row) => Math.sin(row)), trees: 5, maxDepth: 3 };
    const repeated = await scoresOf({
      ...training,
      rows: weights.flatMap((count, row) => Array(count).fill(row)),
    });
    expect(await scoresOf({ ...training, weights, weightsAreCounts: true })).toEqual(closeTo(repeated));
  });

  it('copes with a single outcome, and with outcomes that one column separates', async () => {
    expect(await scoresOf({ ...binary, target: many(() => 1) })).toEqual(closeTo(many(() => 1)));
    const separable = many((row) => Number(row % 4 === 2));
    expect((await scoresOf({ ...binary, target: separable, l2: 0 })).map(Math.round)).toEqual(separable);
  });

  it('refuses what it cannot learn, and can be cancelled', async () => {
    await expect(fit(table, { ...binary, rows: [] })).rejects.toThrow(/no rows/);
    await expect(fit(table, { ...binary, target: many(() => 2) })).rejects.toThrow(/outcome 2/);
    await expect(fit(table, { ...binary, weights: many(() => -1) })).rejects.toThrow(/weight -1/);
    const job = { progress: () => undefined, checkpoint: () => Promise.reject(new Cancelled()) };
    await expect(fit(table, binary, job)).rejects.toThrow(Cancelled);
  });
});

it('covers are the weight through each node', async () => {
  const { structure } = await fitBooster(table, { ...binary, weights: many(() => 0.5), trees: 3 });
  const { cover, feature, right } = structure.predictor as any;
  expect(cover[0]).toBe(200);
  feature.forEach((tested: number, node: number) => {
    if (tested >= 0) expect(cover[node + 1] + cover[right[node]]).toBe(cover[node]);
  });
});

it('a stump finds the best of all sets of categories', async () => {
  const squaredError = (values: number[]) => {
    const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
    return values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  };
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.nat(5), fc.nat(20)), { minLength: 2, maxLength: 40, size: 'max' }),
      async (rows) => {
        const kinds = tableOf({ kind: rows.map(([kind]) => `k${kind}`) });
        const target = rows.map(([, value]) => value);
        const scores = await (
          await fitTree(kinds, { task: 'regression', target, maxDepth: 1 })
        ).predict(kinds);
        const side = (set: number, bit: number) =>
          target.filter((_, row) => ((set >> rows[row][0]) & 1) === bit);
        const errors = [...Array(64).keys()].map(
          (set) => squaredError(side(set, 0)) + squaredError(side(set, 1)),
        );
        expect(scores.reduce((sum, score, row) => sum + (score - target[row]) ** 2, 0)).toBeCloseTo(
          Math.min(...errors),
          6,
        );
      },
    ),
  );
});

it('an unlimited tree reproduces any function of a column, extreme and missing values included', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(fc.double(), { minLength: 1, comparator: 'SameValueZero', maxLength: 200, size: 'max' }),
      async (x) => {
        const [rows, target] = [tableOf({ x }), x.map((_, row) => row)];
        expect([...(await (await fitTree(rows, { task: 'regression', target })).predict(rows))]).toEqual(
          target,
        );
      },
    ),
  );
});

it('bins a column once, and spends its bins evenly beside a dominant value', () => {
  const column = columnOf(
    'gain',
    Array.from({ length: 20_000 }, (_, row) => (row % 10 ? 0 : row)),
  );
  const { bins, binCount } = binColumn(column);
  expect(binColumn(column).bins).toBe(bins);
  expect(binCount).toBeGreaterThan(240);
  expect(
    Math.max(...[...Array(binCount).keys()].slice(2).map((bin) => bins.filter((b) => b === bin).length)),
  ).toBeLessThan(20);
});
