import { readFileSync, writeFileSync } from 'node:fs';

import { join } from 'node:path';
import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { evenhand, scratch } from '../support/cli';
import { hiringFiles, modelWithoutGolf } from '../support/hiring';

// Its draft-04 header is all that keeps Ajv 8 from reading it.
const SCHEMA = Object.fromEntries(
  Object.entries(schema).filter(([key]) => key !== '$schema' && key !== 'id'),
);
const example = hiringFiles('applicants.csv', 'model.json', 'train.py');
const config = (settings: object = {}) =>
  JSON.stringify({ version: 1, audits: [{ script: 'train.py', protected: ['gender'], ...settings }] });
const accepted = [{ rule: 'fairness-gap', subject: 'gender', reason: 'Under review.' }];
const statusOf = async (cwd: string, ...flags: string[]) =>
  (await evenhand(['check', ...flags], { cwd })).status;

test('a failure exits with 1, unless it is accepted or the criterion is another', async () => {
  expect(await statusOf(scratch({ ...example, 'evenhand.json': config() }))).toBe(1);
  expect(
    await statusOf(scratch({ ...example, 'evenhand.json': config() }), '--criterion', 'predictive-parity'),
  ).toBe(0);
  expect(await statusOf(scratch({ ...example, 'evenhand.json': config({ accepted }) }))).toBe(0);
  expect(
    await statusOf(scratch({ ...example, 'model.json': modelWithoutGolf(), 'evenhand.json': config() })),
  ).toBe(0);
});

test('a stand-in never passes for the model', async () => {
  const { status, stderr } = await evenhand(['check'], {
    cwd: scratch(hiringFiles('applicants.csv', 'train.py')),
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/No saved model/)]);
});

test('an accepted gap still fails when it is significantly wider than in the baseline', async () => {
  const cwd = scratch({
    ...example,
    'model.json': modelWithoutGolf(),
    'evenhand.json': config({ accepted }),
  });
  expect(await statusOf(cwd, '--write-baseline', 'baseline.json')).toBe(0);
  expect(await statusOf(cwd, '--baseline', 'baseline.json')).toBe(0);
  writeFileSync(join(cwd, 'model.json'), example['model.json']);
  const { status, stdout } = await evenhand(['check', '--baseline', 'baseline.json'], { cwd });
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/gender: ratio 0\.9\d → 0\.5\d · significantly worse/),
  ]);
  const lenient = ['--min-ratio', '0', '--max-difference', '1'];
  expect(await statusOf(cwd, '--baseline', 'baseline.json', '--protected', 'degree', ...lenient)).toBe(2);
});

test.each(['--write-baseline', '--sarif'])('%s never overwrites a file of another kind', async (flag) => {
  const cwd = scratch({ ...example, 'evenhand.json': config() });
  expect(await statusOf(cwd, flag, 'model.json')).toBe(2);
  expect(readFileSync(join(cwd, 'model.json')).equals(example['model.json'])).toBe(true);
});

test("SARIF is valid, and points at the script's lines", async () => {
  const cwd = scratch({ ...example, 'evenhand.json': config() });
  await statusOf(cwd, '--sarif', 'out.sarif');
  const sarif = JSON.parse(readFileSync(join(cwd, 'out.sarif'), 'utf8'));
  const validate = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(SCHEMA);
  expect(validate(sarif) ? [] : validate.errors).toEqual([]);
  const placeOf = (rule: string) =>
    sarif.runs[0].results.find(({ ruleId }: any) => ruleId === rule).locations[0].physicalLocation;
  expect(placeOf('fairness-gap')).toEqual({
    artifactLocation: { uri: 'train.py' },
    region: { startLine: 22, startColumn: 1 },
  });
  expect(placeOf('proxy').region.startLine).toBe(11);
});
