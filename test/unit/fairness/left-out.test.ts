import { expect, test } from 'vitest';
import { leftOutByGroup } from '../../../src/core/fairness/left-out';

/** Two large groups with decisions, and a third of this size with none. */
function withUndecided(size: number) {
  const codes = Int32Array.from({ length: 400 + size }, (_, row) => (row < 400 ? row % 2 : 2));
  const grouping = { columns: ['gender'], codes, values: [['f'], ['m'], ['Total']] };
  return leftOutByGroup((row) => row >= 400, [grouping], undefined, 0.1)[0];
}

test.each([1, 2, 4])('%i stray lines are counted, and fail nothing', (size) => {
  const { groups, gap } = withUndecided(size);
  expect([groups[2].missing, gap]).toEqual([size, undefined]);
});

test('a small group that gets no decisions fails', () => {
  expect(withUndecided(5).gap).toMatchObject({ more: 2, isBeyondTolerance: true });
});
