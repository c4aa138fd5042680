import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WorkerClient } from '../../src/extension/worker/client';
import { adultProject } from '../adult';
import { measureCli } from '../cli';
import { bestTime, inputFolder, ROOT, runPeer, type Measurement } from '../harness';

const CLI = join(ROOT, 'dist', 'cli.js');

/** As the editor does it: one fresh worker for all three results. */
async function inFreshWorker(data: string, model: string) {
  const worker = new WorkerClient({
    entry: join(ROOT, 'dist', 'worker.js'),
    threads: () => 1,
    log: console.error,
  });
  const params = { audit: { data, model, label: 'income', protected: ['sex', 'race'] } };
  const { attributes } = await worker.call('audit', params);
  await worker.call('proxies', params);
  const { features, meanAbs } = await worker.call('summarize', params);
  worker.dispose();
  return {
    selected: attributes[0].groups[0].selectionRate.value!,
    top: features[meanAbs.indexOf(Math.max(...meanAbs))],
  };
}

async function* coldStart(data: string, model: string): AsyncIterable<Measurement> {
  let [ours, theirs] = [
    { selected: 0, top: '' },
    { selected: 1, top: '' },
  ];
  const ms = await bestTime(async () => (ours = await inFreshWorker(data, model)));
  const value = await bestTime(() => (theirs = runPeer('whole_job.py', { data, model, threads: 1 })), 2);
  if (Math.abs(ours.selected - theirs.selected) > 1e-9 || ours.top !== theirs.top)
    throw new Error('The Python script disagrees.');
  const against = { peer: { name: 'pandas, XGBoost and Woodelf', value }, target: { ratio: 5 } };
  yield { work: 'Adult from a cold start: audit, proxies, SHAP summary', unit: 'ms', ours: ms, ...against };

  const flags = [
    '--data',
    data,
    '--model',
    model,
    '--label',
    'income',
    '--protected',
    'sex,race',
    '--threads',
    '1',
  ];
  for (const command of ['audit', 'proxies', 'explain --summary', 'explain --rows 7']) {
    const run = () =>
      execFileSync(process.execPath, [CLI, ...command.split(' '), ...flags], { stdio: 'ignore' });
    yield { work: `Adult, \`evenhand ${command}\``, unit: 'ms', ours: await bestTime(run) };
  }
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
  rmSync(data);
  const work = 'Audit of a model on 10,000,000 rows × 20 columns';
  yield { work, unit: 'ms', ours: ms };
  yield {
    work: `${work}, peak memory`,
    unit: 'MB',
    ours: megabytes,
    target: { atMost: 2500 },
  };
}

export default async function* (): AsyncIterable<Measurement> {
  const adult = adultProject();
  if (adult) yield* coldStart(adult.data, adult.model);
  yield* tenMillionRows();
}
