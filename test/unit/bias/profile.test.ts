import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_TOLERANCES } from '../../../src/core/fairness/criteria';
import { profileData } from '../../../src/core/proxies/profile';
import { spreadByGroup } from '../../../src/core/fairness/spread';
import { UNWATCHED } from '../../../src/core/job';
import { retrainingLines } from '../../../src/features/hints/document/columns';
import { cellsOf, cohortOf, simulate, tallied, type Row } from './people';

function spreadOf(rows: Row[]) {
  const { features, attributes, people } = cohortOf(rows, ['x']);
  return spreadByGroup(features[0], attributes[0], people);
}

test.each(['listed', 'counted'])(
  'a profile of %s rows names the leak, the thin group and what reveals',
  async (kind) => {
    const listed = simulate(2000, 0, ({ coin }) => {
      const man = coin();
      const label = coin(man ? 0.6 : 0.3);
      return { group: man ? 'm' : 'f', club: coin(man ? 0.8 : 0.1), paid: label, noise: coin(), label };
    });
    listed.slice(0, 7).forEach((row) => (row.group = 'x'));
    const rows = kind === 'listed' ? listed : tallied(listed);
    const truth = Int8Array.from(cellsOf(rows, 'label'));
    const options = { adverse: false, tolerances: DEFAULT_TOLERANCES };
    const profile = await profileData(
      { ...cohortOf(rows, ['club', 'paid', 'noise']), ...options, truth },
      UNWATCHED,
    );
    expect(profile.leaks).toEqual([{ feature: 'paid', auc: 1 }]);
    expect(profile.thinGroups).toEqual([{ column: 'group', value: 'x', n: 7 }]);
    expect(profile.baseRates[0].checks[0].verdict).toBe('fail');
    expect(profile.reveals[0].proxies[0]).toMatchObject({
      features: ['club'],
      revealing: true,
      gapShare: null,
      flagged: false,
    });
  },
);

test('the spread of numbers is their mean, quartiles and missing share', () => {
  const rows = [9, 1, 2, 3, NaN, 4, 5, 6, 7, 8].map((x) => ({ group: 'a', x }));
  expect(spreadOf([...rows, { group: 'b', x: NaN }])).toEqual([
    { group: 'a', n: 10, missing: 0.1, mean: 5, quartiles: [3, 5, 7] },
    { group: 'b', n: 1, missing: 1 },
  ]);
});

test('the spread of categories is the commonest, however spelled', () => {
  const [{ levels, missing }] = spreadOf(['Red', 'Red', ' red', 'blue', '?'].map((x) => ({ group: 'a', x })));
  expect(levels).toEqual([
    { value: 'Red', share: 0.6 },
    { value: 'blue', share: 0.2 },
  ]);
  expect(missing).toBe(0.2);
});

test('counted rows spread as listed ones do', () => {
  const row = fc.record({ group: fc.constantFrom('a', 'b'), x: fc.nat(9) });
  fc.assert(
    fc.property(
      fc.array(row, { minLength: 1, size: 'medium' }),
      (rows) => void expect(spreadOf(tallied(rows))).toEqual(spreadOf(rows)),
    ),
  );
});

test('dropping a feature is said to move a gap only beyond its interval', () => {
  const retrained = (ratio: number, margin: number) => ({
    accuracy: 0.8,
    ratios: [{ column: 'age', ratio, interval: { low: ratio - margin, high: ratio + margin } }],
  });
  expect(retrainingLines(retrained(0.5, 0.05), retrained(0.7, 0.05))[0]).toMatch(/the gap narrows$/);
  expect(retrainingLines(retrained(0.5, 0.3), retrained(0.7, 0.3))[0]).toMatch(/may be chance$/);
});
