import { execFile } from 'node:child_process';
import { cpSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { scratch } from '../support/cli';
import { hiringFiles } from '../support/hiring';

const run = promisify(execFile);
const AUDIT = 'audit --data applicants.csv --label hired --protected gender --json --model'.split(' ');

/** As a stranger has it: `npm run` hands this checkout's .npmrc and tools down through the environment. */
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_|^NODE_ENV$/.test(name))),
  PATH: process.env.PATH.replace(/[^:]*node_modules\/\.bin:/g, ''),
};

const project = () =>
  scratch({ 'package.json': '{}', ...hiringFiles('applicants.csv', 'network.onnx', 'model.json') });

async function expectAuditAfterInstalling(source: string) {
  const cwd = project();
  await run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', source], { cwd, env });
  const { stdout } = await run(join(cwd, 'node_modules/.bin/evenhand'), [...AUDIT, 'network.onnx'], {
    cwd,
    env,
  });
  expect(JSON.parse(stdout)).toMatchObject({ rows: 6000, attributes: [{ columns: ['gender'] }] });
}

test('the command line, installed from npm pack, audits an ONNX model', async () => {
  const folder = scratch();
  const { stdout } = await run('npm', ['pack', '--silent', '--pack-destination', folder], { env });
  await expectAuditAfterInstalling(join(folder, stdout.trim().split('\n').at(-1)));
});

test('the command line, installed from a git URL, audits an ONNX model', () =>
  expectAuditAfterInstalling(`git+${pathToFileURL(resolve('.'))}`));

test('the extension is under 30 MB, with its icon, licences and changelog, and no sources', () => {
  const files = [];
  unzipSync(readFileSync('evenhand.vsix'), { filter: ({ name }) => !files.push(name.toLowerCase()) });
  const wanted = ['media/icon.png', 'license.txt', 'changelog.md', 'dist/third-party-notices.txt'];
  expect(files).toEqual(expect.arrayContaining(wanted.map((name) => `extension/${name}`)));
  expect(files.filter((name) => /\.ts$|node_modules/.test(name))).toEqual([]);
  if (process.platform === 'linux') expect(statSync('evenhand.vsix').size).toBeLessThan(30e6);
});

test("without onnxruntime's library, as in the universal package, only ONNX graphs are refused", async () => {
  const cwd = project();
  cpSync('dist', join(cwd, 'dist'), { recursive: true });
  rmSync(join(cwd, 'dist/onnxruntime/bin'), { recursive: true });
  const audit = (model) => run(process.execPath, ['dist/cli.js', ...AUDIT, model], { cwd });
  expect(JSON.parse((await audit('model.json')).stdout).rows).toBe(6000);
  await expect(audit('network.onnx')).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringContaining('ONNX models need onnxruntime'),
  });
});
