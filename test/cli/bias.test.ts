import { describe, expect, test } from 'vitest';
import { csvOf, evenhand, evenhandJson, scratch } from '../support/cli';
import { hasPublicData, publicData } from '../support/public-data';
import { simulate } from '../unit/bias/people';

const HIRING = 'examples/hiring/train.py';
const share = (proxies: any[], name: string) => proxies.find(({ features }) => features[0] === name);

/** A club and its blazer both stand in for sex; so does the label, through the club. */
const members = simulate(3000, 0, ({ coin, normal }) => {
  const man = coin();
  const [club, skill] = [coin(man ? 0.8 : 0.15), Math.round(10 * normal())];
  const hired = +(2 * club + skill / 10 + man + normal() / 2 > 1.5);
  return { sex: man ? 'M' : 'F', club, blazer: club ^ coin(0.1), skill, hired };
});
const inMembers = (command: string, ...more: string[]) =>
  evenhandJson(
    [command, '--data', 'a.csv', '--label', 'hired', '--protected', 'sex', ...more],
    scratch({ 'a.csv': csvOf(members) }),
  );

describe('proxies', () => {
  test('the whole hunt reads as sentences', async () => {
    const { stdout } = await evenhand([
      'proxies',
      HIRING,
      '--protected',
      'gender',
      '--together',
      '--rounds',
      '1',
    ]);
    expect(stdout).toMatch(/^golf_club stands in for gender/);
    expect(stdout).toMatch(/goes from \S+ for women to \S+ for men; the largest step is golf_club/);
    expect(stdout).toMatch(/All features together tell women and men apart with a held-out AUC of 0\.8/);
    expect(stdout).toMatch(/Without golf_club, a stand-in model's selection ratio/);
  });

  test('retraining shows which feature inherits the role', async () => {
    const [{ retraining }] = (await inMembers('proxies', '--preview', '--retrain')).attributes;
    expect(retraining.rounds.map(({ removed }: any) => removed)).toEqual([null, 'club', 'blazer']);
    expect(retraining.rounds[1].heir.feature).toBe('blazer');
    expect(retraining.rounds[2].ratio).toBeGreaterThan(0.85);
    expect(retraining.rounds[2].accuracy).toBeLessThan(retraining.rounds[0].accuracy - 0.1);
    expect(retraining.stopped).toBe('no-gap');
  });

  test('the qualified are those with the favourable label, and the waterfall runs towards it', async () => {
    const [all, qualified, adverse, spared] = await Promise.all(
      [[], ['--qualified'], ['--adverse'], ['--adverse', '--qualified']].map(
        async (flags) => (await inMembers('proxies', '--preview', ...flags)).attributes[0],
      ),
    );
    expect(adverse.lower).toBe(all.higher);
    expect(adverse.lowerMean).toBeCloseTo(-(all.lowerMean + all.gap), 9);
    expect(qualified.lowerMean).toBeGreaterThan(all.lowerMean + 1);
    expect(spared.lowerMean).toBeGreaterThan(adverse.lowerMean + 1);
  });

  test.skipIf(!hasPublicData)('on Adult, what reveals sex best is not what carries the gap', async () => {
    const args = [
      '--data',
      publicData('adult.csv'),
      '--preview',
      '--label',
      'income',
      '--protected',
      'sex,race',
    ];
    const [{ proxies }] = (await evenhandJson(['proxies', ...args])).attributes;
    expect(proxies.toSorted((a: any, b: any) => b.reveals - a.reveals)[0].features).toEqual(['relationship']);
    expect(proxies[0]).toMatchObject({ features: ['marital_status'], flagged: true });
    expect(proxies[0].gapShare).toBeGreaterThan(1.5 * share(proxies, 'relationship').gapShare);
    expect(share(proxies, 'occupation')).toMatchObject({ reveals: expect.closeTo(0.75, 1), flagged: false });
  });
});

test('bias needs no model, and names each kind with what data cannot settle', async () => {
  const folder = scratch({ 'a.csv': csvOf(members) });
  const args = [
    '--data',
    'a.csv',
    '--label',
    'hired',
    '--protected',
    'sex',
    '--population-shares',
    'sex:f=0.7,m=0.3',
  ];
  const { stdout } = await evenhand(['bias', ...args], { cwd: folder });
  expect(stdout).toMatch(/^For sex, the data suggests sample, historical and label bias\./);
  expect(stdout).toMatch(/Among otherwise similar people, the labels favour men over women by \d+ points/);
  expect(stdout).toMatch(/The data cannot tell unfair labelling/);
});

test('subgroups finds where saved decisions go wrong', async () => {
  const rows = members.map((row) => ({
    ...row,
    said: row.sex === 'F' && row.club ? 1 - row.hired : row.hired,
  }));
  const args = [
    '--data',
    'a.csv',
    '--label',
    'hired',
    '--protected',
    'sex',
    '--prediction',
    'said',
    '--measure',
    'error',
  ];
  const { stdout } = await evenhand(['subgroups', ...args], { cwd: scratch({ 'a.csv': csvOf(rows) }) });
  expect(stdout).toMatch(
    /^Where (sex = F and club = 1|club = 1 and sex = F), the error rate is 100%, against 0%/,
  );
});

test('individuals shows its distance, pairs of rows in the file, and the flip test', async () => {
  const flags = ['--preview', '--features', 'sex,club,skill', '--distance', 'skill=2,club', '--raw-units'];
  const { distance, pairs, flipTests } = await inMembers('individuals', ...flags);
  expect(distance).toEqual([
    { column: 'skill', weight: 2, unit: 1 },
    { column: 'club', weight: 1, unit: 1 },
  ]);
  const [refused, favoured] = [members[pairs[0].refused.row], members[pairs[0].favoured.row]];
  expect(refused).toMatchObject({ sex: 'F', skill: favoured.skill, club: favoured.club });
  const toMan = flipTests[0].flips.find(({ to }: any) => to === 'M');
  expect(toMan.gain).toBeGreaterThan(0.1);
  expect(toMan.lose).toBeLessThan(0.02);
});

test.each([
  [['individuals', '--distance', 'height'], /no column "height" to use as part of the distance/],
  [['individuals', '--neighbours', '1'], /neighbours/],
  [['proxies', '--rounds', '0'], /rounds must be a whole number/],
  [
    ['bias', '--population-shares', 'degree:Master=0.3'],
    /"degree" has population shares, but is not a protected/,
  ],
])('%j is refused', async ([command, ...flags], message) => {
  const { status, stderr } = await evenhand([command, HIRING, ...flags]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test('a predicted quantity can be hunted for proxies, but has no subgroups of errors', async () => {
  const folder = scratch({
    'a.csv': csvOf(members.map((row) => ({ ...row, pay: 30.5 + row.club + row.skill }))),
  });
  const args = ['--data', 'a.csv', '--score', 'pay', '--protected', 'sex', '--features', 'club,skill'];
  const [{ proxies, together }] = (await evenhandJson(['proxies', ...args, '--together'], folder)).attributes;
  expect(proxies[0]).toMatchObject({ features: ['club'], revealing: true });
  expect(together.value).toBeGreaterThan(0.75);
  expect((await evenhand(['subgroups', ...args], { cwd: folder })).stderr).toMatch(/--threshold/);
});
