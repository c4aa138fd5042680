import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mergesOf, withMerges } from '../../../src/core/prepare/merge';
import { replay } from '../../../src/core/prepare/replay';
import { cellAt } from '../../../src/core/table/table';
import { scratch } from '../../support/cli';
import { FIXTURES, preparedColumns, readerOf, tableOf } from './corpus';

const { prelude, files, cases } = JSON.parse(readFileSync(join(FIXTURES, 'merges.json'), 'utf8'));

async function replayed(code: string, more = {}) {
  const folder = scratch({ ...files, ...more });
  const [{ recipe, source }] = (await readerOf(folder).analyze([`${prelude}${code}\nSVC().fit(X, X)`])).fits;
  const [own, ...seconds] = await Promise.all(
    [source!, ...mergesOf(recipe!).map((step) => step.source)].map((each) => tableOf(each, folder)),
  );
  return replay(recipe!, withMerges(recipe!, own, seconds));
}

test.each<{ code: string; rows: unknown[][] }>(cases)('as pandas: $code', async ({ code, rows }) => {
  const result = await replayed(code);
  expect(result.refusals).toEqual([]);
  const columns = preparedColumns(result);
  expect(Array.from(result.trainedOn!, (row) => columns.map((column) => cellAt(column, row)))).toEqual(
    rows.map((row) => row.map((cell) => cell ?? NaN)),
  );
});

test.each([
  [
    'X = people.merge(loans, on="person")[["sum"]]',
    /line 5, where a row may match several rows of loans.csv/,
  ],
  ['X = loans.merge(people, how="outer")[["pay"]]', /merge\(\) on line 5/],
  ['X = pd.to_datetime(loans["made"]).astype("int64").to_frame()', /this use of the dates read on line 5/],
  ['X = pd.to_datetime(loans["made"]).to_frame()', /this use of the dates read on line 5/],
  ['X = pd.to_datetime(loans["made"], format="%Y-%d-%m").dt.day.to_frame()', /format of dates on line 5/],
  ['X = pd.to_datetime(pd.read_csv("mixed.csv").day).dt.day.to_frame()', /one known layout, on line 5/],
])('refuses %s', async (code, message) => {
  const { refusals } = await replayed(code, { 'mixed.csv': 'day,n\n01/02/2024,1\n25/02/2024,2\n' });
  expect(refusals[0].message).toMatch(message);
});
