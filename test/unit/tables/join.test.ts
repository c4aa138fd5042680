import { expect, it } from 'vitest';
import { tableOf } from '../../../src/core/table/build';
import { joinTables } from '../../../src/core/table/join';
import { cellsOf } from './files';

function join(left: any, right: any): any {
  const { table, unmatched } = joinTables(tableOf(left), tableOf(right), { left: 'id', right: 'key' });
  return { ...cellsOf(table), unmatched };
}

it('keeps the left rows in order, and counts those without a match', () => {
  expect(
    join({ id: [3, 1, 9, NaN, 3] }, { key: [1, 3, NaN], sex: ['F', 'M', 'F'], age: [20, 30, 40] }),
  ).toEqual({
    id: [3, 1, 9, NaN, 3],
    sex: ['M', 'F', NaN, NaN, 'M'],
    age: [30, 20, NaN, NaN, 30],
    unmatched: 2,
  });
});

it('matches keys however they are spelled', () => {
  expect(join({ id: [7, 8, 9] }, { key: ['007', ' 8', '9.0'], n: [1, 2, 3] }).n).toEqual([1, 2, 3]);
  expect(join({ id: ['ab1 '] }, { key: ['AB1'], n: [1] }).n).toEqual([1]);
});

it('tells apart long ids, and ids that differ only in case', () => {
  const long = ['9007199254740992', '9007199254740993'];
  expect(join({ id: long }, { key: long.toReversed(), n: [1, 2] }).n).toEqual([2, 1]);
  expect(join({ id: ['Ab', 'aB', 'ab'] }, { key: ['aB', 'Ab'], n: [1, 2] }).n).toEqual([2, 1, NaN]);
});

it('keeps one copy of a column on which both files agree', () => {
  expect(join({ id: [1], sex: ['F'] }, { key: [1], Sex: ['f'] })).toEqual({
    id: [1],
    sex: ['F'],
    unmatched: 0,
  });
});

it('refuses repeated keys, rounded keys and columns that disagree', () => {
  expect(() => join({ id: [7] }, { key: ['7', '07'] })).toThrow(/"07" is in column "key".*more than once/);
  expect(() => join({ id: [2 ** 60] }, { key: [1] })).toThrow(/last digits were lost/);
  expect(() => join({ id: [1], sex: ['F'] }, { key: [1], sex: ['M'] })).toThrow(/"sex".*"F".*"M"/);
});
