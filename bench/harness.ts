import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** One line of the benchmark's table. */
export interface Measurement {
  readonly work: string;
  readonly unit: 'ms' | 'MB' | 'AUC' | 'RMSE' | '%' | 'scripts' | 'findings' | 'lines' | 'pages' | '×';
  readonly ours: number;
  readonly peer?: { readonly name: string; readonly value: number };
  /** `ratio` is the least peer ÷ ours; `atMost` and `atLeast` bound our own figure. */
  readonly target?: { readonly ratio: number } | { readonly atMost: number } | { readonly atLeast: number };
}

/** What each file in `cases/` exports by default. It throws when our answer and the peer's disagree. */
export type Suite = () => AsyncIterable<Measurement> | Iterable<Measurement>;

export const ROOT = resolve(__dirname, '..');
const CACHE = join(ROOT, '.cache', 'bench');

/** A folder for generated inputs that outlives the run, since some take minutes to make. */
export function inputFolder(name: string): string {
  const folder = join(CACHE, name);
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** The path of a public data set, or undefined when it is absent. See docs/performance.md. */
export function publicData(name: string): string | undefined {
  const path = join(process.env.EVENHAND_DATA ?? join(ROOT, '..', 'shared', 'data'), name);
  return existsSync(path) ? path : undefined;
}

/** Of all this process's threads, the compiler's and the collector's too. Other processes hardly swell it. */
export function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** For work that is spread over threads or processes. */
export const elapsedMs = (): number => performance.now();

/** The fastest of several runs, in milliseconds. Peers are timed the same way, by `peers/timing.py`. */
export async function bestTime(work: () => unknown, runs = 3, now = processorMs): Promise<number> {
  let best = Infinity;
  for (let run = 0; run < runs; run++) {
    const start = now();
    await work();
    best = Math.min(best, now() - start);
  }
  return best;
}

/** The interpreter of a virtual environment that is set up on first use. `requirements` is from the root. */
export function ownPython(name: string, requirements: string): string {
  const environment = join(CACHE, `venv-${name}`);
  const interpreter = join(environment, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
  // The newest peers need Python 3.12. pyenv's shim for it runs only when that version is asked for.
  const env = { PYENV_VERSION: '3.12', ...process.env };
  const base = process.env.EVENHAND_BENCH_PYTHON ?? process.env.PYTHON ?? 'python3.12';
  if (!existsSync(interpreter)) execFileSync(base, ['-m', 'venv', environment], { env });
  const install = ['-m', 'pip', 'install', '-q', '-r', join(ROOT, requirements)];
  execFileSync(interpreter, install, { stdio: ['ignore', 2, 2] });
  return interpreter;
}

let python = process.env.EVENHAND_BENCH_PYTHON;

/** The interpreter that most peers share: `EVENHAND_BENCH_PYTHON`, or an environment of their own. */
export const peerPython = (): string => (python ??= ownPython('peers', 'bench/requirements.txt'));

/** Runs `peers/<script>` with `request` as its one JSON argument, and parses the last line that it prints. */
export function runPeer<Reply>(
  script: string,
  request: object,
  threads = 1,
  interpreter = peerPython(),
): Reply {
  const pools = ['OMP', 'OPENBLAS', 'MKL', 'NUMBA'].map(
    (pool) => [`${pool}_NUM_THREADS`, `${threads}`] as const,
  );
  const output = execFileSync(interpreter, [join(ROOT, 'bench', 'peers', script), JSON.stringify(request)], {
    encoding: 'utf8',
    // A peer that may not keep its bytecode compiles it at every start, which nearly doubles its cold time.
    env: {
      ...process.env,
      ...Object.fromEntries(pools),
      ORT_DISABLE_TELEMETRY: '1',
      PYTHONDONTWRITEBYTECODE: '',
    },
    maxBuffer: 1 << 28,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  return JSON.parse(output.trimEnd().split('\n').at(-1)!) as Reply;
}
