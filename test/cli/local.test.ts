import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { evenhand, evenhandJson, scratch } from '../support/cli';
import { loanFile } from '../support/loans';

const on = (label: string) => [
  '--data',
  loanFile('loans.csv'),
  '--model',
  loanFile(`${label}.json`),
  '--label',
  label,
];
const APPROVED = on('approved');

test('LIME has the keys of any explanation, and follows the seed and the kernel width', async () => {
  const lime = (...more) =>
    evenhandJson(['explain', '--method', 'lime', '--rows', '0-1', ...APPROVED, ...more]);
  const [first, again, reseeded, narrow] = await Promise.all([
    lime(),
    lime(),
    lime('--seed', '1'),
    lime('--kernel-width', '0.5'),
  ]);
  expect(first).toMatchObject({
    method: 'lime',
    exact: false,
    scale: 'probability',
    base: expect.any(Number),
  });
  expect([first.outputs.length, first.values[1].length, first.kernelWidth]).toEqual([
    2,
    5,
    0.75 * Math.sqrt(5),
  ]);
  expect(again).toEqual(first);
  expect(reseeded.values).not.toEqual(first.values);
  expect(narrow.r2).not.toEqual(first.r2);
});

test.each([
  [['path'], /^Row 0 reaches/],
  [['counterfactuals', '--immutable', 'income'], /^Changing [^]*Held fixed: income/],
  [['what-if', '--set', 'debt=0.9'], /^Changing debt from [\d.]+ to 0.9 moves the chance of approved = 1/],
  [['trust'], /row 0's top reasons/],
])('%s opens with a sentence', async (args, sentence) => {
  expect((await evenhand([...args, '--row', '0', ...APPROVED])).stdout).toMatch(sentence);
});

test.each([
  [['what-if', '--set', 'debt=high', ...APPROVED], /"debt" holds numbers/],
  [['counterfactuals', '--immutable', 'incme', ...APPROVED], /no column "incme"/],
  [['counterfactuals', ...on('limit')], /--threshold/],
  [['export', '--for', 'regulator', ...APPROVED], /no individual rows/],
])('bad input is refused by name (%#)', async (args, cause) => {
  expect(await evenhand([...args, '--row', '0'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(cause),
  });
});

test("an export replaces a file only when told to, and an applicant's JSON holds only their part", async () => {
  const out = join(scratch({ 'letter.json': 'mine' }), 'letter.json');
  const args = [
    'export',
    '--for',
    'applicant',
    '--row',
    '0',
    '--easy-to-game',
    'income',
    '--out',
    out,
    ...APPROVED,
  ];
  expect(await evenhand(args)).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
  expect(readFileSync(out, 'utf8')).toBe('mine');
  const printed = await evenhandJson([...args, '--force']);
  expect(Object.keys(printed)).toEqual([
    'audience',
    'outcome',
    'isFavourable',
    'comparedWith',
    'reasons',
    'valuesUsed',
  ]);
  expect(JSON.parse(readFileSync(out, 'utf8'))).toEqual(printed);
});
