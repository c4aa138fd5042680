import { expect, test } from 'vitest';
import { findSlices } from '../../../src/core/subgroups/slices';
import { UNWATCHED } from '../../../src/core/job';
import { sliceName } from '../../../src/features/subgroups/document';
import { cellsOf, cohortOf, shareOfTrials, simulate, tallied, type Row } from './people';

const COLUMNS = ['group', 'town', 'years', 'owner', 'noise'];

function applicants(count: number, seed: number, errorRate: (row: Row) => number) {
  return simulate(count, seed, ({ below, coin, oneOf }) => {
    const row = {
      group: oneOf('fm'),
      town: oneOf('abcd'),
      years: below(10),
      owner: coin(),
      noise: oneOf([0, 1, 2]),
    };
    const truth = coin();
    return { ...row, truth, decided: truth ^ coin(errorRate(row)) };
  });
}

function search(rows: Row[], changes = {}) {
  const { features: columns, people } = cohortOf(rows, COLUMNS);
  const [decided, truth] = ['decided', 'truth'].map((name) => Int8Array.from(cellsOf(rows, name)));
  return findSlices(
    {
      columns,
      people,
      decided,
      truth,
      measures: ['error', 'selection'],
      adverse: false,
      seed: 0,
      ...changes,
    },
    UNWATCHED,
  );
}

const namesOf = ({ slices }: any) =>
  slices.map((slice: any) => sliceName(slice).split(' and ').sort().join(' and '));
const isPlanted = ({ group, town, years }: Row) => group === 'f' && town === 'c' && years >= 6;
const planted = applicants(12_000, 0, (row) => (isPlanted(row) ? 0.5 : 0.1));

test.each([
  ['listed', planted],
  ['counted', tallied(planted)],
])('a planted slice is found, exactly and alone, in %s rows', async (_, rows) => {
  const [errors, selection] = await search(rows);
  expect(namesOf(errors)).toEqual(['group = f and town = c and years ≥ 6']);
  expect(errors.slices[0].n).toBe(planted.filter(isPlanted).length);
  expect(errors.slices[0].rate.value).toBeCloseTo(0.5, 1);
  expect(errors.searched + errors.confirming).toBe(planted.length);
  expect(selection.slices).toEqual([]);
});

test('separate slices are each found once, ranges and missing cells included', async () => {
  const rows = applicants(12_000, 1, ({ town, years, owner }) =>
    town === 'a' && owner ? 0.4 : years >= 3 && years < 5 ? 0.3 : 0.05,
  );
  const [errors] = await search(rows.map((row) => ({ ...row, town: row.town === 'a' ? '?' : row.town })));
  expect(namesOf(errors).sort()).toEqual(['3 ≤ years < 5', 'owner = 1 and town missing']);
});

test('the worst selection follows which outcome is favourable', async () => {
  const rows = planted.map((row) => ({ ...row, decided: row.owner }));
  expect(namesOf((await search(rows))[1])).toEqual(['owner = 0']);
  expect(namesOf((await search(rows, { adverse: true }))[1])).toEqual(['owner = 1']);
});

test('false positives are sought among negatives, and are undefined without any', async () => {
  const rows = planted.map((row) => ({ ...row, decided: row.town === 'b' ? 1 : row.truth }));
  const [fpr, fnr] = await search(rows, { measures: ['fpr', 'fnr'] });
  expect([namesOf(fpr), namesOf(fnr)]).toEqual([['town = b'], []]);
  const [none] = await search(
    rows.filter(({ truth }) => truth),
    { measures: ['fpr'] },
  );
  expect(none).toMatchObject({ overall: null, slices: [] });
});

test('the unit of the weights changes nothing', async () => {
  const [light, heavy] = await Promise.all(
    [2 ** -10, 2 ** 10].map((unit) =>
      search(planted, { weights: Float64Array.from(planted, ({ noise }) => unit * (1 + noise)) }),
    ),
  );
  expect(light).toEqual(heavy);
  expect(light[0].slices).toHaveLength(1);
});

test.each(['listed', 'counted'])(
  'with no bad slice in %s rows, at most 1 in 20 searches confirm one',
  async (kind) => {
    const alarms = await shareOfTrials(150, async (seed) => {
      const rows = applicants(800, seed, () => 0.2);
      const found = await search(kind === 'listed' ? rows : tallied(rows), { seed });
      return found.some(({ slices }) => slices.length > 0);
    });
    expect(alarms).toBeLessThanOrEqual(0.05);
  },
);
