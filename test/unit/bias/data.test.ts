import { describe, expect, test } from 'vitest';
import { findDataBias } from '../../../src/core/data-bias/data-bias';
import { UNWATCHED } from '../../../src/core/job';
import { cohortOf, numbersOf, shareOfTrials, simulate, tallied, type Row } from './people';

async function examine(rows: Row[], features: string[], shares: Record<string, number> = {}) {
  const label = 'label' in rows[0] ? { values: numbersOf(rows, 'label'), isBinary: true } : undefined;
  const input = {
    ...cohortOf(rows, features),
    label,
    alsoMeasured: [],
    populationShares: new Map([['group', shares]]),
  };
  const [found] = await findDataBias(input, UNWATCHED);
  return { ...found, kinds: found.findings.map(({ kind }) => kind) };
}

/** Men are more often trained, and training pays. `penalty` is what women lose besides. */
const workers = (count: number, seed: number, penalty: (row: Row) => number) =>
  simulate(count, seed, ({ coin, oneOf }) => {
    const man = coin();
    const row = { group: man ? 'm' : 'f', trained: coin(man ? 0.7 : 0.3), site: oneOf('ab') };
    return { ...row, label: coin(0.3 + 0.4 * row.trained - (man ? 0 : penalty(row))) };
  });
const FEATURES = ['trained', 'site'];

describe('labels', () => {
  test('a gap that the features explain is historical only', async () => {
    expect(
      (
        await examine(
          workers(6000, 0, () => 0),
          FEATURES,
        )
      ).kinds,
    ).toEqual(['historical']);
  });

  test.each(['listed', 'counted'])(
    'a gap that remains among similar people is measured (%s rows)',
    async (kind) => {
      const rows = workers(12_000, 1, () => 0.15);
      const { kinds, labelGaps } = await examine(kind === 'listed' ? rows : tallied(rows), FEATURES);
      expect(kinds).toEqual(['historical', 'label']);
      expect(Math.abs(labelGaps[0].adjusted.value! - 0.15)).toBeLessThan(0.025);
      expect(Math.abs(labelGaps[0].raw.value - 0.31)).toBeLessThan(0.025);
    },
  );

  test('gaps that run opposite ways suggest aggregation', async () => {
    const { kinds, labelGaps } = await examine(
      workers(6000, 2, ({ site }) => (site === 'a' ? 0.2 : -0.2)),
      FEATURES,
    );
    expect(kinds).toEqual(['historical', 'aggregation']);
    expect(labelGaps[0].opposed).toMatchObject({
      along: { condition: { is: 'a' } },
      against: { condition: { is: 'b' } },
    });
  });

  test("so does Simpson's paradox", async () => {
    const { kinds } = await examine(
      workers(12_000, 3, () => -0.08),
      FEATURES,
    );
    expect(kinds).toEqual(['historical', 'label', 'aggregation']);
  });

  test('groups that a feature tells apart have no similar people', async () => {
    const rows = workers(3000, 4, () => 0.2).map((row) => ({ ...row, title: row.group }));
    const { labelGaps } = await examine(rows, ['title']);
    expect(labelGaps[0].adjusted).toEqual({
      value: null,
      reason: expect.stringMatching(/a like in the other/),
    });
  });

  test('where features explain the gap, at most 5% of data sets suggest label bias, and intervals cover 0', async () => {
    let covered = 0;
    const alarms = await shareOfTrials(100, async (seed) => {
      const { kinds, labelGaps } = await examine(tallied(workers(1000, seed, () => 0)), FEATURES);
      const { low, high } = labelGaps[0].adjusted as any;
      covered += Number(low < 0 && high > 0);
      return kinds.some((kind) => kind !== 'historical');
    });
    expect(alarms).toBeLessThanOrEqual(0.05);
    expect(covered).toBeGreaterThanOrEqual(90);
  });
});

describe('representation', () => {
  const rows = Object.entries({ Female: 200, Male: 780, Other: 20, '?': 500 }).map(([group, count]) => ({
    group,
    count,
  }));
  const findings = async (shares: Record<string, number>) =>
    Object.fromEntries(
      (await examine(rows, [], shares)).groups.map(({ group, finding }) => [group, finding]),
    );

  test('is judged among those whose group is known, whatever the letter case', async () => {
    expect(await findings({ female: 0.5, MALE: 0.48 })).toEqual({
      Female: 'under',
      Male: 'over',
      Other: 'thin',
    });
    expect(await findings({ female: 0.2, male: 0.78 })).toEqual({ Other: 'thin' });
  });

  test('a group that is absent is a finding, but a likely misspelling is refused', async () => {
    expect(await findings({ Female: 0.19, Male: 0.7, Other: 0.02, Child: 0.09 })).toMatchObject({
      Child: 'under',
    });
    await expect(findings({ Femal: 0.5, Male: 0.5 })).rejects.toThrow(/no group "Femal"/);
    await expect(findings({ Female: 0.7, Male: 0.7 })).rejects.toThrow(/more than 1/);
  });
});

test('gaps in missingness and spread are found, and a mere shift is not', async () => {
  const rows = simulate(2000, 5, ({ coin, normal }) => {
    const man = coin();
    const gappy = coin(man ? 0.05 : 0.3) ? NaN : normal();
    return {
      group: man ? 'm' : 'f',
      gappy,
      noisy: normal() * (man ? 1 : 2),
      shifted: normal() + 3 * man,
      flag: coin(man ? 0.4 : 0.05),
    };
  });
  const { findings } = await examine(rows, ['gappy', 'noisy', 'shifted', 'flag']);
  expect(findings).toMatchObject([
    {
      kind: 'measurement',
      gap: { feature: 'gappy', what: 'missing', higher: { group: 'f', value: expect.closeTo(0.3, 1) } },
    },
    {
      kind: 'measurement',
      gap: { feature: 'noisy', what: 'spread', lower: { group: 'm', value: expect.closeTo(0.8, 1) } },
    },
  ]);
});

test('at most 5% of unbiased data sets give any finding', async () => {
  const alarms = await shareOfTrials(80, async (seed) => {
    const rows = simulate(300, seed, ({ coin, normal, oneOf }) => {
      const skill = normal();
      return {
        group: oneOf('aab'),
        skill,
        pay: coin(0.2) ? NaN : Math.exp(normal()),
        label: +(skill + normal() > 0),
      };
    });
    return (await examine(rows, ['skill', 'pay'], { a: 2 / 3, b: 1 / 3 })).findings.length > 0;
  });
  expect(alarms).toBeLessThanOrEqual(0.05);
});
