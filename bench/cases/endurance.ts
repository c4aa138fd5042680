// Long use, a huge workspace, and inputs past the stated limits.
import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { WorkerClient } from '../../src/extension/worker/client';
import { measureCli } from '../cli';
import { bestTime, elapsedMs, inputFolder, ROOT, type Measurement } from '../harness';
import { crowdedProject, HIRING } from '../projects';

const startWorker = () =>
  new WorkerClient({ entry: join(ROOT, 'dist', 'worker.js'), threads: () => 1, log: console.error });

const workerMegabytes = (worker: WorkerClient) =>
  Number(execFileSync('ps', ['-o', 'rss=', '-p', String(worker['running']!.child.pid)])) / 1024;

const ROUNDS = 200;
const STRETCH = 50;

/** The model and the data both change before each audit, so that nothing can be reused. */
async function* reaudits(file: string): AsyncIterable<Measurement> {
  const folder = inputFolder('reaudits');
  cpSync(HIRING, folder, { recursive: true });
  const [data, model] = ['applicants.csv', file].map((name) => join(folder, name));
  const params = { audit: { data, model, label: 'hired', protected: ['gender', 'age'] } };
  const worker = startWorker();
  const sizes: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    cpSync(join(HIRING, file), model);
    appendFileSync(data, '\n');
    await worker.call('audit', params);
    await worker.call('explain', { ...params, rows: { first: round, last: round } });
    sizes.push(workerMegabytes(worker));
  }
  worker.dispose();
  const [second, last] = [STRETCH, ROUNDS - STRETCH].map((from) =>
    Math.max(...sizes.slice(from, from + STRETCH)),
  );
  yield {
    work: `Worker's peak over re-audits 151–200 of ${file}`,
    unit: 'MB',
    ours: last,
    peer: { name: 'over 51–100', value: second },
    target: { atMost: 1.1 * second },
  };
}

async function* crowdedWorkspace(): AsyncIterable<Measurement> {
  const root = crowdedProject();
  const ours = await bestTime(
    async () => {
      const worker = startWorker();
      const { plans } = await worker.call('discover', { root });
      worker.dispose();
      if (plans.length === 0) throw new Error('The example was not found among the other files.');
    },
    3,
    elapsedMs,
  );
  yield { work: 'Survey of a workspace of 100,000 files, from a cold start', unit: 'ms', ours };
}

const columns = (count: number) => `${Array.from({ length: count }, (_, at) => `c${at}`).join()}\n`;
const sized = (start: string | Uint8Array, bytes: number) => (path: string) => {
  writeFileSync(path, start);
  truncateSync(path, bytes);
};
const holding = (content: () => string | Uint8Array) => (path: string) => writeFileSync(path, content());
const rows = (count: number, row: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => row(at)).join('\n');

const TOO_MUCH: [what: string, file: string, write: (path: string) => void][] = [
  ['a 17 GB table', 'data.csv', sized('group,score\n', 17 * 2 ** 30)],
  ['a 600 MB workbook', 'data.xlsx', sized('PK', 600 * 2 ** 20)],
  ['200,000 columns', 'data.csv', holding(() => columns(200_000).repeat(3))],
  [
    'a gzipped row of 400 MB',
    'data.csv.gz',
    holding(() =>
      Buffer.concat([gzipSync('group,score\n"'), ...Array<Buffer>(400).fill(gzipSync('a'.repeat(1e6)))]),
    ),
  ],
  ['JSON nested 100,000 deep', 'data.jsonl', holding(() => `${'{"a":'.repeat(1e5)}1${'}'.repeat(1e5)}\n`)],
  ['100,000 groups', 'data.csv', holding(() => `group,score\n${rows(1e5, (at) => `g${at},0.${at % 10}`)}`)],
  ['a 600 MB booster', 'model.json', sized('{"learner":{', 600e6)],
  ['a 3 GB pickle', 'model.pkl', sized(Uint8Array.of(0x80, 4), 3e9)],
  ['a 2 GB ONNX file', 'model.onnx', sized(Uint8Array.of(8, 8), 2 ** 31)],
];

function* refusals(): Iterable<Measurement> {
  const folder = inputFolder('too-much');
  for (const [what, file, write] of TOO_MUCH) {
    const path = join(folder, file);
    write(path);
    const inputs = file.startsWith('model')
      ? ['--model', path, '--data', join(HIRING, 'applicants.csv'), '--protected', 'gender']
      : ['--data', path, '--score', 'score', '--protected', 'group'];
    const { ms, megabytes, stderr } = measureCli(['audit', ...inputs], folder, 2);
    rmSync(path);
    console.error(stderr.split('\n')[0]);
    yield {
      work: `Refusal of ${what} (${Math.round(megabytes)} MB)`,
      unit: 'ms',
      ours: ms,
      target: { atMost: 2000 },
    };
  }
}

export default async function* (): AsyncIterable<Measurement> {
  yield* refusals();
  yield* crowdedWorkspace();
  yield* reaudits('model.json');
  yield* reaudits('network.onnx');
}
