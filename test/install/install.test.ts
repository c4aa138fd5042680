import { execFile } from 'node:child_process';
import { cpSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { unzipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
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

const MANUAL = readFileSync('docs/getting-started.md', 'utf8');
const documented = (start: string) => MANUAL.split('\n').find((line) => line.startsWith(start))!;

/** Runs a line of the manual as it is written, with a scratch folder as npm's global one. */
async function expectAuditAfter(command: string) {
  const [prefix, cwd] = [scratch(), project()];
  const own = {
    ...env,
    npm_config_prefix: prefix,
    npm_config_prefer_offline: 'true',
    PATH: `${prefix}/bin:${env.PATH}`,
  };
  await run('sh', ['-c', command], { env: own });
  const { stdout } = await run('evenhand', [...AUDIT, 'network.onnx'], { cwd, env: own });
  expect(JSON.parse(stdout)).toMatchObject({ rows: 6000, attributes: [{ columns: ['gender'] }] });
}

test('the command line, installed from npm pack, audits an ONNX model', async () => {
  onTestFinished(() => rmSync('evenhand-0.1.0.tgz', { force: true }));
  await expectAuditAfter(`${documented('npm pack')} && ${documented('npm install --global ./')}`);
});

test('the command line, installed from a git URL, audits an ONNX model', () =>
  expectAuditAfter(documented('npm install --global git+').replace('URL', pathToFileURL(resolve('.')).href)));

test('the extension is under 30 MB, with its icon, licences and changelog, and no sources', () => {
  const files = [];
  unzipSync(readFileSync('evenhand.vsix'), { filter: ({ name }) => !files.push(name.toLowerCase()) });
  const wanted = [
    'media/icon.png',
    'license.txt',
    'changelog.md',
    'dist/third-party-notices.txt',
    'dist/cli.js',
    'dist/webview/main.js',
  ];
  expect(files).toEqual(expect.arrayContaining(wanted.map((name) => `extension/${name}`)));
  expect(files.filter((name) => /\.(ts|bytecode)$|node_modules/.test(name))).toEqual([]);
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
