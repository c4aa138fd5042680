import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { casesIn, fixture } from '../parity/model-files/cases';
import { csvOf, evenhand, evenhandJson, scratch } from '../support/cli';
import { checkOf } from '../support/fairness';
import { hasPublicData, publicData } from '../support/public-data';

/** A saved model's probe rows, with a protected column and a label made from its own predictions. */
function projectOf(file: string, labelOf: (scores: number[], row: number) => unknown) {
  const { rows, scores } = casesIn('lightgbm').find((each) => each.file === file);
  const people = rows.age.map((_: unknown, row: number) => ({
    ...Object.fromEntries(Object.entries<any[]>(rows).map(([name, cells]) => [name, cells[row] ?? ''])),
    sex: 'FM'[row % 2],
    y: labelOf(scores, row),
  }));
  const cwd = scratch({ 'people.csv': csvOf(people) });
  const flags = [
    '--data',
    'people.csv',
    '--model',
    fixture('lightgbm', file),
    '--label',
    'y',
    '--protected',
    'sex',
  ];
  return { cwd, flags };
}

test('a regression model is audited with no extra flag, and a threshold makes it yes or no', async () => {
  const { cwd, flags } = projectOf('huber.txt', (scores, row) => scores[row] - (row % 2) * 0.25);
  const [plain, cut, refused] = await Promise.all([
    evenhandJson(['audit', ...flags], cwd),
    evenhandJson(['audit', ...flags, '--threshold', '1'], cwd),
    evenhand(['performance', ...flags], { cwd }),
  ]);
  expect(plain.context.kind).toBe('quantity');
  expect(checkOf(plain.attributes[0], 'mean-error-parity')).toMatchObject({
    verdict: 'fail',
    difference: expect.closeTo(0.25, 5),
  });
  expect(cut.attributes[0].checks[0].criterion).toBe('demographic-parity');
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringMatching(/a quantity.*--threshold/) });
});

test('a multiclass model is audited with no extra flag, and each class agrees with its own yes-or-no audit', async () => {
  const likeliest = (scores: number[], row: number) => {
    const own = scores.slice(3 * row, 3 * row + 3);
    return own.indexOf(Math.max(...own));
  };
  const { cwd, flags } = projectOf('multiclass.txt', (scores, row) =>
    row % 7 ? likeliest(scores, row) : row % 3,
  );
  const [all, one] = await Promise.all([
    evenhandJson(['audit', ...flags], cwd),
    evenhandJson(['audit', ...flags, '--positive', '2'], cwd),
  ]);
  const { selectionRate, tpr, fpr, ppv } = one.attributes[0].groups[0];
  expect(all.attributes[0].groups[0].classes[2]).toMatchObject({ name: '2', selectionRate, tpr, fpr, ppv });
});

const COUNTS = csvOf(
  [
    ['F', 0.9, 1, 1600],
    ['F', 0.9, 0, 400],
    ['F', 0.1, 1, 400],
    ['F', 0.1, 0, 7600],
    ['M', 0.9, 1, 4000],
    ['M', 0.9, 0, 250],
    ['M', 0.1, 1, 1000],
    ['M', 0.1, 0, 4750],
  ].map(([sex, score, y, n]) => ({ sex, score, y, n })),
);
const SAVED = ['--data', 'd.csv', '--score', 'score', '--label', 'y', '--protected', 'sex', '--count', 'n'];

test('answers save a criterion, and the audit then leads with it', async () => {
  const cwd = scratch({ 'd.csv': COUNTS });
  const audit = { data: 'd.csv', score: 'score', label: 'y', protected: ['sex'], count: 'n' };
  const configured = scratch({
    'd.csv': COUNTS,
    'evenhand.json': JSON.stringify({ version: 1, audits: [audit] }),
  });
  const before = (await evenhand(['audit', ...SAVED], { cwd })).stdout;
  expect(before).toContain('Outcomes differ by sex.');
  expect(before.match(/^[✓✗?]/gm)).toHaveLength(1);

  await evenhand(
    ['choose', '--decision', 'helps', '--labels', 'trusted', '--worse', 'false-negative', '--save'],
    { cwd: configured },
  );
  expect(JSON.parse(readFileSync(join(configured, 'evenhand.json'), 'utf8')).audits[0].criterion).toBe(
    'equal-opportunity',
  );
  const after = (await evenhand(['audit'], { cwd: configured })).stdout;
  expect(after).toMatch(
    /On equal opportunity, the gaps by sex are within tolerance\.[^]*There is a gap in demographic parity/,
  );
  expect(after.match(/^[✓✗?].*/m)![0]).toMatch(/passes equal opportunity$/);
});

test.each([
  [['audit', '--criterion', 'conditional-parity'], /needs a column .*--legitimate/],
  [['audit', '--criterion', 'mean-error-parity'], /does not apply to yes-or-no decisions/],
  [['audit', '--legitimate', 'sex'], /is protected/],
  [['tradeoff', '--groups', 'F', 'X'], /two different groups. sex has "F", "M"/],
])('%s names the cause', async (args, cause) => {
  const result = await evenhand([...args, ...SAVED], { cwd: scratch({ 'd.csv': COUNTS }) });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
});

test('impact ratios count people who have no label', async () => {
  const cwd = scratch({ 'd.csv': `${COUNTS}F,0.9,,2000\n,0.9,1,7\n` });
  const { rows, selection, scoring, median } = await evenhandJson(['impact', ...SAVED], cwd);
  expect({ rows, median }).toEqual({ rows: 22_007, median: 0.1 });
  expect(selection[0]).toMatchObject({
    unknown: 7,
    categories: [{ n: 12_000, impactRatio: expect.closeTo(1 / 3 / 0.425, 9) }, {}],
  });
  expect(scoring).toEqual(selection);
});

test.skipIf(!hasPublicData)(
  "COMPAS gives ProPublica's error rates, beside like precision and calibration",
  async () => {
    const flags = [
      '--score',
      'decile_score',
      '--threshold',
      '5',
      '--label',
      'two_year_recid',
      '--protected',
      'race',
      '--adverse',
    ];
    const { pair } = await evenhandJson(
      ['tradeoff', '--data', publicData('compas.csv'), ...flags],
      scratch(),
    );
    const published = (n: number, fpr: number, fnr: number, ppv: number) => ({
      n,
      fpr: { value: expect.closeTo(fpr, 4) },
      fnr: { value: expect.closeTo(fnr, 4) },
      ppv: { value: expect.closeTo(ppv, 2) },
    });
    expect(pair.groups).toMatchObject([
      published(3696, 0.4485, 0.2799, 0.63),
      published(2454, 0.2345, 0.4772, 0.59),
    ]);
    expect(
      ['fpr-parity', 'predictive-parity', 'calibration'].map((name) => checkOf(pair, name).verdict),
    ).toEqual(['fail', 'pass', 'pass']);
  },
);
