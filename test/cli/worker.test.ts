import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Cancelled, InputError } from '../../src/core/errors';
import { WorkerClient } from '../../src/extension/worker/client';
import { scratch } from '../support/cli';
import { hiringFiles, hiringText } from '../support/hiring';

function start(entry = resolve('dist/worker.js')) {
  const worker = new WorkerClient({ entry, threads: () => 1, log: () => undefined });
  onTestFinished(() => worker.dispose());
  return worker;
}

function project() {
  const root = scratch(hiringFiles('applicants.csv', 'model.json', 'network.onnx', 'train.py'));
  const audit = {
    data: join(root, 'applicants.csv'),
    model: join(root, 'model.json'),
    label: 'hired',
    protected: ['gender'],
  };
  return { root, audit };
}

test('a long job reports progress and can be cancelled, and the worker carries on', async () => {
  const { root, audit } = project();
  const worker = start();
  const controller = new AbortController();
  const slow = worker.call(
    'explain',
    { audit: { ...audit, model: join(root, 'network.onnx') }, rows: 'all' },
    {
      signal: controller.signal,
      onProgress: ({ stage, share }) => stage === 'Explaining' && share !== undefined && controller.abort(),
    },
  );
  await expect(slow).rejects.toThrow(Cancelled);
  expect((await worker.call('audit', { audit })).rows).toBe(6000);
});

test('a worker that dies in the middle of a job is replaced, and the job is done', async () => {
  const { audit } = project();
  const worker = start();
  let kills = 0;
  const onProgress = () => kills++ === 0 && process.kill((worker as any).running.child.pid, 'SIGKILL');
  expect((await worker.call('audit', { audit }, { onProgress })).rows).toBe(6000);
  expect(kills).toBeGreaterThan(1);
});

test('a job that kills the worker every time ends in a message', async () => {
  const entry = join(scratch({ 'dies.js': 'process.on("message", () => process.exit(1));' }), 'dies.js');
  await expect(start(entry).call('discover', { root: '.' })).rejects.toThrow(/stopped twice/);
});

test('a worker that ignores a cancellation is ended', async () => {
  const stuck =
    'process.on("message", ({ id }) => process.send({ type: "progress", id, progress: {} }, () => { for (;;); }));';
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await expect(
    start(join(scratch({ 'stuck.js': stuck }), 'stuck.js')).call('discover', { root: '.' }, options),
  ).rejects.toThrow(Cancelled);
});

test('results follow the files, and refusals stay refusals across the process boundary', async () => {
  const { audit } = project();
  const worker = start();
  expect((await worker.call('audit', { audit })).rows).toBe(6000);
  writeFileSync(audit.data, hiringText('applicants.csv').split('\n').slice(0, 1001).join('\n'));
  expect((await worker.call('audit', { audit })).rows).toBe(1000);
  writeFileSync(audit.model, '{"learner":{');
  await expect(worker.call('audit', { audit })).rejects.toThrow(InputError);
});

test("confirming adds to the config, and keeps the user's comments and other audits", async () => {
  const { root } = project();
  const file = join(root, 'evenhand.json');
  const other = '{ "name": "mine", "data": "applicants.csv", "prediction": "referred" }';
  writeFileSync(file, `// Agreed with legal.\n{ "version": 1, "audits": [${other}] }`);
  const worker = start();
  const planOf = async () =>
    (await worker.call('discover', { root })).plans.find(({ audit }) => audit.model?.endsWith('model.json'))!;

  const guessed = await planOf();
  expect(guessed.guessed).toEqual(['protected']);
  await worker.call('savePlan', { plan: guessed, changes: { protected: ['gender'] } });
  await worker.call('savePlan', { plan: guessed, changes: { protected: ['gender'] } });
  expect(readFileSync(file, 'utf8')).toMatch(/^\/\/ Agreed with legal\.[^]*"mine"/);
  expect(await planOf()).toMatchObject({
    guessed: [],
    config: { index: 1 },
    audit: { protected: ['gender'] },
  });
  expect(readFileSync(file, 'utf8').match(/"data"/g)).toHaveLength(2);

  writeFileSync(file, '{ "version": 1, "audits": [ oops');
  await expect(worker.call('savePlan', { plan: guessed, changes: {} })).rejects.toThrow(/not valid JSON/);
  expect(readFileSync(file, 'utf8')).toContain('oops');
});

test('a confirmed audit keeps the settings that it took over from another', async () => {
  const { root } = project();
  const other = { data: 'applicants.csv', prediction: 'referred', weight: 'age', protected: ['gender'] };
  writeFileSync(join(root, 'evenhand.json'), JSON.stringify({ version: 1, audits: [other] }));
  const worker = start();
  const planOf = async () =>
    (await worker.call('discover', { root })).plans.find(({ audit }) => audit.model?.endsWith('model.json'))!;
  const inherited = await planOf();
  expect(inherited.audit.weight).toBe('age');
  await worker.call('savePlan', { plan: inherited, changes: {} });
  expect(await planOf()).toMatchObject({ config: { index: 1 }, audit: { weight: 'age' } });
});
