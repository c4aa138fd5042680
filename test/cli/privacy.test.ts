import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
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
