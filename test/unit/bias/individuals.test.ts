import fc from 'fast-check';
import { expect, test } from 'vitest';
import { measureConsistency } from '../../../src/core/individuals/consistency';
import { flipTest } from '../../../src/core/individuals/flip';
import { UNWATCHED } from '../../../src/core/job';
import { cellAt } from '../../../src/core/table/table';
import { cellsOf, cohortOf, simulate, tallied, type Row } from './people';

function measure(rows: Row[], neighbours: number, names = ['x', 'y', 'kind']) {
  const cohort = cohortOf(rows, names);
  const columns = cohort.features.map((column) => ({ column, weight: 1 }));
  return measureConsistency(
    { ...cohort, columns, neighbours, rawUnits: true, favoured: Int8Array.from(cellsOf(rows, 'favoured')) },
    UNWATCHED,
  );
}

const squared = (a: Row, b: Row) => (a.x - b.x) ** 2 + (a.y - b.y) ** 2 + Number(a.kind !== b.kind);
const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** By definition: the person, and the nearest others, with those tied for the last places sharing them. */
function bruteForce(rows: Row[], neighbours: number) {
  return mean(
    rows.map((person) => {
      const others = rows.filter((other) => other !== person);
      const last = others.map((other) => squared(person, other)).sort((a, b) => a - b)[neighbours - 2];
      const sure = [person, ...others.filter((other) => squared(person, other) < last)];
      const tied = others.filter((other) => squared(person, other) === last);
      const favoured =
        sure.length * mean(cellsOf(sure, 'favoured')) +
        (neighbours - sure.length) * mean(cellsOf(tied, 'favoured'));
      return 1 - Math.abs(person.favoured - favoured / neighbours);
    }),
  );
}

test('consistency and the closest pairs equal brute force, with ties, twins and counts', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.nat(1e6),
      fc.integer({ min: 8, max: 150 }),
      fc.integer({ min: 1, max: 12 }),
      fc.integer({ min: 2, max: 8 }),
      async (seed, count, span, neighbours) => {
        const rows = simulate(count, seed, ({ below, coin, oneOf }) => ({
          x: below(span),
          y: below(span),
          kind: oneOf('abc'),
          group: 'all',
          favoured: coin(),
        }));
        const [listed, counted] = [await measure(rows, neighbours), await measure(tallied(rows), neighbours)];
        expect(listed.consistency.value).toBeCloseTo(bruteForce(rows, neighbours), 10);
        expect(counted.consistency.value).toBeCloseTo(listed.consistency.value, 10);

        const favoured = rows.filter((row) => row.favoured);
        const nearest = tallied(rows.filter((row) => !row.favoured))
          .map((row) => Math.sqrt(Math.min(...favoured.map((other) => squared(row, other)))))
          .filter(Number.isFinite)
          .sort((a, b) => a - b);
        expect(listed.pairs).toHaveLength(Math.min(10, nearest.length));
        listed.pairs.forEach((pair, at) => {
          expect(pair.distance).toBeCloseTo(nearest[at], 9);
          expect(squared(rows[pair.refused], rows[pair.favoured])).toBeCloseTo(nearest[at] ** 2, 9);
          expect([rows[pair.refused].favoured, rows[pair.favoured].favoured]).toEqual([0, 1]);
        });
      },
    ),
    { numRuns: 60 },
  );
});

test('random decisions score what chance predicts', async () => {
  const rows = simulate(4000, 0, ({ coin, normal }) => ({ x: normal(), group: 'all', favoured: coin(0.3) }));
  const { consistency, byChance } = await measure(rows, 5, ['x']);
  expect(Math.abs(consistency.value - byChance)).toBeLessThan(0.01);
});

test('a missing number is unlike the mean that stands in for it', async () => {
  const rows = [-1, 1, 0, NaN].map((x) => ({ x, group: 'all', favoured: +Number.isNaN(x) }));
  expect((await measure(rows, 2, ['x'])).pairs[0]).toEqual({ refused: 2, favoured: 3, distance: 1 });
});

test('too few people and infinite values are refused by name', async () => {
  const rows = [1, 2, Infinity].map((x) => ({ x, group: 'all', favoured: 1 }));
  await expect(measure(rows, 5, ['x'])).rejects.toThrow(/Neighbourhoods of 5/);
  await expect(measure(rows, 2, ['x'])).rejects.toThrow(/"x" has an infinite value/);
});

test('a flip test counts exactly those whom the attribute decides', async () => {
  const rows = [0, 1, 2, 3].flatMap((skill) =>
    ['f', 'm'].map((group) => ({ group, skill, count: skill === 1 && group === 'f' ? 3 : 1 })),
  );
  const { changed, flips } = await flipTest(cohortOf(rows, ['group', 'skill']), async ([group, skill]) =>
    Int8Array.from(rows, (_, row) => +(Number(cellAt(skill, row)) + +(cellAt(group, row) === 'm') >= 2)),
  );
  expect(changed).toBeCloseTo(4 / 10);
  expect(flips).toEqual([
    { from: 'f', to: 'm', value: 'm', n: 6, gain: 0.5, lose: 0 },
    { from: 'm', to: 'f', value: 'f', n: 4, gain: 0, lose: 0.25 },
  ]);
});
