import { expect, test } from 'vitest';
import { compareDecisions } from '../../../src/core/compare/paired';
import { compareRuns, type RecordedRun } from '../../../src/core/compare/runs';
import { auditFairness } from '../../../src/core/fairness/audit';
import { DEFAULT_TOLERANCES } from '../../../src/core/fairness/criteria';
import { groupBy } from '../../../src/core/fairness/groups';
import { seededRandom } from '../../../src/core/stats/random';
import { columnOf } from '../../../src/core/table/build';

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
