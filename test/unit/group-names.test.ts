import { expect, test } from 'vitest';
import { groupName } from '../../src/present/groups';

test.each([
  ['SeniorCitizen', '1', 'SeniorCitizen = 1'],
  ['is_aged', '0', 'is_aged = 0'],
  ['age', '18', 'age 18'],
  ['age', 'under 25', 'age under 25'],
])('in %s, %s is "%s"', (column, value, name) => {
  expect(groupName([column], [value])).toBe(name);
});
