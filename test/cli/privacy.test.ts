import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { WorkerClient } from '../../src/extension/worker/client';
import { evenhand, scratch } from '../support/cli';
import { HIRING, hiringFiles } from '../support/hiring';

const model = resolve(HIRING, 'network.onnx');
const data = resolve(HIRING, 'applicants.csv');
const filesIn = (folder: string) => readdirSync(folder, { recursive: true });

/** Bare, so that no variable from outside can be what turns telemetry off. */
const environmentWith = (home: string) => ({ PATH: process.env.PATH, HOME: home, XDG_CACHE_HOME: home });

// With telemetry on, onnxruntime writes a device id under the user's cache folder as it loads.
describe.runIf(process.platform === 'linux')("onnxruntime's telemetry", () => {
  test('is off in the command line', async () => {
    const home = scratch();
    const { status } = await evenhand(['predict', '--data', data, '--model', model], {
      env: environmentWith(home),
    });
    expect([status, filesIn(home)]).toEqual([0, []]);
  });

  test("is off in the extension's worker", async () => {
    const home = scratch();
    const environment = environmentWith(home);
    vi.spyOn(process, 'env', 'get').mockReturnValue(environment);
    const worker = new WorkerClient({
      entry: resolve('dist/worker.js'),
      threads: () => 1,
      log: console.error,
    });
    onTestFinished(() => (worker.dispose(), void vi.restoreAllMocks()));
    expect((await worker.call('predict', { audit: { data, model } })).scores).toHaveLength(6000);
    expect(filesIn(home)).toEqual([]);
  });
});

test('an audit writes nothing into the project', async () => {
  const folder = scratch(hiringFiles('applicants.csv', 'model.json', 'train.py'));
  const before = filesIn(folder);
  expect((await evenhand(['audit', folder])).status).toBe(0);
  expect(filesIn(folder)).toEqual(before);
});

const hasStrace = spawnSync('strace', ['-o', '/dev/null', 'true']).status === 0;
const WRITING = /O_WRONLY|O_RDWR|O_CREAT|\b(mkdir|rename|unlink|rmdir|link|symlink|truncate|creat)(at2?)?\(/;

// System calls, since onnxruntime's would pass any hook inside Node.
test.runIf(hasStrace).each([
  ['audit', []],
  ['report --out report.html', ['report.html']],
])('%s opens no socket, and writes only %j', (command, outputs) => {
  const cwd = scratch(hiringFiles('applicants.csv', 'network.onnx'));
  const log = join(scratch(), 'calls');
  const flags = `${command} --data applicants.csv --model network.onnx --label hired --protected gender`;
  const traced = ['-f', '--seccomp-bpf', '-o', log, '-e', 'trace=%file,socket,connect'];
  execFileSync('strace', [...traced, process.execPath, resolve('dist/cli.js'), ...flags.split(' ')], {
    cwd,
    stdio: 'ignore',
  });
  const calls = readFileSync(log, 'utf8').split('\n');
  expect(calls.filter((call) => call.includes('network.onnx'))).not.toEqual([]);
  expect(calls.filter((call) => /\b(socket|connect)\(/.test(call))).toEqual([]);
  const isExpected = (call) => ['"/dev/null"', ...outputs].some((name) => call.includes(name));
  expect(calls.filter((call) => WRITING.test(call) && !isExpected(call))).toEqual([]);
});

test("the user's text cannot steer the terminal", async () => {
  const rows = Array.from(
    { length: 40 },
    (_, at) => `${at % 2 ? '"\x1b[2Jx\n::error::y"' : 'b'},${at % 3 ? 1 : 0}`,
  );
  const cwd = scratch({ 'd.csv': ['group,decision', ...rows].join('\n') });
  const { stdout } = await evenhand('audit --data d.csv --prediction decision --protected group'.split(' '), {
    cwd,
  });
  expect(stdout).toContain('[2Jx ::error::y');
  expect(stdout).not.toContain('\x1b');
});
