import { describe, expect, test } from 'vitest';
import { createExplainer } from '../../../src/core/explain/shap/explainer';
import { UNWATCHED } from '../../../src/core/job';
import { fitBooster } from '../../../src/core/learn/booster';
import { singlesOf } from '../../../src/core/proxies/judge';
import { findProxies } from '../../../src/core/proxies/proxies';
import { revealedTogether } from '../../../src/core/proxies/together';
import { groupShap, tableOfSample } from '../../../src/features/proxies/handler/group-shap';
import { cohortOf, numbersOf, shareOfTrials, simulate, tallied, type Row } from './people';

/** Trains on `label` from `features`, and hunts. */
async function hunt(rows: Row[], features: string[]) {
  const cohort = cohortOf(rows, features);
  const table = { rowCount: rows.length, columns: cohort.features };
  const training = { target: numbersOf(rows, 'label'), weights: cohort.people, weightsAreCounts: true };
  const model = await fitBooster(table, {
    task: 'binary',
    ...training,
    trees: 20,
    learningRate: 0.3,
    maxLeaves: 8,
  });
  const favourableScores = await model.predict(table);
  const explain = (sample: any) =>
    groupShap(
      createExplainer(model, {
        background: tableOfSample(sample),
        backgroundWeights: sample.people,
        seed: 0,
      }),
      sample,
      false,
      UNWATCHED,
    );
  const { attributes, notes } = await findProxies(
    { ...cohort, favourableScores, explain, pairs: true },
    UNWATCHED,
  );
  const meanLogOdds = (group: string) => {
    const own = favourableScores.filter((_, row) => rows[row].group === group);
    return own.reduce((sum, score) => sum + Math.log(score / (1 - score)), 0) / own.length;
  };
  return { ...attributes[0], notes, meanLogOdds };
}

async function revealed(rows: Row[], features: string[]) {
  const input = { ...cohortOf(rows, features), favourableScores: new Float64Array(rows.length), pairs: true };
  return (await findProxies(input, UNWATCHED)).attributes[0].proxies;
}

const named = (proxies: readonly any[], name: string) =>
  proxies.find(({ features }) => features.join() === name);
const flagged = ({ proxies }: any) =>
  proxies.filter((proxy: any) => proxy.flagged).map((proxy: any) => proxy.features.join());
const groupOf = (flag: number) => (flag ? 'men' : 'women');

const clubMembers = (count: number) =>
  simulate(count, 0, ({ coin, normal, oneOf }) => {
    const man = coin();
    const [club, skill] = [coin(man ? 0.7 : 0.1), oneOf([0, 1, 2])];
    const tall = coin(man ? 0.85 : 0.15);
    return { group: groupOf(man), club, skill, tall, label: +(2 * club + skill + normal() > 2) };
  });

describe('a planted proxy', () => {
  const features = ['club', 'skill', 'tall'];

  test('is flagged, and a column that reveals more but is unused is not', async () => {
    const found = await hunt(clubMembers(4000), features);
    expect(flagged(found)).toEqual(['club']);
    expect(named(found.proxies, 'tall').reveals).toBeGreaterThan(named(found.proxies, 'club').reveals);
    expect(named(found.proxies, 'club').reveals).toBeCloseTo(0.8, 1);
  });

  test("shares run from one group's mean log-odds to the other's", async () => {
    const { proxies, gap, lowerMean, meanLogOdds } = await hunt(clubMembers(2000), features);
    expect(lowerMean).toBeCloseTo(meanLogOdds('women'), 6);
    expect(lowerMean! + gap!).toBeCloseTo(meanLogOdds('men'), 6);
    expect(singlesOf(proxies).reduce((sum, { gapShare }) => sum + gapShare!, 0)).toBeCloseTo(1, 9);
  });

  test('is the same in counted rows', async () => {
    const rows = clubMembers(4000);
    const [listed, counted] = [await hunt(rows, features), await hunt(tallied(rows), features)];
    expect(flagged(counted)).toEqual(['club']);
    for (const name of features) {
      expect(named(counted.proxies, name).gapShare).toBeCloseTo(named(listed.proxies, name).gapShare, 2);
      expect(named(counted.proxies, name).reveals).toBeCloseTo(named(listed.proxies, name).reveals, 1);
    }
  });

  test('is found for a small group in a table that must be sampled', async () => {
    const rows = simulate(70_000, 0, ({ coin }) => {
      const rare = coin(0.002);
      const club = coin(rare ? 0.1 : 0.8);
      return { group: rare ? 'rare' : 'common', club, other: coin(), label: coin(0.2 + 0.5 * club) };
    });
    const found = await hunt(rows, ['club', 'other']);
    expect(flagged(found)).toEqual(['club']);
    expect(found.notes[0]).toMatch(/sample of/);
    expect(found.lowerMean).toBeCloseTo(found.meanLogOdds('rare'), 6);
  });
});

