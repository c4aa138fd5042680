import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { METHODS } from '../../src/core/mitigate/methods';
import { csvOf, evenhand, evenhandJson, scratch } from '../support/cli';
import { hiringFiles, hiringRows, hiringText } from '../support/hiring';

const project = () => scratch(hiringFiles('applicants.csv', 'train.py', 'model.json'));
const mitigate = (folder: string, flags: string) => evenhandJson(['mitigate', ...flags.split(' ')], folder);
const read = (folder: string, name: string) => readFileSync(join(folder, name), 'utf8');
const SAVED = '--data d.csv --score score --label hired --protected gender';
const scored = () =>
  hiringRows().map(({ gender, hired, test_score, golf_club }) => ({
    gender,
    hired,
    score: (Number(test_score) - 25 + 15 * Number(golf_club)) / 100,
  }));

test("lists every method's options, starting from the audit's own figures", async () => {
  const folder = project();
  const [result, audit] = await Promise.all([mitigate(folder, 'train.py'), evenhandJson(['audit'], folder)]);
  expect(new Set(result.options.map(({ method }: any) => method))).toEqual(
    new Set(METHODS.filter((method) => !['search', 'single-threshold'].includes(method))),
  );
  for (const { before, after } of result.options) {
    expect(before).toEqual({ ...result.before, onFront: undefined });
    expect(Math.abs(after.selected - before.selected)).toBeLessThan(0.02);
  }
  expect(result.before.difference).toBeCloseTo(audit.attributes[0].checks[0].difference, 12);
  expect(result.options.some(({ randomised }: any) => randomised)).toBe(false);
  const suggested = (name: string) =>
    result.options.find((each: any) => each.method === name && each.suggested);
  for (const method of ['thresholds', 'reductions', 'grid-search'])
    expect(suggested(method).after.difference).toBeLessThan(0.05);
  expect(suggested('drop-proxies').remedy.changes[0].columns).toContain('golf_club');
  expect(
    (await mitigate(folder, 'train.py --option single-threshold-2 --metric accuracy')).levelledDown,
  ).not.toEqual([]);
}, 60_000);

test('thresholds on saved scores are measured on half the rows, and written only to a new file', async () => {
  const folder = scratch({ 'd.csv': csvOf(scored()), 'old.json': 'mine' });
  const flags = `${SAVED} --method thresholds --criterion equalized-odds --randomised`;
  const { before, after, groups, randomised } = await mitigate(folder, `${flags} --out t.json`);
  expect(after.difference).toBeLessThan(before.difference / 2);
  expect(Math.abs(groups[0].n + groups[1].n - 3000)).toBeLessThanOrEqual(2);
  expect(randomised).toBe(true);
  expect(JSON.parse(read(folder, 't.json'))).toMatchObject({
    version: 1,
    unknownGroup: 'error',
    columns: ['gender'],
  });
  const refused = await evenhand(['mitigate', ...`${flags} --out old.json`.split(' ')], { cwd: folder });
  expect([refused.status, read(folder, 'old.json')]).toEqual([2, 'mine']);
  expect(refused.stderr).toContain('already there');
}, 60_000);

test('without a script, the weights make label and group independent over the whole file', async () => {
  const folder = scratch({ 'd.csv': csvOf(scored()) });
  await mitigate(
    folder,
    '--data d.csv --preview --label hired --protected gender --method reweigh --out w.csv',
  );
  const rows = read(folder, 'w.csv')
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  const weightOf = (some: string[][]) => some.reduce((sum, cells) => sum + Number(cells[3]), 0);
  const [women, men] = ['Female', 'Male']
    .map((name) => rows.filter(([gender]) => gender === name))
    .map((own) => weightOf(own.filter(([, hired]) => hired === '1')) / weightOf(own));
  expect(women).toBeCloseTo(men, 9);
}, 60_000);

test('counted rows are split by people, and resampled by their counts', async () => {
  const cells = [
    ['F', 0.2, 0, 7000],
    ['F', 0.45, 1, 1500],
    ['F', 0.8, 1, 1500],
    ['M', 0.2, 0, 5500],
    ['M', 0.45, 0, 1500],
    ['M', 0.8, 1, 3000],
    ['M', 0.9, 1, 1],
  ];
  const folder = scratch({
    'd.csv': csvOf(cells.map(([gender, score, hired, n]) => ({ gender, score, hired, n, x: score }))),
  });
  const { before, after } = await mitigate(
    folder,
    `${SAVED} --count n --method thresholds --any-volume --metric accuracy`,
  );
  expect(before.difference).toBeCloseTo(0.15, 1);
  expect(after).toMatchObject({ accuracy: 1, difference: expect.closeTo(0, 1) });
  await mitigate(folder, `${SAVED} --count n --method oversample --out more.csv`);
  expect(read(folder, 'more.csv').trim().split('\n')).toHaveLength(cells.length + 1);
}, 60_000);

test.each([
  ['--data d.csv --prediction hired --label hired --protected gender --method thresholds', /no scores/],
  [`${SAVED} --attribute score`, /not among the protected/],
  [`${SAVED} --option thresholds-99`, /no option "thresholds-99"/],
  [`${SAVED} --method thresholds --out t.csv`, /\.json file/],
  [`${SAVED} --method thresholds --out-script t.py`, /No training script/],
])(
  'refuses by name: %s',
  async (flags, message) => {
    const { status, stderr } = await evenhand(['mitigate', ...flags.split(' ')], {
      cwd: scratch({ 'd.csv': csvOf(scored()) }),
    });
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  },
  60_000,
);

const python = process.env.EVENHAND_TEST_PYTHON;
const run = (folder: string, code: string) =>
  execFileSync(python!, ['-c', code], {
    cwd: folder,
    encoding: 'utf8',
    env: { ...process.env, OMP_NUM_THREADS: '1' },
  });

describe('hostile names stay text', () => {
  const [column, value] = ['<script>"]; __import__("os").mkdir("ran") #', '=cmd("\\")'];
  const quoted = (text: string) => `"${text.replaceAll('"', '""')}"`;
  const hostile = () =>
    scratch({
      ...hiringFiles('train.py', 'model.json'),
      'applicants.csv': hiringText('applicants.csv')
        .replace('gender,age', `${quoted(column)},=cmd()`)
        .replaceAll('Female', quoted(value)),
    });
  const apply = (folder: string, ...flags: string[]) =>
    evenhandJson(['mitigate', 'train.py', '--protected', column, ...flags], folder);

  test('in exported tables', async () => {
    const folder = hostile();
    await apply(folder, '--method', 'reweigh', '--out', 'w.csv');
    expect(read(folder, 'w.csv').split('\n')[0]).toMatch(/,'=cmd\(\),.*,sample_weight$/);
    expect(read(folder, 'w.csv')).not.toMatch(/(^|,)"?=/m);
  }, 60_000);

  test.skipIf(!python)(
    'in generated Python',
    async () => {
      const folder = hostile();
      await apply(folder, '--method', 'thresholds', '--out-script', 'fair.py');
      const output = run(
        folder,
        'exec(open("fair.py").read()); print(*FAIR_THRESHOLDS, len(predict_fairly(model, X, row_groups)))',
      );
      expect(output).toContain(`${value} male 6000`);
      expect(existsSync(join(folder, 'ran'))).toBe(false);
    },
    60_000,
  );
});
