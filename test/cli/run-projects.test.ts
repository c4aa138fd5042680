import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { evenhand, evenhandJson } from '../support/cli';
import { python } from '../support/python';
import {
  groupsOf,
  isHeavy,
  oneThread,
  runUnwatched,
  WATCHED_SCRIPTS,
  writeWatchedProject,
  type Unwatched,
} from '../support/watched';

const NAMES = WATCHED_SCRIPTS.filter((name) => !isHeavy(name));

/** What else each project is there to show. */
const FURTHER: Record<string, (cwd: string, audit: any) => Promise<void> | void> = {
  async filtered_and_reset(cwd, { context }) {
    expect(context.threshold).toBeCloseTo(0.35, 2);
    const { features } = await evenhandJson(['explain', '--summary'], cwd);
    expect(features.toSorted()).toEqual([
      'commute_km',
      'degree',
      'golf_club',
      'interview_score',
      'referred',
      'test_score',
      'years_experience',
    ]);
  },
  async sql_and_merge(cwd) {
    // The one input that two columns make has to stand for itself.
    expect((await evenhandJson(['explain', '--summary'], cwd)).features).toContain('per_year');
  },
  folds_by_hand(_, { otherAudits }) {
    // The last fold is no audit of its own.
    expect(otherAudits).toEqual([]);
  },
  search_in_pipeline(_, { otherAudits, context }) {
    expect(otherAudits).toEqual([]);
    expect(context).toMatchObject({ label: 'hired', positive: '1', threshold: expect.closeTo(0.5, 9) });
  },
  smote_before_the_split(_, { context }) {
    expect(context.notes).toContainEqual(expect.stringContaining('made up by resampling'));
  },
  async own_class(cwd, audit) {
    const { status, stderr } = await evenhand(['explain', '--summary'], { cwd });
    expect([status, stderr]).toEqual([2, expect.stringContaining('pass --python PATH')]);
    const bridged = await evenhandJson(['audit', '--protected', 'gender', '--python', python!], cwd);
    expect(bridged.context.subject).toBe('NearestMean, run in Python');
    expect(groupsOf(bridged)).toEqual(groupsOf(audit));
  },
};

describe.skipIf(!python)('a watched run', () => {
  const home = mkdtempSync(join(tmpdir(), 'evenhand-'));
  let unwatched: Unwatched[];
  beforeAll(async () => {
    const folders = NAMES.map((name) => writeWatchedProject(join(home, name), name, python!));
    unwatched = await runUnwatched(folders, python!);
  });
  afterAll(() => rmSync(home, { recursive: true, force: true }));

  test.each(NAMES)("prints the same, and gives Fairlearn's rates: %s", async (name) => {
    const [cwd, { output, groups }] = [join(home, name), unwatched[NAMES.indexOf(name)]];
    const { status, stdout, stderr } = await evenhand(['run', '--python', python!, 'train.py'], {
      cwd,
      env: oneThread(),
    });
    expect([status, stdout]).toEqual([0, output]);
    expect(stderr).not.toContain('fault');
    const audit = await evenhandJson(['audit', '--protected', 'gender'], cwd);
    expect(groupsOf(audit)).toEqual(groups);
    expect(audit.context.sample).toBe('held-out');
    expect(audit.basis.slice(0, 5).map(({ standing }: any) => standing)).toEqual(Array(5).fill('observed'));
    await FURTHER[name]?.(cwd, audit);
  });
});
