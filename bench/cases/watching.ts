import { execFileSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { withRecordingFolder } from '../../src/runtime/recording-folder';
import { groupsOf, runUnwatched, WATCHED_SCRIPTS, writeWatchedProject } from '../../test/support/watched';
import { inputFolder, ownPython, ROOT, type Measurement, type Suite } from '../harness';

const CLI = join(ROOT, 'dist', 'cli.js');
const ROUNDS = 3;

const RUNS = [
  { work: 'LightGBM, 20,000 rows', args: ['boosting', '20000'] },
  { work: 'LightGBM, 1,000,000 rows', args: ['boosting', '1000000'] },
  { work: 'a PyTorch loop, 20,000 rows', args: ['network', '20000'] },
];

const output = (program: string, args: readonly string[], cwd: string, env = {}) =>
  execFileSync(program, args, {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
    env: { ...process.env, OMP_NUM_THREADS: '1', ...env },
  });

async function agreement(python: string): Promise<Measurement> {
  const folders = WATCHED_SCRIPTS.map((name) =>
    writeWatchedProject(inputFolder(`watching/${name}`), name, python),
  );
  const expected = await runUnwatched(folders, python);
  const equal = folders.filter((folder, at) => {
    output(process.execPath, [CLI, 'run', '--python', python, 'train.py'], folder);
    const audit: unknown = JSON.parse(
      output(process.execPath, [CLI, 'audit', '--json', '--protected', 'gender'], folder),
    );
    return isDeepStrictEqual(groupsOf(audit), expected[at].groups);
  });
  return {
    work: `rates equal to Fairlearn's, of ${folders.length} scripts`,
    unit: 'scripts',
    ours: equal.length,
    target: { atLeast: folders.length },
  };
}

/** The three ways take turns, so that a busy machine slows them alike. */
async function* overhead(python: string, { work, args }: (typeof RUNS)[number]): AsyncIterable<Measurement> {
  const folder = inputFolder('watching/overhead');
  copyFileSync(join(ROOT, 'bench', 'peers', 'watching.py'), join(folder, 'train.py'));
  output(python, ['train.py', 'write', args[1]], folder);
  const script = ['train.py', ...args];
  const [plain, probed, whole] = await withRecordingFolder((recordings) => {
    const probe = { PYTHONPATH: join(ROOT, 'dist', 'probe'), EVENHAND_RECORDING: recordings };
    const ways = [
      () => output(python, script, folder),
      () => output(python, script, folder, probe),
      () => output(process.execPath, [CLI, 'run', '--python', python, ...script], folder),
    ].map((run) => ({ run, ms: Infinity, megabytes: 0 }));
    for (let round = 0; round < ROUNDS; round++)
      for (const way of ways) {
        const start = performance.now();
        way.megabytes = Number(way.run());
        way.ms = Math.min(way.ms, performance.now() - start);
      }
    return Promise.resolve(ways);
  });
  const [peer, target] = [
    { name: 'unwatched', value: plain.ms },
    { atMost: plain.ms + Math.max(1000, plain.ms / 10) },
  ];
  yield { work: `${work}: Python with the probe`, unit: 'ms', ours: probed.ms, peer, target };
  yield { work: `${work}: and tying its rows`, unit: 'ms', ours: whole.ms, peer, target };
  yield {
    work: `${work}: Python's memory`,
    unit: 'MB',
    ours: probed.megabytes,
    peer: { name: 'unwatched', value: plain.megabytes },
  };
}

const suite: Suite = async function* () {
  const python =
    process.env.EVENHAND_BENCH_TORCH_PYTHON ?? ownPython('watching', 'bench/requirements-watching.txt');
  process.env.KERAS_BACKEND ??= 'torch';
  for (const run of RUNS) yield* overhead(python, run);
  yield await agreement(python);
};

export default suite;
