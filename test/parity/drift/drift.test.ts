import { expect, test } from 'vitest';
import { measureDrift, stack } from '../../../src/core/history/drift';
import { groupBy } from '../../../src/core/fairness/groups';
import { UNWATCHED } from '../../../src/core/job';
import { randomNormal, seededRandom } from '../../../src/core/stats/random';
import { columnOf } from '../../../src/core/table/build';
import type { Cell } from '../../../src/core/table/table';
import cases from './fixtures/scipy.json';

const both = (name: string, reference: Cell[], current: Cell[]) =>
  stack(columnOf(name, reference), columnOf(name, current));
const draw = <T>(count: number, make: (at: number) => T) =>
  Array.from({ length: count }, (_, at) => make(at));

test.each(cases)("case %# matches SciPy's test", async ({ reference, current, ...expected }) => {
  const { columns } = await measureDrift(
    { columns: [both('x', reference, current)], referenceRows: reference.length },
    [],
    UNWATCHED,
  );
  for (const [key, value] of Object.entries(expected)) expect(columns[0][key as 'p']).toBeCloseTo(value, 10);
});

test('with nothing shifted, at most 5% of comparisons find a shift in any of many columns', async () => {
  const random = seededRandom(1);
  const makers = [
    () => randomNormal(random),
    () => 'abcd'[Math.floor(4 * random() ** 2)],
    () => (random() < 0.2 ? NaN : Math.round(5 * random())),
  ];
  let alarms = 0;
  for (let trial = 0; trial < 200; trial++) {
    const columns = draw(9, (at) => columnOf(`c${at}`, draw<Cell>(400, makers[at % 3])));
    alarms += Number(
      (await measureDrift({ columns, referenceRows: 250 }, [], UNWATCHED)).columns.some(
        ({ shifted }) => shifted,
      ),
    );
  }
  expect(alarms).toBeLessThanOrEqual(10);
});

test('more missing cells, or a new category, is a shift; another spelling is not', async () => {
  const columns = [
    both(
      'gaps',
      draw(500, (at) => at % 50),
      draw(500, (at) => (at < 150 ? NaN : at % 50)),
    ),
    both(
      'new',
      draw(500, (at) => 'ab'[at % 2]),
      draw(500, (at) => 'abc'[at % 3]),
    ),
    both(
      'spelling',
      draw(500, (at) => ['Male', 'Female'][at % 2]),
      draw(500, (at) => [' male', 'FEMALE'][at % 2]),
    ),
    both(
      'ids',
      draw(500, (at) => `a${at}`),
      draw(500, (at) => `b${at}`),
    ),
  ];
  const result = await measureDrift({ columns, referenceRows: 500 }, [], UNWATCHED);
  expect(result.columns.map(({ shifted }) => shifted)).toEqual([true, true, false, false]);
});

test('new values are noticed in a few rows, or when each is rare; a few rows prove no calm', async () => {
  const usual = draw(600, (at) => 'abc'[at % 3]);
  const measure = async (current: Cell[]) =>
    (await measureDrift({ columns: [both('x', usual, current)], referenceRows: 600 }, [], UNWATCHED))
      .columns[0];
  expect(await measure(draw(8, () => 'z'))).toMatchObject({
    shifted: true,
    unseen: { values: ['z'], share: 1 },
  });
  expect(await measure(draw(600, (at) => (at < 12 ? `new ${at}` : 'abc'[at % 3])))).toMatchObject({
    shifted: true,
    recoded: false,
    unseen: { share: expect.closeTo(0.02) },
  });
  expect(await measure(draw(600, (at) => 'abk'[at % 3]))).toMatchObject({
    recoded: true,
    unseen: { values: ['k'] },
    gone: { values: ['c'] },
  });
  expect(await measure(draw(8, (at) => 'abc'[at % 3]))).toMatchObject({ shifted: false, compared: false });
});

test.each([
  [400, 40],
  [100, 1000],
])(
  'a long tail of categories raises at most 5%% false alarms, with %d rows and then %d',
  async (first, second) => {
    const random = seededRandom(2);
    let alarms = 0;
    for (let trial = 0; trial < 400; trial++) {
      const towns = columnOf(
        'town',
        draw(first + second, () => `t${Math.floor(random() ** -1.5)}`),
      );
      alarms += Number(
        (await measureDrift({ columns: [towns], referenceRows: first }, [], UNWATCHED)).columns[0].shifted,
      );
    }
    expect(alarms).toBeLessThanOrEqual(20);
  },
);

test('shifts that cancel out overall are found within groups', async () => {
  const sex = columnOf(
    'sex',
    draw(2000, (at) => 'FM'[at % 2]),
  );
  const pay = columnOf(
    'pay',
    draw(2000, (at) => (Math.floor(at / 2) % 10) + (at < 1000 === (at % 2 === 0) ? 5 : 0)),
  );
  const { columns, groups } = await measureDrift(
    { columns: [pay], referenceRows: 1000 },
    [groupBy(sex)],
    UNWATCHED,
  );
  expect([columns[0].shifted, ...groups.map(({ shifted }) => shifted[0]?.name)]).toEqual([
    false,
    'pay',
    'pay',
  ]);
});
