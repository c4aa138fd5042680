import { fork } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Channel, type Message } from '../../src/protocol/channel';
import type { Methods } from '../../src/protocol/methods';
import { adultProject } from '../adult';
import { measureCli, REPORT_USE, useIn } from '../cli';
import { inputFolder, ROOT, runPeer, type Measurement } from '../harness';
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
  const [data, model] = ['data.csv', 'model.json'].map((name) => join(generatedProject(), name));
  const ours = await bestOf(() =>
    measureCli(['explain', '--summary', '--json', '--data', data, '--model', model]),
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

/** The example's columns, and as many more numbers and categories as make 20. */
function writeHuge(path: string, rowCount: number): void {
  const [header, ...rows] = readFileSync(join(ROOT, 'examples', 'hiring', 'applicants.csv'), 'utf8')
    .trim()
    .split('\n');
  const extra = (cell: (column: number) => string | number) =>
    Array.from({ length: 10 }, (_, column) => cell(column)).join();
  const block = rows
    .slice(0, 5000)
    .map(
      (row, at) =>
        `${row},${extra((column) => (column < 7 ? ((at * 7919 * (column + 1)) % 997) / 10 : `kind ${at % column}`))}\n`,
    )
    .join('');
  writeFileSync(path, `${header},${extra((column) => `extra${column}`)}\n`);
  for (let written = 0; written < rowCount; written += 5000) appendFileSync(path, block);
}

function* tenMillionRows(): Iterable<Measurement> {
  const data = join(inputFolder('huge'), 'huge.csv');
  writeHuge(data, 10_000_000);
  const flags = [
    '--data',
    data,
    '--model',
    join(ROOT, 'examples', 'hiring', 'model.json'),
    '--label',
    'hired',
    '--protected',
    'gender,age',
  ];
  const { ms, megabytes } = measureCli(['audit', ...flags]);
  const saved = measureCli([
    'audit',
    '--data',
    data,
    '--prediction',
    'hired',
    '--no-label',
    '--protected',
    'gender,age',
  ]);
  rmSync(data);
  const work = 'Audit of a model on 10,000,000 rows × 20 columns';
  yield { work, unit: 'ms', ours: ms };
  yield {
    work: `${work}, peak memory`,
    unit: 'MB',
    ours: megabytes,
    target: { atMost: 2500 },
  };
  yield {
    work: `Audit of saved decisions in that file (${Math.round(saved.megabytes)} MB)`,
    unit: 'ms',
    ours: saved.ms,
  };
}

export default async function* (): AsyncIterable<Measurement> {
  const adult = adultProject();
  if (adult) yield await coldAudit(adult.data, adult.model);
  yield await coldSummary();
  yield* tenMillionRows();
}
