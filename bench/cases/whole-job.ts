import { fork } from 'node:child_process';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Channel, type Message } from '../../src/protocol/channel';
import type { Methods } from '../../src/protocol/methods';
import { adultProject } from '../adult';
import { measureCli, REPORT_USE, useIn } from '../cli';
import { ROOT, runPeer, type Measurement } from '../harness';
import { generatedProject } from '../projects';
import { requireAgreement } from '../shap/cases';

const RUNS = 3;

/** The run that took the least processor time. */
async function bestOf<Run extends { ms: number }>(run: () => Run | Promise<Run>): Promise<Run> {
  const runs = [];
  while (runs.length < RUNS) runs.push(await run());
  return runs.reduce((best, next) => (next.ms < best.ms ? next : best));
}

/** As the editor does it: one fresh worker for all three results. */
async function inFreshWorker(data: string, model: string) {
  const worker = fork(join(ROOT, 'dist', 'worker.js'), ['1'], {
    execArgv: ['--import', REPORT_USE],
    silent: true,
  });
  const channel = new Channel<Methods>((message) => worker.send(message));
  worker.on('message', (message: Message) => channel.receive(message));
  const stderr = text(worker.stderr!);
  const params = { audit: { data, model, label: 'income', protected: ['sex', 'race'] } };
  const { attributes } = await channel.call('audit', params);
  await channel.call('proxies', params);
  const { features, meanAbs } = await channel.call('summarize', params);
  worker.disconnect();
  return {
    ms: useIn(await stderr).ms,
    selected: attributes[0].groups[0].selectionRate.value!,
    top: features[meanAbs.indexOf(Math.max(...meanAbs))],
  };
}

async function coldAudit(data: string, model: string): Promise<Measurement> {
  const ours = await bestOf(() => inFreshWorker(data, model));
  const theirs = await bestOf(() => runPeer<typeof ours>('whole_job.py', { data, model, threads: 1 }));
  if (Math.abs(ours.selected - theirs.selected) > 1e-9 || ours.top !== theirs.top)
    throw new Error('The Python script disagrees.');
  return {
    work: 'Adult from a cold start: audit, proxies, SHAP summary',
    unit: 'ms',
    ours: ours.ms,
    peer: { name: 'pandas, XGBoost and Woodelf', value: theirs.ms },
    target: { ratio: 5 },
  };
}

async function coldSummary(): Promise<Measurement> {
  const folder = generatedProject();
  const [data, model] = ['data.csv', 'model.json'].map((name) => join(folder, name));
  const ours = await bestOf(() =>
    measureCli(['explain', '--summary', '--json', '--data', data, '--model', model], folder),
  );
  const theirs = await bestOf(() =>
    runPeer<{ ms: number; meanAbs: number[] }>('cold_summary.py', { data, model }),
  );
  const { meanAbs } = JSON.parse(ours.stdout) as typeof theirs;
  requireAgreement('The SHAP summary', meanAbs, theirs.meanAbs, 1e-5);
  return {
    work: '20,000 × 20 and XGBoost 100 × depth 6 from a cold start: `explain --summary`',
    unit: 'ms',
    ours: ours.ms,
    peer: { name: 'pandas and Woodelf', value: theirs.ms },
    target: { ratio: 8 },
  };
}

export default async function* (): AsyncIterable<Measurement> {
  const adult = adultProject();
  if (adult) yield await coldAudit(adult.data, adult.model);
  yield await coldSummary();
}
