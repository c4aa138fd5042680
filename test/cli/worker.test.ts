import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Cancelled, InputError } from '../../src/core/errors';
import { scratch } from '../support/cli';
import { hiringText } from '../support/hiring';
import { hiringProject, startWorker } from '../support/worker';

test('a long job reports progress and can be cancelled, and the worker carries on', async () => {
  const { root, audit } = hiringProject();
  const worker = startWorker();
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
  const { audit } = hiringProject();
  const worker = startWorker();
  let kills = 0;
  const onProgress = () => kills++ === 0 && process.kill((worker as any).running.child.pid, 'SIGKILL');
  expect((await worker.call('audit', { audit }, { onProgress })).rows).toBe(6000);
  expect(kills).toBeGreaterThan(1);
});

test('a job that kills the worker every time ends in a message', async () => {
  const entry = join(scratch({ 'dies.js': 'process.on("message", () => process.exit(1));' }), 'dies.js');
  await expect(startWorker(entry).call('discover', { root: '.' })).rejects.toThrow(/stopped twice/);
});

test('a worker that ignores a cancellation is ended', async () => {
  const stuck =
    'process.on("message", ({ id }) => process.send({ type: "progress", id, progress: {} }, () => { for (;;); }));';
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await expect(
    startWorker(join(scratch({ 'stuck.js': stuck }), 'stuck.js')).call('discover', { root: '.' }, options),
  ).rejects.toThrow(Cancelled);
});

test('results follow the files, and refusals stay refusals across the process boundary', async () => {
  const { audit } = hiringProject();
  const worker = startWorker();
  expect((await worker.call('audit', { audit })).rows).toBe(6000);
  writeFileSync(audit.data, hiringText('applicants.csv').split('\n').slice(0, 1001).join('\n'));
  expect((await worker.call('audit', { audit })).rows).toBe(1000);
  writeFileSync(audit.model, '{"learner":{');
  await expect(worker.call('audit', { audit })).rejects.toThrow(InputError);
});

test("confirming adds to the config, and keeps the user's comments and other audits", async () => {
  const { root } = hiringProject();
  const file = join(root, 'evenhand.json');
  const other = '{ "name": "mine", "data": "applicants.csv", "prediction": "referred" }';
  writeFileSync(file, `// Agreed with legal.\n{ "version": 1, "audits": [${other}] }`);
  const worker = startWorker();
  const planOf = async () =>
    (await worker.call('discover', { root })).plans.find(({ audit }) => audit.model?.endsWith('model.json'))!;

  const guessed = await planOf();
  expect(guessed.audit.guessed).toEqual(['protected']);
  await worker.call('savePlan', { plan: guessed, changes: { protected: ['gender'] } });
  await worker.call('savePlan', { plan: guessed, changes: { protected: ['gender'] } });
  expect(readFileSync(file, 'utf8')).toMatch(/^\/\/ Agreed with legal\.[^]*"mine"/);
  expect(await planOf()).toMatchObject({
    config: { index: 1 },
    audit: { guessed: [], protected: ['gender'] },
  });
  expect(readFileSync(file, 'utf8').match(/"data"|"model"/g)).toHaveLength(1);

  writeFileSync(file, '{ "version": 1, "audits": [ oops');
  await expect(worker.call('savePlan', { plan: guessed, changes: {} })).rejects.toThrow(/not valid JSON/);
  expect(readFileSync(file, 'utf8')).toContain('oops');
});

test('a confirmed audit keeps the settings that it took over from another', async () => {
  const { root } = hiringProject();
  const other = { data: 'applicants.csv', prediction: 'referred', weight: 'age', protected: ['gender'] };
  writeFileSync(join(root, 'evenhand.json'), JSON.stringify({ version: 1, audits: [other] }));
  const worker = startWorker();
  const planOf = async () =>
    (await worker.call('discover', { root })).plans.find(({ audit }) => audit.model?.endsWith('model.json'))!;
  const inherited = await planOf();
  expect(inherited.audit.weight).toBe('age');
  await worker.call('savePlan', { plan: inherited, changes: {} });
  expect(await planOf()).toMatchObject({ config: { index: 1 }, audit: { weight: 'age' } });
});
