import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { evenhand, evenhandJson, scratch } from '../support/cli';
import { hiringFiles } from '../support/hiring';

const read = (folder: string, name: string) => readFileSync(join(folder, name), 'utf8');
const hiring = (files = {}) =>
  scratch({ ...hiringFiles('applicants.csv', 'model.json', 'train.py'), ...files });
const run = (cwd: string, line: string) => evenhand(line.split(' '), { cwd });
const LETTER = 'report --for applicant --out a.html --card a.md --row';

test("an applicant's two files are replaced together, or neither is", async () => {
  const cwd = hiring();
  await run(cwd, `${LETTER} 7`);
  const first = ['a.html', 'a.md'].map((name) => read(cwd, name));
  expect((await run(cwd, `${LETTER} 8`)).status).toBe(0);
  const second = ['a.html', 'a.md'].map((name) => read(cwd, name));
  second.forEach((text, at) => expect(text).not.toBe(first[at]));

  appendFileSync(join(cwd, 'a.md'), 'Signed off in March.\n');
  expect(await run(cwd, `${LETTER} 7`)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/a\.md.*--force/),
  });
  expect(read(cwd, 'a.html')).toBe(second[0]);
  await run(cwd, `${LETTER} 7 --force`);
  expect(read(cwd, 'a.md')).toBe(first[1]);
});

test.each([
  ['report --no-alternatives --card mine.md', /already there/],
  ['check --sarif mine.md --write-baseline new.json', /already there/],
  ['check --sarif new.sarif --write-baseline mine.md', /mine\.md/],
  ['mitigate --method reweigh --out new.csv --out-script train.py', /already there/],
  ['report --out same --card same', /share one name/],
  ['report --out absent/r.html', /folder .*absent does not exist/],
  ['report --out . --force', /not a file/],
])('%s changes nothing', async (line, why) => {
  const cwd = hiring({ 'mine.md': '# Model card: by hand\n' });
  const before = readdirSync(cwd).map((name) => [name, read(cwd, name)]);
  expect(await run(cwd, line)).toMatchObject({ status: 2, stderr: expect.stringMatching(why) });
  expect(readdirSync(cwd).map((name) => [name, read(cwd, name)])).toEqual(before);
});

test('a link stays a link', async () => {
  const cwd = hiring({ 'real.md': '' });
  symlinkSync('real.md', join(cwd, 'link.md'));
  await run(cwd, 'export --for regulator --out link.md');
  expect([lstatSync(join(cwd, 'link.md')).isSymbolicLink(), read(cwd, 'real.md')]).toEqual([
    true,
    expect.stringMatching(/^# /),
  ]);
});

const SAVED = '--data d.csv --score score --label hired --protected sex --favourable';
const people = (count: number) =>
  Array.from({ length: count }, (_, at) => {
    const hired = +(at % 7 < (at % 2 ? 2 : 4));
    const score = (0.2 + 0.5 * hired + (at % 11) / 50).toFixed(3);
    return `${String(at).padStart(7, '0')},00501,+4420${at},${['1.50', 'NA', '1e3', '-2', ''][at % 5]},${'MF'[at % 2]},${score},${hired}`;
  });
const table = (count: number) => `id,zip,phone,pay,sex,score,hired\n${people(count).join('\n')}\n`;

test('an export keeps the cells that it does not change, those of a joined file too', async () => {
  const codes = people(300).map((line, at) => `${line.slice(0, 7)},0${at}`);
  const cwd = scratch({ 'd.csv': table(300), 'more.csv': `id,code\n${codes.reverse().join('\n')}\n` });
  await run(cwd, `mitigate ${SAVED} --join more.csv --on id --method reweigh --out o.csv`);
  const lines = read(cwd, 'o.csv').trim().split('\n').slice(1);
  expect(lines.map((line) => line.replace(/,[^,]*$/, ''))).toEqual(
    people(300).map((line, at) => `${line},0${at}`),
  );
});

test('an export of decimal commas has them in its new column too', async () => {
  const cwd = scratch({ 'd.csv': table(300).replaceAll(',', ';').replaceAll('.', ',') });
  await run(cwd, `mitigate ${SAVED} --method reweigh --out o.csv`);
  expect(read(cwd, 'o.csv').split('\n')[1]).toMatch(/^0000000;00501;\+44200;1,50;M;0,700;1;0,\d+$/);
});

test('an interrupted export leaves no file', async () => {
  const cwd = scratch({ 'd.csv': table(150_000) });
  const args = `mitigate ${SAVED} --method reweigh --out o.csv`.split(' ');
  const child = spawn(process.execPath, [resolve('dist/cli.js'), ...args], { cwd, stdio: 'ignore' });
  await expect.poll(() => readdirSync(cwd).length, { interval: 5, timeout: 50_000 }).toBe(2);
  child.kill();
  await once(child, 'exit');
  expect(readdirSync(cwd)).toEqual(['d.csv']);
});

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f'];
const config = (more = {}) =>
  JSON.stringify({
    version: 2,
    audits: NAMES.map((name) => ({
      name,
      data: 'd.csv',
      score: 'score',
      label: 'hired',
      adverse: false,
      protected: ['sex'],
      history: true,
      ...more,
    })),
  });

test('runs at the same time lose no record', async () => {
  const cwd = scratch({ 'd.csv': table(600), 'evenhand.json': config() });
  await Promise.all(NAMES.map((name) => run(cwd, `check --audit ${name} --write-baseline b.json`)));
  for (const file of ['b.json', '.evenhand/history.json'])
    for (const name of NAMES) expect(read(cwd, file)).toContain(`"${name}"`);
  expect(existsSync(join(cwd, 'b.json.lock'))).toBe(false);
});

test('a history that cannot be written is named, and the failures still count', async () => {
  const cwd = scratch({ 'd.csv': table(600), 'evenhand.json': config(), '.evenhand': '' });
  expect(await run(cwd, 'check --audit a')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/cannot be written in \.evenhand/),
  });
});

test('an acceptance covers its own criterion, or all if it names none, and opens no alert', async () => {
  const outcome = async (criterion?: string) => {
    const accepted = [{ rule: 'fairness-gap', subject: 'gender', criterion, reason: 'Reviewed.' }];
    const audits = [{ script: 'train.py', protected: ['gender'], accepted }];
    const cwd = hiring({ 'evenhand.json': JSON.stringify({ version: criterion ? 2 : 1, audits }) });
    const { status } = await run(cwd, 'check --sarif o.sarif');
    const [{ results, properties }] = JSON.parse(read(cwd, 'o.sarif')).runs;
    return [status, results.filter(({ level }) => level === 'error').length, properties.accepted.length];
  };
  expect(await outcome()).toEqual([0, 0, 3]);
  expect(await outcome('demographic-parity')).toEqual([1, 2, 1]);
});

test('an entry that only asks about its data hides no model', async () => {
  const audits = [
    { data: 'applicants.csv', treatment: 'referred', outcome: 'hired', controls: ['test_score'] },
  ];
  const cwd = hiring({ 'evenhand.json': JSON.stringify({ version: 2, audits }) });
  expect((await run(cwd, 'check')).status).toBe(1);
  expect((await evenhandJson(['causal'], cwd)).controls).toEqual(['test_score']);
});
