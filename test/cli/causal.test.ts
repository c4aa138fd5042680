import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { csvOf, evenhand, evenhandJson, scratch } from '../support/cli';
import { hasPublicData, publicData } from '../support/public-data';
import { simulate } from '../support/studies';

const study = (rows: number, effect: (a: number) => number = () => 1, isAmount = false) =>
  simulate({ rows, effect, isAmount }, 0).map(({ a, b, d, y }) => ({ a, b, d, y }));

function on(rows, ...flags: string[]) {
  const data = join(scratch({ 'study.csv': csvOf(rows) }), 'study.csv');
  return ['causal', '--data', data, '--treatment', 'd', '--outcome', 'y', '--repeats', '1', ...flags];
}

describe('evenhand causal', { timeout: 120_000 }, () => {
  test.skipIf(!hasPublicData)('401(k) eligibility adds about $9,000, not the raw $19,559', async () => {
    const flags = ['--treatment', 'e401', '--outcome', 'net_tfa', '--method', 'dml'];
    const { ate, raw } = await evenhandJson(['causal', '--data', publicData('pension401k.csv'), ...flags]);
    expect(Math.round(raw.value)).toBe(19_559);
    expect(Math.abs(ate.value - 9000)).toBeLessThan(1300);
  });

  test('the forest finds who benefits, and gives every row an effect', async () => {
    const rows = study(2000, (a) => (a > 0 ? 3 : 0)).map((row, at) => ({
      ...row,
      d: at === 5 ? '' : row.d ? 'Yes' : 'no',
      sex: row.a > 0 ? 'F' : 'M',
    }));
    const flags = ['--method', 'forest', '--trees', '96', '--controls', 'a,b'];
    const { ate, effects, intervals, heterogeneity, notes } = await evenhandJson(on(rows, ...flags));
    expect(Math.abs(ate.value - 1.44)).toBeLessThan(0.25);
    expect(intervals).toHaveLength(2000);
    expect(effects.every(Number.isFinite)).toBe(true);
    expect(effects.filter((effect, at) => effect > 1.5 === rows[at].a > 0).length).toBeGreaterThan(1900);
    expect(heterogeneity.test.isReal).toBe(true);
    expect(heterogeneity.leaves[0].conditions[0]).toMatchObject({ column: 'a', atMost: expect.closeTo(0) });
    expect(heterogeneity.attributes[0].groups.map(({ differs }) => differs)).toEqual([true, true]);
    expect(notes).toContain('1 row without a treatment or outcome left out.');
  });

  test('an amount has an effect per unit, and a late-looking control is named', async () => {
    const rows = study(800, () => 2, true).map((row, at) => ({ ...row, visits_after: at % 7 }));
    const { stdout, stderr } = await evenhand(on(rows));
    expect(stdout).toMatch(/^One unit more of d changes y by \+(1\.9|2)/);
    expect(stderr).toContain('visits_after may have been measured after the treatment');
  });

  test('counts give the same estimate as repeated rows', async () => {
    const rows = study(200).map((row, at) => ({ ...row, n: at % 3 }));
    const repeated = rows.flatMap(({ n, ...row }) => Array(n).fill(row));
    const counted = await evenhandJson(on(rows, '--count', 'n'));
    expect(counted.ate).toEqual((await evenhandJson(on(repeated))).ate);
  });

  test('weights move the estimate to the rows that they favour', async () => {
    const rows = study(1500, (a) => (a > 0 ? 3 : 0)).map((row) => ({ ...row, w: row.a > 0 ? 50 : 1 }));
    expect((await evenhandJson(on(rows, '--weight', 'w'))).ate.value).toBeCloseTo(3, 0);
  });

  test('with no controls the estimate is the raw difference', async () => {
    const { ate, raw } = await evenhandJson(on(study(400), '--controls', ''));
    expect(ate.value).toBeCloseTo(raw.value, 1);
  });

  test.each([
    [/no overlap.*most tied to the treatment is a\./, (row) => ({ d: Number(row.a > 0) })],
    [/no overlap/, (row) => ({ d: row.a + row.b })],
    [/"d" never varies/, () => ({ d: 1 })],
    [/3 values.*--treated/, (_, at) => ({ d: 'pqr'[at % 3] })],
    [/"y" mixes numbers with text such as "lost"/, (row, at) => ({ y: at ? row.y : 'lost' })],
    [/same in all but 3 usable rows/, (_, at) => ({ d: Number(at < 3) })],
  ])('refuses with %s', async (message, change) => {
    const { status, stderr } = await evenhand(
      on(study(400).map((row, at) => ({ ...row, ...change(row, at) }))),
    );
    expect(stderr).toMatch(message);
    expect(status).toBe(2);
  });
});
