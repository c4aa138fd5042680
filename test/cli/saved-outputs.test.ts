import { expect, test } from 'vitest';
import { csvOf, evenhand, evenhandJson, scratch } from '../support/cli';

/** Half the men and a quarter of the women score 60 or more. */
const people = Array.from({ length: 400 }, (_, row) => {
  const points = ((row >> 1) % 100) * (row % 2 ? 1.2 : 0.8);
  return {
    gender: row % 2 ? 'Man' : 'Woman',
    points,
    isGood: points >= 60,
    didWell: points >= 60 !== (row % 7 === 0),
  };
});
const folderOf = (columns: (person: (typeof people)[number]) => object) =>
  scratch({ 'export.csv': csvOf(people.map((person) => ({ gender: person.gender, ...columns(person) }))) });
const decision = (isGood: boolean) => (isGood ? 'Accept' : 'Reject');
const lowerGroup = ({ attributes: [{ groups, checks }] }: any) =>
  groups[checks[0].pair.lower.group].values[0];

test.each<[string, Parameters<typeof folderOf>[0], object]>([
  [
    'decisions alone',
    ({ isGood }) => ({ decision: decision(isGood) }),
    { positive: 'Accept', adverse: false },
  ],
  [
    'decisions in other words than a harmful label',
    ({ isGood, didWell }) => ({ decision: decision(isGood), evicted: didWell ? 'No' : 'Yes' }),
    { positive: 'Yes', adverse: true },
  ],
  [
    'scores of the class that sorts first',
    ({ points, didWell }) => ({ score: points / 120, status: didWell ? 'Approved' : 'Declined' }),
    { positive: 'Approved', adverse: false },
  ],
])('finds who is worse off from %s', async (_, columns, context) => {
  const result = await evenhandJson(['audit'], folderOf(columns));
  expect([lowerGroup(result), result.context]).toMatchObject(['Woman', context]);
});

test('--score needs no --data, and no stand-in learns from the saved decisions', async () => {
  const folder = folderOf(({ points, isGood, didWell }) => ({
    points,
    batch: 'Q1',
    decision: decision(isGood),
    paid: +didWell,
  }));
  const { options } = await evenhandJson(
    ['mitigate', '--score', 'points', '--threshold', '60', '--any-volume'],
    folder,
  );
  expect(new Set(options.map(({ method }: any) => method))).toEqual(
    new Set(['single-threshold', 'thresholds']),
  );
});

test('thresholds say what they do for the large groups, where a tiny one sets the gap', async () => {
  const rows = [...people, ...people.slice(0, 8).map((person) => ({ ...person, gender: 'Other' }))];
  const cwd = scratch({
    'export.csv': csvOf(
      rows.map(({ gender, points, didWell }) => ({ gender, score: points / 120, paid: +didWell })),
    ),
  });
  const { stdout } = await evenhand(['mitigate', '--method', 'thresholds'], { cwd });
  expect(stdout).toMatch(/Small groups set that gap: among the 2 largest, it goes from [\d.]+ to/);
});

test('an option that gains accuracy by seeking far fewer cases says so', async () => {
  const cwd = folderOf(({ points }) => ({ score: points / 120, fraud: +(points > 105) }));
  const { stdout } = await evenhand(['mitigate', '--method', 'single-threshold', '--metric', 'accuracy'], {
    cwd,
  });
  expect(stdout).toMatch(/given fraud = 1 fall from [34]\d% to \d% of people/);
});

test('the feedback simulation refuses a file with nothing to learn from', async () => {
  const cwd = folderOf(({ points, didWell }) => ({ score: points / 120, paid: +didWell }));
  expect((await evenhand(['feedback', '--rounds', '2'], { cwd })).stderr).toContain('No column is left');
});
