import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseRuns } from '../../src/config/runs-file';
import { Cancelled, InputError } from '../../src/core/errors';
import { hiringText, modelWithoutGolf } from '../support/hiring';
import { hiringProject, startWorker } from '../support/worker';

const [header, ...lines] = hiringText('applicants.csv').trim().split('\n');
const repeated = (times: number) => `${header}\n${`${lines.join('\n')}\n`.repeat(times)}`;
const pidOf = (worker) => worker.running.child.pid;

/** Does `act` once, when the worker says that it has begun to read `file`. */
function whileReading(file: string, act: () => void) {
  let isDone = false;
  return { onProgress: ({ stage }) => void (stage.includes(file) && !isDone && ((isDone = true), act())) };
}

test('data that is rewritten while it is read gives no result, and then the new one', async () => {
  const { audit } = hiringProject();
  writeFileSync(audit.data, repeated(60));
  const worker = startWorker();
  const rewrite = whileReading('applicants.csv', () => writeFileSync(audit.data, repeated(2)));
  await expect(worker.call('audit', { audit }, rewrite)).rejects.toThrow(/changed while it was being read/);
  expect((await worker.call('audit', { audit })).rows).toBe(12_000);
});

test.each([
  ['data', 'applicants.csv'],
  ['model', 'model.json'],
])('deleting the %s in the middle of an audit is a refusal that names it', async (key, name) => {
  const { audit } = hiringProject();
  writeFileSync(audit.data, repeated(60));
  const worker = startWorker();
  const failure = await worker
    .call(
      'audit',
      { audit },
      whileReading(name, () => rmSync(audit[key])),
    )
    .catch((error) => error);
  expect(failure).toBeInstanceOf(InputError);
  expect(failure.message).toContain(name);
});

test('after many quick cancellations and retrainings, the answer is that of a fresh worker', async () => {
  const { audit } = hiringProject();
  const models = [hiringText('model.json'), modelWithoutGolf()];
  const worker = startWorker();
  const given = [];
  for (let round = 0; round < 20; round++) {
    writeFileSync(audit.model, models[round % 2]);
    const controller = new AbortController();
    given.push(worker.call('proxies', { audit }, { signal: controller.signal }).catch((error) => error));
    await setTimeout(3 * round);
    controller.abort();
  }
  const last = await worker.call('proxies', { audit });
  expect(last).toEqual(await startWorker().call('proxies', { audit }));
  const failures = (await Promise.all(given)).filter((result) => result instanceof Error);
  expect(failures.filter((error) => !(error instanceof Cancelled || error instanceof InputError))).toEqual(
    [],
  );
});

test('running out of memory is a message, and smaller work still runs', async () => {
  vi.stubEnv('NODE_OPTIONS', '--max-old-space-size=48');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { audit, root } = hiringProject();
  const large = { ...audit, data: join(root, 'large.csv') };
  writeFileSync(large.data, repeated(40));
  const worker = startWorker();
  await expect(worker.call('explain', { audit: large, rows: 'all' })).rejects.toThrow(/out of memory/);
  expect((await worker.call('audit', { audit })).rows).toBe(6000);
});

test('a busy worker ends when the editor is killed', async () => {
  const { audit, root } = hiringProject();
  writeFileSync(audit.data, repeated(10));
  const params = { audit: { ...audit, model: join(root, 'network.onnx') }, rows: 'all' };
  const host = `const worker = require('node:child_process').fork(${JSON.stringify(resolve('dist/worker.js'))}, { execArgv: [], stdio: ['ignore', 'inherit', 'ignore', 'ipc'] });
    worker.on('message', ({ progress }) => progress?.stage === 'Explaining' && console.log('busy'));
    worker.send(${JSON.stringify({ type: 'call', id: 1, method: 'explain', params })});`;
  const editor = spawn(process.execPath, ['-e', host]);
  await once(editor.stdout, 'data');
  editor.kill('SIGKILL');
  // The worker holds the same pipe, which therefore closes only when it has gone too.
  expect(await once(editor.stdout.resume(), 'close')).toEqual([false]);
});

test('changes to the config that arrive together are all kept', async () => {
  const { root } = hiringProject();
  const worker = startWorker();
  const [plan] = (await worker.call('discover', { root })).plans;
  const changes = [{ seed: 7 }, { criterion: 'equal-opportunity' }, { history: true }];
  await Promise.all(changes.map((one) => worker.call('savePlan', { plan, changes: one })));
  const { audits } = JSON.parse(readFileSync(join(root, 'evenhand.json'), 'utf8'));
  expect(audits).toMatchObject([Object.assign({}, ...changes)]);
});

test('config and history are whole whenever the worker is killed', async () => {
  const { root, audit } = hiringProject();
  const worker = startWorker();
  const [plan] = (await worker.call('discover', { root })).plans;
  const [config, file] = [join(root, 'evenhand.json'), join(root, 'history.json')];
  const write = (seed) =>
    Promise.all([
      worker.call('savePlan', { plan, changes: { seed } }),
      worker.call('history', { audit, ledger: { file, key: `audit ${seed}` } }),
    ]);
  for (let round = 0; round < 3; round++) {
    await write(round);
    const writing = Promise.all(Array.from({ length: 8 }, (_, at) => write(10 * (round + 1) + at)));
    await setTimeout(4 * round);
    process.kill(pidOf(worker), 'SIGKILL');
    expect(JSON.parse(readFileSync(config, 'utf8')).audits).toHaveLength(1);
    expect(parseRuns(readFileSync(file, 'utf8')).has(`audit ${round}`)).toBe(true);
    await writing;
  }
});
