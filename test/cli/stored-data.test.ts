import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { evenhand, evenhandJson, scratch } from '../support/cli';
import { hiringFiles, modelWithoutGolf } from '../support/hiring';

/** Files as the release at that commit wrote them for the hiring example. */
const released = (name: string) =>
  readFileSync(join(import.meta.dirname, 'fixtures/released-3c820c1', name), 'utf8');
const project = () =>
  scratch({
    ...hiringFiles('applicants.csv', 'model.json', 'train.py'),
    'evenhand.json': released('evenhand.json'),
    'baseline.json': released('baseline.json'),
    '.evenhand/history.json': released('history.json'),
  });
const read = (cwd: string, name: string) => JSON.parse(readFileSync(join(cwd, name), 'utf8'));
const gapsOf = (runs: any) =>
  runs.audits.map(({ audit, runs: [{ favourable, rows, attributes }] }: any) => ({
    audit,
    favourable,
    rows,
    ratios: attributes.map(({ checks }: any) =>
      checks.map(({ criterion, ratio }: any) => [criterion, ratio]),
    ),
  }));

test('a config of version 1 means what it did, before and after it is saved again', async () => {
  const cwd = project();
  const gaps = async () => {
    await evenhand(['check', '--write-baseline', 'new.json'], { cwd });
    return gapsOf(read(cwd, 'new.json'));
  };
  expect(await gaps()).toEqual(gapsOf(read(cwd, 'baseline.json')));
  await evenhandJson(['choose', '--decision', 'helps', '--labels', 'doubtful', '--save'], cwd);
  expect(read(cwd, 'evenhand.json')).toMatchObject({
    version: 2,
    audits: [{}, { adverse: false, label: false }],
  });
  expect(await gaps()).toEqual(gapsOf(read(cwd, 'baseline.json')));
});

test('a released baseline is compared with', async () => {
  const { stdout } = await evenhand(['check', '--baseline', 'baseline.json', '--json'], { cwd: project() });
  expect(JSON.parse(stdout).unsettled).toEqual([]);
});

test('a released history keeps its records when another is added', async () => {
  const cwd = project();
  const [first] = read(cwd, '.evenhand/history.json').audits[0].runs;
  writeFileSync(join(cwd, 'model.json'), modelWithoutGolf());
  await evenhandJson(['history'], cwd);
  expect(read(cwd, '.evenhand/history.json').audits[0].runs).toEqual([first, expect.anything()]);
});