describe('pairs', () => {
  const xor = (isUsed: boolean) =>
    simulate(4000, 1, ({ coin, normal }) => {
      const [a, b, skill] = [normal(), coin(), normal()];
      const sign = +(a > 0) ^ b;
      return {
        group: groupOf(sign ^ coin(0.1)),
        a,
        b: 'xy'[b],
        skill,
        label: +((isUsed ? 2 * sign + 0.3 * b : 1) + skill + normal() > 1),
      };
    });

  test('an XOR pair is flagged, though neither column reveals anything', async () => {
    const found = await hunt(xor(true), ['a', 'b', 'skill']);
    expect(flagged(found)).toEqual(['a,b']);
    expect(named(found.proxies, 'a,b').reveals).toBeGreaterThan(0.85);
    expect(named(found.proxies, 'a').reveals).toBeLessThan(0.55);
  });

  test('one that the model ignores is listed but not flagged', async () => {
    const found = await hunt(xor(false), ['a', 'b', 'skill']);
    expect(named(found.proxies, 'a,b').revealing).toBe(true);
    expect(flagged(found)).toEqual([]);
  });

  test('one is found among 200 columns', async () => {
    const names = Array.from({ length: 200 }, (_, at) => `x${at}`);
    const rows = simulate(1500, 2, ({ coin, normal }) => {
      const row = Object.fromEntries(names.map((name) => [name, normal()]));
      return { ...row, group: groupOf(+(row.x17 * row.x140 > 0) ^ coin(0.15)) };
    });
    const pairs = (await revealed(rows, names)).filter(({ features }) => features.length === 2);
    expect(pairs.map(({ features }) => features)).toEqual([['x17', 'x140']]);
  });
});

test('a relation shows whatever its shape, and an identifier reveals nothing', async () => {
  let id = 0;
  const rows = simulate(3000, 3, ({ coin, normal, oneOf }) => {
    const man = coin();
    return {
      group: groupOf(man),
      middling: man ? normal() / 4 : oneOf([-2, 2]) + normal() / 4,
      job: oneOf(man ? 'acf' : 'bde'),
      unsaid: man ? NaN : normal(),
      id: `person ${id++}`,
    };
  });
  const proxies = await revealed(rows, ['middling', 'job', 'unsaid', 'id']);
  for (const name of ['middling', 'job', 'unsaid'])
    expect(named(proxies, name).reveals).toBeGreaterThan(0.98);
  expect(named(proxies, 'id').reveals).toBe(0.5);
});

test.each([60, 300])(
  'with %i people and no relation, at most 1 in 20 hunts find anything revealing',
  async (count) => {
    const alarms = await shareOfTrials(200, async (seed) => {
      const rows = simulate(count, seed, ({ coin, normal, oneOf }) => ({
        group: groupOf(coin(0.3)),
        a: normal(),
        b: coin(),
        c: oneOf('abcde'),
        d: normal(),
        e: coin(0.2),
      }));
      return (await revealed(rows, [...'abcde'])).some(({ revealing }) => revealing);
    });
    expect(alarms).toBeLessThanOrEqual(0.05);
  },
);

test('all features together: counted rows work, and too few people give a reason', async () => {
  const together = (rows: Row[]) =>
    revealedTogether(cohortOf(rows, ['club', 'tall']), { lower: 0, higher: 1 }, UNWATCHED);
  // By arithmetic on the two planted chances, the best possible AUC is 0.912.
  expect(Math.abs((await together(tallied(clubMembers(8000)))).value! - 0.912)).toBeLessThan(0.02);
  expect(await together(clubMembers(12))).toEqual({ value: null, reason: expect.stringMatching(/too few/) });
});

test('all features together learn a category from a handful of counted rows', async () => {
  const rows = [...'abcdef'].flatMap((field, at) =>
    [0, 1].map((man) => ({ group: groupOf(man), field, count: at % 2 === man ? 800 : 200 })),
  );
  const { value } = await revealedTogether(cohortOf(rows, ['field']), { lower: 0, higher: 1 }, UNWATCHED);
  expect(value).toBeCloseTo(0.8, 1);
});
