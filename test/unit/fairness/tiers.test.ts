import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { auditEveryCriterion, auditFairness } from '../../../src/core/fairness/audit';
import { isAlarm } from '../../../src/core/fairness/check';
import { auditQuantities } from '../../../src/core/fairness/regression';
import { randomNormal, seededRandom } from '../../../src/core/stats/random';
import { sumOf } from '../../../src/core/stats/sums';
import { auditAmongUnrelated } from '../../support/dilution';
import { groupingOf, OPTIONS } from '../../support/fairness';

const random = seededRandom(19);
const drawn = (rows: number, value: (row: number) => number) =>
  Array.from({ length: rows }, (_, row) => value(row));

describe('among three unrelated attributes', () => {
  test('20% against 40%, with 200 people a side, fails at least 88 times in 100', async () => {
    const TRIALS = 100;
    const groups = [0.2, 0.4].map((chance) => ({ people: 200, chance }));
    let found = 0;
    for (let trial = 0; trial < TRIALS; trial++)
      found += Number((await auditAmongUnrelated(random, groups)).attributes[0].checks[0].verdict === 'fail');
    expect(found / TRIALS).toBeGreaterThanOrEqual(0.88);
  }, 120_000);

  test('a group selected 0 times in 20 fails', async () => {
    const groups = [...Array(4).fill({ people: 500, chance: 0.4 }), { people: 20, chance: 0 }];
    expect((await auditAmongUnrelated(random, groups)).attributes[0].checks[0]).toMatchObject({
      verdict: 'fail',
      pair: { lower: { group: 4, size: 20 } },
    });
  });
});

test('the allowances of an audit add up to 5%, however many attributes and groups it has', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.integer({ min: 2, max: 4 }), { minLength: 1, maxLength: 5 }),
      fc.constantFrom(undefined, 'equalized-odds', 'calibration', 'fnr-parity'),
      async (sizes, chosen: any) => {
        const groupings = sizes.map((size, at) =>
          groupingOf(
            `g${at}`,
            drawn(60, (row) => row % size),
          ),
        );
        const [decided, truth] = [0, 1].map(() => Int8Array.from(drawn(60, () => Number(random() < 0.5))));
        const decisions = { decided, truth, scores: Float64Array.from(drawn(60, random)) };
        const { attributes } = await auditEveryCriterion(decisions, groupings, { ...OPTIONS, chosen });
        expect(sumOf(attributes.flatMap(({ allowances }) => Object.values(allowances)))).toBeCloseTo(
          0.05,
          12,
        );
      },
    ),
    { seed: 19, numRuns: 25 },
  ));

/** `rates[a][b]`, each of `size` people exactly. */
async function crossed(rates: number[][], size: number | number[][] = 2000, options: object = {}) {
  const cells = rates.flatMap((row, a) =>
    row.flatMap((rate, b) => {
      const people = typeof size === 'number' ? size : size[a][b];
      return [0, 1].map((yes) => ({ a, b, yes, people: Math.round(people * (yes ? rate : 1 - rate)) }));
    }),
  );
  const decisions = {
    decided: Int8Array.from(cells, ({ yes }) => yes),
    people: Float64Array.from(cells, ({ people }) => people),
  };
  const groupings = (['a', 'b'] as const).map((name) =>
    groupingOf(
      name,
      cells.map((cell) => cell[name]),
    ),
  );
  const { attributes } = await auditFairness(decisions, groupings, { ...OPTIONS, ...options });
  const [a, b, both] = attributes.map(({ checks }) => checks[0]);
  return { a, b, both };
}

describe('an intersection', () => {
  const odds = (logit: number) => 1 / (1 + Math.exp(-logit));

  test.each([
    [
      'one part alone',
      [
        [0.2, 0.2],
        [0.5, 0.5],
      ],
    ],
    [
      'gaps that add up in points',
      [
        [0.1, 0.4],
        [0.4, 0.7],
      ],
    ],
    ['gaps that add up in odds', [-4, -2, 0].map((a) => [-1, 0, 1.5].map((b) => odds(a + b)))],
  ])('adds nothing to %s', async (_, rates) => {
    expect((await crossed(rates)).both).toMatchObject({ verdict: 'fail', explained: true });
  });

  test('names the one group that fares badly, and what its parts would give it', async () => {
    const { a, both } = await crossed([
      [0.1, 0.4],
      [0.4, 0.4],
    ]);
    expect([a.verdict, isAlarm(both)]).toEqual(['fail', true]);
    expect(both).toMatchObject({
      pair: { lower: { group: 0 } },
      surprise: { group: 0, rate: 0.1, expected: expect.closeTo(0.4, 3) },
      affected: { groups: [0], people: expect.closeTo(600, 0) },
    });
  });

  test('finds a small group that nobody of is selected, beside a failing part', async () => {
    const sizes = [
      [3000, 3000, 40],
      [3000, 3000, 1000],
    ];
    const { both } = await crossed(
      [
        [0.35, 0.35, 0],
        [0.5, 0.5, 0.5],
      ],
      sizes,
    );
    expect(both.surprise).toMatchObject({ group: 2, rate: 0 });
  });

  test.each([
    [
      'opposite gaps that cancel',
      [
        [0.2, 0.4],
        [0.4, 0.2],
      ],
    ],
    [
      'small gaps that compound',
      [
        [0.36, 0.425],
        [0.425, 0.5],
      ],
    ],
  ])('is the only alarm for %s', async (_, rates) => {
    expect(Object.values(await crossed(rates)).map(isAlarm)).toEqual([false, false, true]);
  });

  test('of a quantity adds something only where the means do not add up', async () => {
    const [a, b] = [1, 2].map((bit) => drawn(4000, (row) => Number((row & bit) > 0)));
    const explainedWith = async (extra: number) => {
      const scores = Float64Array.from(
        a,
        (_, row) => a[row] + b[row] + extra * a[row] * b[row] + randomNormal(random),
      );
      const { attributes } = await auditQuantities(
        { scores },
        [groupingOf('a', a), groupingOf('b', b)],
        OPTIONS,
      );
      return attributes[2].checks[0].explained;
    };
    expect([await explainedWith(0), await explainedWith(-1)]).toEqual([true, undefined]);
  });
});

describe('the pair that is named', () => {
  test('is not a tiny one, though the widest gap is', async () => {
    const { a } = await crossed([[0.45], [0.5], [0], [1]], [[500], [500], [2], [1]]);
    expect(a).toMatchObject({
      verdict: 'inconclusive',
      difference: 1,
      pair: { lower: { group: 0 }, higher: { group: 1 } },
    });
  });

  test('counts all the groups that fall behind the better one', async () => {
    const { a } = await crossed([[0.1], [0.3], [0.48], [0.5]], [[1000], [2000], [1000], [4000]]);
    expect(a.affected).toEqual({ groups: [0, 1], people: expect.closeTo(0.4 * 1000 + 0.2 * 2000, 6) });
  });

  test('always has the reference group in it', async () => {
    const rates = [[0.36], [0.42], [0.5]];
    expect((await crossed(rates, 50_000)).a).toMatchObject({ verdict: 'fail', ratio: 0.72 });
    const { a } = await crossed(rates, 50_000, { references: [{ column: 'a', value: '1' }] });
    expect(a).toMatchObject({ verdict: 'pass', ratio: 0.84 });
  });
});
