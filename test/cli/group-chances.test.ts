import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import type { AuditSpec } from '../../src/config/spec';
import { createEngine } from '../../src/engine/engine';
import { applicants } from '../support/chances';
import { csvOf, evenhand, scratch } from '../support/cli';
import { checkOf } from '../support/fairness';

const engine = createEngine({ threads: 1 });
afterAll(() => engine.dispose());

const CHANCES = ['prob_white', 'prob_black', 'prob_api'];
const people = applicants(
  1,
  3000,
  [0.8, 0.6, 0.7],
  [
    [0.3, 0.8],
    [0.2, 0.6],
    [0.3, 0.7],
  ],
);
const loans = csvOf(
  people.map(({ group, chances, repaid, approved }, row) => ({
    ...Object.fromEntries(CHANCES.map((name, at) => [name, chances[at].toFixed(4)])),
    likeliest_race: ['White', 'Black', 'Asian'][chances.indexOf(Math.max(...chances))],
    branch: row % 2 ? 'north' : 'south',
    repaid,
    score: (0.2 + 0.5 * approved + (row % 10) / 50).toFixed(2),
    patchy: group === 1 && row % 2 ? '' : approved,
    limit: 5000 - 1000 * Number(group === 1) + (row % 97) * 5.5,
    tier: group === 1 && row % 2 ? 'bronze' : ['gold', 'silver', 'bronze'][row % 3],
  })),
);

async function planned(overrides: AuditSpec) {
  const root = scratch({ 'loans.csv': loans });
  const data = join(root, 'loans.csv');
  const output =
    overrides.score || overrides.prediction ? {} : { score: 'score', threshold: 0.5, label: 'repaid' };
  const { plans } = await engine.call('planCommand', {
    root,
    overrides: { data, adverse: false, ...output, ...overrides },
  });
  return plans[0];
}
const audited = async (overrides: AuditSpec): Promise<any> => engine.call('audit', await planned(overrides));

test.each([{}, { protected: ['prob_black'] }, { groupChances: CHANCES }])(
  'chances are neither cut into bands nor replaced by the likeliest group: %o',
  async (overrides) => {
    const { attributes, rows, context } = await audited(overrides);
    expect(attributes).toMatchObject([{ columns: ['estimated race'], estimatedFrom: CHANCES }]);
    expect(rows).toBe(people.length);
    const { verdict, ratioInterval } = checkOf(attributes[0], 'demographic-parity');
    expect([verdict, ratioInterval.low < 0.44 / 0.7, ratioInterval.high > 0.44 / 0.7]).toEqual([
      'fail',
      true,
      true,
    ]);
    expect(checkOf(attributes[0], 'calibration')).toMatchObject({
      verdict: 'inconclusive',
      difference: null,
    });
    expect(context.notes[0]).toContain('assume that the chances are right');
  },
);

test('recorded attributes stand beside them uncrossed, and what needs recorded groups says so', async () => {
  const { audit } = await planned({
    groupChances: CHANCES,
    protected: ['branch'],
    referenceGroup: { race: 'White' },
  });
  const { attributes, references } = await engine.call('audit', { audit });
  expect(attributes.map(({ columns }) => columns)).toEqual([['estimated race'], ['branch']]);
  expect(references).toEqual([{ column: 'estimated race', value: 'prob_white' }]);
  expect((await engine.call('impact', { audit })).context.notes.join()).toContain(
    "needs each person's recorded group",
  );
  await expect(engine.call('performance', { audit })).rejects.toThrow("needs each person's recorded group");
  const alone = await planned({});
  for (const method of ['proxies', 'impact', 'individuals', 'dataBias', 'mitigations', 'tradeoff'] as const)
    await expect(engine.call(method, alone), method).rejects.toThrow("needs each person's recorded group");
});

test('missing decisions, quantities and classes are estimated too', async () => {
  const { leftOut } = await audited({ prediction: 'patchy' });
  const { missing, of } = leftOut.undecided[0].groups[1];
  expect(missing / of).toBeCloseTo(0.5, 1);
  expect(leftOut.undecided[0].gap).toMatchObject({ more: 1, isBeyondTolerance: true });
  const [white, black] = (await audited({ prediction: 'limit' })).attributes[0].groups;
  expect(Math.abs(white.meanPrediction.value - black.meanPrediction.value - 1000)).toBeLessThan(60);
  const { classes } = (await audited({ prediction: 'tier' })).attributes[0].groups[1];
  expect(classes.find(({ name }: any) => name === 'bronze').selectionRate.value).toBeCloseTo(2 / 3, 1);
});

test('stating the protected columns in the editor keeps the chances that were found', async () => {
  const plan = await planned({});
  await engine.call('savePlan', { plan, changes: { protected: ['branch'] } });
  expect(JSON.parse(readFileSync(plan.config.file, 'utf8')).audits).toMatchObject([
    { protected: ['branch'], groupChances: CHANCES },
  ]);
});

test('check fails on the gap, and writes it to SARIF and a baseline', async () => {
  const cwd = scratch({ 'loans.csv': loans });
  const flags = `check --data loans.csv --score score --threshold 0.5 --favourable --group-chances ${CHANCES.join()}`;
  const first = await evenhand(`${flags} --sarif out.sarif --write-baseline base.json`.split(' '), { cwd });
  expect(first.status).toBe(1);
  expect(readFileSync(join(cwd, 'out.sarif'), 'utf8')).toMatch(
    /estimated race: prob_black .* fails four-fifths/,
  );
  const second = await evenhand(`${flags} --baseline base.json --json`.split(' '), { cwd });
  expect(JSON.parse(second.stdout)).toMatchObject({ failures: 1, unsettled: [] });
});
