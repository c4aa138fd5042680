import { expect, test } from 'vitest';
import { groupBy, withIntersections } from '../../../src/core/fairness/groups';
import { tableOf } from '../../../src/core/table/build';
import { groupingOf } from '../../support/fairness';

const column = (name: string, cells: any[]) => tableOf({ [name]: cells }).columns[0];
const named = ({ codes, values }: ReturnType<typeof groupBy>) =>
  Array.from(codes, (code) => values[code].join());
const upTo = (count: number, from = 0) => Array.from({ length: count }, (_, at) => from + at);

test('ages fall into bands that start at 25, 40 and 60', () => {
  const names = named(groupBy(column('age', upTo(60, 18))));
  expect([24, 25, 39, 40, 59, 60].map((age) => names[age - 18])).toEqual([
    'under 25',
    '25–39',
    '25–39',
    '40–59',
    '40–59',
    '60 and over',
  ]);
});

test('other numbers fall into quartiles, unless they are few, or are codes', () => {
  expect(groupBy(column('income', upTo(100))).values.flat()).toEqual([
    'under 25',
    '25–49',
    '50–74',
    '75 and over',
  ]);
  expect(groupBy(column('income', upTo(10))).values).toHaveLength(10);
  expect(groupBy(column('race', upTo(30))).values).toHaveLength(30);
});

test('given edges start bands, in any order, and empty bands are no groups', () => {
  expect(named(groupBy(column('x', [0.5, 1, 1.5, 9]), [2, 1, 5]))).toEqual([
    'under 1',
    '1 to under 2',
    '1 to under 2',
    '5 and over',
  ]);
  expect(() => groupBy(column('sex', ['F', 'M']), [1])).toThrow(/holds text/);
});

test('missing values form a group, and spellings of one value do not', () => {
  expect(named(groupBy(column('sex', ['F', ' f', 'F', NaN, '?', 'M'])))).toEqual([
    'F',
    'F',
    'F',
    '(missing)',
    '(missing)',
    'M',
  ]);
  expect(named(groupBy(column('x', [1, NaN]), [1]))).toEqual(['1 and over', '(missing)']);
});

test('too many values are refused', () => {
  expect(() =>
    groupBy(
      column(
        'name',
        upTo(1001).map((at) => `n${at}`),
      ),
    ),
  ).toThrow(/more than 1000/);
});

test('intersections hold the combinations that occur', () => {
  const [, both] = withIntersections([groupingOf('a', [0, 0, 1, 1]), groupingOf('b', [0, 1, 1, 1])]);
  expect(named(both)).toEqual(['0,0', '0,1', '1,1', '1,1']);
  expect(both.values).toHaveLength(3);
});

test('up to four attributes are fully crossed, and more only in pairs', () => {
  const count = (attributes: number) =>
    [...withIntersections(upTo(attributes).map((at) => groupingOf(`a${at}`, [0, 1])))].length;
  expect([count(4), count(5)]).toEqual([15, 5 + 10]);
});

test.each([
  ['takes turns between two ranges', (row: number) => (row % 2 ? 1e6 + row : row)],
  ['is empty in every other row', (row: number) => (row % 2 ? row : NaN)],
  ['is all but empty', (row: number) => (row % 2000 === 1 ? row : NaN)],
])('a long column that %s is banded into quarters', (_, cellAt) => {
  const cells = upTo(80_000).map(cellAt);
  const present = named(groupBy(column('income', cells))).filter((_, row) => !Number.isNaN(cells[row]));
  const shares = [...new Set(present)].map(
    (band) => present.filter((own) => own === band).length / present.length,
  );
  expect(shares).toEqual(Array(4).fill(expect.closeTo(0.25, 2)));
});
