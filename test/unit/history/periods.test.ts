import { expect, test } from 'vitest';
import { periodsOf } from '../../../src/core/history/periods';
import { columnOf } from '../../../src/core/table/build';
import type { Cell } from '../../../src/core/table/table';

function months(cells: Cell[], order?: 'day-first') {
  const { codes, labels } = periodsOf(columnOf('when', cells), 'month', order);
  return Array.from(codes, (code) => labels[code]);
}

test.each<[Cell, Cell]>([
  ['2024-01-31', '2024-02-03'],
  ['2024-01-31T23:30:00+09:00', '2024-02-03 08:00:00'],
  ['2024/1/31', '2024.02.03'],
  ['31/01/2024', '03/02/2024'],
  ['1/31/2024', '2/3/2024 8:00 AM'],
  ['31.01.2024', '3.2.2024'],
  ['31-Jan-2024', '3rd February 2024'],
  ['Jan 31, 2024', 'Feb 2024'],
  ['2024年1月31日', '2024년 2월 3일'],
  [20240131, 20240203],
])('%s and %s are in January and February', (...cells) =>
  expect(months(cells)).toEqual(['2024-01', '2024-02']),
);

test('a date that reads both ways is refused until the order is given', () => {
  expect(() => months(['01/02/2024', '03/04/2024'])).toThrow(/"01\/02\/2024".*day or the month first/);
  expect(months(['01/02/2024'], 'day-first')).toEqual(['2024-02']);
});

test.each([[['2024-01-31', 'soon']], [['31/01/2024', '01/31/2024']], [[45322, 45323]]])(
  '%j is refused by value',
  (cells) => {
    expect(() => months(cells)).toThrow(/cannot be read as a date/);
  },
);

test('the period fits the dates, and a missing date is in none', () => {
  expect(periodsOf(columnOf('year', [2021, 2023, NaN]))).toEqual({
    period: 'year',
    labels: ['2021', '2023'],
    codes: Int32Array.of(0, 1, -1),
  });
  const days = Array.from({ length: 700 }, (_, day) => new Date(Date.UTC(2022, 0, 1 + day)).toISOString());
  expect(periodsOf(columnOf('when', days)).labels).toHaveLength(8);
});
