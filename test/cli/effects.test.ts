import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { evenhand, evenhandJson, scratch } from '../support/cli';
import { expectClose } from '../unit/shap/cases';

const fixture = (name: string) => resolve('test/parity/effects/fixtures', name);
const { grids, models } = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'));
const flagsFor = (model: string, data = fixture('rows.csv')) => [
  '--data',
  data,
  '--model',
  fixture(model),
  '--label',
  'passed',
];
const XGBOOST = flagsFor('xgboost.json');

test('effects gives the mean probability on the grid, and groups that average to it', async () => {
  const { grid, values, groups } = await evenhandJson([
    'effects',
    '--feature',
    'a',
    '--grid',
    grids.a.join(),
    '--by',
    'colour',
    ...XGBOOST,
  ]);
  expect(grid).toEqual(grids.a);
  expectClose(values, models[0].pdp, 1e-6);
  expect(groups.map(({ group }: any) => group).sort()).toEqual(grids.colour);
  expectClose(
    grid.map((_: number, at: number) =>
      groups.reduce((sum: number, group: any) => sum + (group.rows * group.values[at]) / 400, 0),
    ),
    values,
  );
});

test('effects samples when all rows would be slow, says so, and keeps a rare group', async () => {
  const [head, ...lines] = readFileSync(fixture('rows.csv'), 'utf8').trim().split('\n');
  const rows = Array.from({ length: 8000 }, (_, at) => `${lines[at % 400]},${at < 2 ? 'rare' : 'usual'}`);
  const data = resolve(scratch({ 'people.csv': [`${head},kind`, ...rows].join('\n') }), 'people.csv');
  const grid = Array.from({ length: 1000 }, (_, at) => at / 1000).join();
  async function run(values: string) {
    const flags = ['--feature', 'a', '--by', 'kind', '--grid', values, ...flagsFor('linear.pkl', data)];
    const { stdout, stderr } = await evenhand(['effects', '--json', ...flags]);
    return { ...JSON.parse(stdout), stderr };
  }
  const [sampled, whole] = [await run(grid), await run('0,0.999')];
  const isNoted = ({ stderr }: any) => stderr.includes('--sample all');
  expect([whole.rowsUsed, isNoted(whole)]).toEqual([8000, false]);
  expect([sampled.rowsUsed < 8000, isNoted(sampled)]).toEqual([true, true]);
  expect(sampled.groups[1]).toMatchObject({ group: 'rare', rows: 2 });
  const ends = ({ values }: any) => [values[0], values.at(-1)];
  expectClose(ends(sampled.groups[1]), ends(whole.groups[1]));
  expectClose(ends(sampled), ends(whole), 0.03);
});

test('decompose has one point for each value of a column with few', async () => {
  const { main, pairs } = await evenhandJson(['decompose', ...flagsFor('linear.pkl')]);
  expect(main.find(({ feature }: any) => feature === 'colour').points.map(({ x }: any) => x)).toEqual(
    grids.colour,
  );
  expect(pairs).toEqual([]);
});

test.each([
  ['importance', 'importances'],
  ['effects --feature a --method ale', 'values'],
])('%s treats a counted row as that many rows', async (command, key) => {
  const [head, ...lines] = readFileSync(fixture('rows.csv'), 'utf8').trim().split('\n');
  const repeated = lines.flatMap((line) => Array(Number(line.split(',').at(-1))).fill(line));
  const data = resolve(scratch({ 'people.csv': [head, ...repeated].join('\n') }), 'people.csv');
  const [counted, listed] = await Promise.all([
    evenhandJson([...command.split(' '), ...XGBOOST, '--count', 'weight']),
    evenhandJson([...command.split(' '), ...flagsFor('xgboost.json', data)]),
  ]);
  const numbers = (json: any) =>
    json[key].flatMap((item: any) => (typeof item === 'number' ? item : [item.value, item.low, item.high]));
  expectClose(numbers(counted), numbers(listed));
});

test('naming the other class as positive leaves accuracy as it is', async () => {
  const [second, first] = await Promise.all(
    ['1', '0'].map((value) => evenhandJson(['importance', ...flagsFor('forest.pkl'), '--positive', value])),
  );
  expect(second.baseline).toBeGreaterThan(0.8);
  expect([first.baseline, first.importances]).toEqual([second.baseline, second.importances]);
});

test.each([
  [
    'importance',
    /^The model relies most on test_score: shuffling it costs \d+ points of accuracy\.[^]*2,400 held-out rows/,
  ],
  [
    'effects --feature test_score',
    /^As test_score goes from \d+ to \d+, the chance of hired = 1 rises by \d+ points\./,
  ],
  ['effects --feature golf_club --method shap', /^From row to row, golf_club moves the log-odds/],
  ['decompose', /^On its own, test_score moves[^]*of the variance lies beyond these pairs/],
  ['surrogate --leaves 4', /^A tree of 4 rules makes the same decision[^]*golf_club is 1/],
])('%s opens with a sentence', async (command, text) => {
  expect((await evenhand([...command.split(' '), 'examples/hiring'])).stdout).toMatch(text);
});

test.each([
  ['effects --feature height', /does not read a column "height"/],
  ['effects --feature a --grid 1,many', /grid cannot have "many"/],
  ['effects --feature colour --method ale', /ALE needs values in order/],
  ['effects --feature a --with b --by colour', /--by does not go with --with/],
  ['importance --metric r2', /does not suit this model/],
  ['importance --method gain', /Only tree models/],
])('%s is refused by name', async (command, message) => {
  const { status, stderr } = await evenhand([...command.split(' '), ...flagsFor('linear.pkl')]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});
