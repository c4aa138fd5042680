import { expect, test } from 'vitest';
import { compareDecisions } from '../../../src/core/history/paired';
import { compareRuns, type RecordedRun } from '../../../src/core/history/runs';
import { auditEveryCriterion, auditFairness } from '../../../src/core/fairness/audit';
import { DEFAULT_TOLERANCES } from '../../../src/core/fairness/criteria';
import { groupBy } from '../../../src/core/fairness/groups';
import { seededRandom } from '../../../src/core/stats/random';
import { columnOf } from '../../../src/core/table/build';
import { recordOfAttribute } from '../../../src/features/history/handler/runs';

const SIZE = 800;
const random = seededRandom(5);
const sex = groupBy(
  columnOf(
    'sex',
    Array.from({ length: SIZE }, (_, row) => 'FM'[row % 2]),
  ),
);
const decisionsBy = (decide: (isWoman: boolean, row: number) => boolean) => ({
  decided: new Int8Array(SIZE).map((_, row) => Number(decide(row % 2 === 0, row))),
});

test('paired intervals cover the true change in the gap about 95% of the time', () => {
  let covered = 0;
  for (let trial = 0; trial < 1000; trial++) {
    const before = decisionsBy((isWoman) => random() < (isWoman ? 0.2 : 0.6));
    // A quarter of the rejected women are now selected, and a tenth of the selected men no longer.
    const after = decisionsBy((isWoman, row) =>
      before.decided[row] ? isWoman || random() > 0.1 : isWoman && random() < 0.25,
    );
    const { low, high } = compareDecisions(before, after, [sex], false)[0].gaps[0].change;
    const truth = -0.8 * 0.25 - 0.6 * 0.1;
    covered += Number(low <= truth && truth <= high);
  }
  expect(covered).toBeGreaterThanOrEqual(930);
  expect(covered).toBeLessThanOrEqual(970);
});

test('under an adverse outcome, being flagged no longer is a gain', () => {
  const [{ groups }] = compareDecisions(
    decisionsBy(() => true),
    decisionsBy((isWoman) => !isWoman),
    [sex],
    true,
  );
  expect(groups).toEqual([
    { value: 'F', n: 400, gained: 400, lost: 0 },
    { value: 'M', n: 400, gained: 0, lost: 0 },
  ]);
});

/** For each group: its size, and the shares that the earlier and the later model select. */
function compareShares(groups: Record<string, [size: number, before: number, after: number]>) {
  const people = Object.entries(groups).flatMap(([name, [size, ...shares]]) =>
    Array.from({ length: size }, (_, at) => ({
      name,
      decisions: shares.map((share) => +(at < share * size)),
    })),
  );
  const [before, after] = [0, 1].map((model) => ({
    decided: Int8Array.from(people, ({ decisions }) => decisions[model]),
  }));
  const race = groupBy(
    columnOf(
      'race',
      people.map(({ name }) => name),
    ),
  );
  return compareDecisions(before, after, [race], false)[0].gaps;
}

test('the pair whose gap has grown is found beside a wider gap that has not, and a tiny group that has swung', () => {
  const [widest, gap] = compareShares({
    a: [2000, 0.9, 0.9],
    b: [2000, 0.1, 0.1],
    c: [300, 0.8, 0.5],
    d: [4, 1, 0],
  });
  expect(widest).toMatchObject({ lower: 'b', higher: 'a', trend: 'unclear' });
  expect(gap).toMatchObject({ lower: 'c', higher: 'a', trend: 'widens' });
  expect([gap.before, gap.after]).toEqual([expect.closeTo(0.1), expect.closeTo(0.4)]);
});

test.each([
  [0.3, 0.51, 'narrows', 'a'],
  [0.3, 0.8, 'reverses', 'b'],
  [0.51, 0.2, 'widens', 'a'],
])('a share that goes from %d to %d against a steady half %s the gap', (before, after, trend, lower) => {
  expect(compareShares({ a: [500, before, after], b: [500, 0.5, 0.5] })).toMatchObject([{ trend, lower }]);
});

test('with many groups and no true change, at most 5% of comparisons find one', () => {
  const race = groupBy(
    columnOf(
      'race',
      Array.from({ length: SIZE }, (_, row) => `g${row % 8}`),
    ),
  );
  let alarms = 0;
  for (let trial = 0; trial < 400; trial++) {
    const [before, after] = [0, 1].map(() => decisionsBy((isWoman) => random() < (isWoman ? 0.3 : 0.6)));
    alarms += Number(compareDecisions(before, after, [race], false)[0].gaps.some((gap) => gap.significant));
  }
  expect(alarms).toBeLessThanOrEqual(20);
});

async function runWith(womensRate: number): Promise<RecordedRun> {
  const decisions = decisionsBy((isWoman) => random() < (isWoman ? womensRate : 0.6));
  const { attributes } = await auditFairness(decisions, [sex], {
    adverse: false,
    tolerances: DEFAULT_TOLERANCES,
  });
  return { at: '', fingerprint: '', rows: SIZE, favourable: 'yes', attributes };
}

test('runs of one and the same model are seldom called changed, and a real change is', async () => {
  let alarms = 0;
  for (let trial = 0; trial < 400; trial++)
    alarms += Number(compareRuns(await runWith(0.45), await runWith(0.45))[0].trend === 'worse');
  expect(alarms).toBeLessThanOrEqual(20);
  expect(compareRuns(await runWith(0.55), await runWith(0.3))[0].trend).toBe('worse');
  expect(compareRuns(await runWith(0.3), await runWith(0.55))[0].trend).toBe('better');
});

/** Groups of the given sizes and selection rates. */
async function runOf(groups: Record<string, [size: number, rate: number]>): Promise<RecordedRun> {
  const names = Object.entries(groups).flatMap(([name, [size]]) => Array<string>(size).fill(name));
  const decided = Int8Array.from(names, (name) => Number(random() < groups[name][1]));
  const options = { adverse: false, tolerances: DEFAULT_TOLERANCES, withLargest: true };
  const { attributes } = await auditEveryCriterion({ decided }, [groupBy(columnOf('race', names))], options);
  return {
    at: '',
    fingerprint: '',
    rows: 0,
    favourable: 'yes',
    attributes: attributes.map(recordOfAttribute),
  };
}
const withRate = (rate: number) =>
  runOf({ a: [900, 0.6], b: [700, rate], c: [120, 0.55], d: [40, 0.5], e: [4, 0.1] });

test('a tiny group does not hide a worsening among the large ones', async () => {
  expect(compareRuns(await withRate(0.58), await withRate(0.36))).toMatchObject([
    { trend: 'worse', among: 2 },
  ]);
});

test('testing the largest groups too raises no more false alarms', async () => {
  let alarms = 0;
  for (let trial = 0; trial < 400; trial++)
    alarms += Number(compareRuns(await withRate(0.4), await withRate(0.4))[0].trend !== 'unclear');
  expect(alarms).toBeLessThanOrEqual(20);
});

test('a group that has grown large is not taken for a worsening', async () => {
  const before = await runOf({ a: [900, 0.6], b: [700, 0.6], c: [8, 0.3] });
  const after = await runOf({ a: [900, 0.6], b: [8, 0.6], c: [700, 0.3] });
  expect(compareRuns(before, after)[0].among).toBeUndefined();
});
