// Starts the user's code with the probe in it, and reads what that recorded. Only their command or consent leads here.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdir, writeFile } from 'node:fs/promises';
import { constants } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { InputError } from '../core/errors';
import type { Recording } from '../core/observe/recording';
import { readPacked } from './packed';
import { isNotebook, readCells } from './script-cells';

/** Beside this file, in the sources and in the build alike. */
const PROBE_FOLDER = join(__dirname, 'probe');
const RECORDING_VERSION = 1;
const RECORDING = '.recording';

export interface Command {
  readonly program: string;
  readonly args: readonly string[];
  readonly folder?: string;
  readonly env?: NodeJS.ProcessEnv;
}

/** A notebook runs in its own folder, as in Jupyter, and its plots open no window. */
export async function scriptCommand(
  python: string,
  script: string,
  args: readonly string[],
  scratch: string,
): Promise<Command> {
  if (!isNotebook(script)) return { program: python, args: [script, ...args] };
  const cells = join(scratch, 'cells.json');
  await writeFile(cells, JSON.stringify(await readCells(script)));
  const runner = join(PROBE_FOLDER, 'run_notebook.py');
  return {
    program: python,
    args: [runner, cells, ...args],
    folder: dirname(script),
    env: { MPLBACKEND: 'Agg' },
  };
}

/** Gives the command's exit status, as a shell would. Every Python that it starts records into `recordings`. */
export async function runWatched(
  { program, args, folder, env }: Command,
  recordings: string,
): Promise<number> {
  const child = spawn(program, args, {
    cwd: folder,
    stdio: 'inherit',
    env: {
      ...env,
      ...process.env,
      // The editor sets this to run us.
      ELECTRON_RUN_AS_NODE: undefined,
      EVENHAND_RECORDING: recordings,
      PYTHONPATH: [PROBE_FOLDER, process.env.PYTHONPATH].filter(Boolean).join(delimiter),
    },
  });
  // A terminal sends its interrupt to the child as well, which may catch it and carry on.
  const passOn = (signal: NodeJS.Signals) =>
    (signal === 'SIGINT' && process.stdin.isTTY) || child.kill(signal);
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  for (const signal of signals) process.on(signal, passOn);
  try {
    const [status, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return status ?? 128 + constants.signals[signal];
  } catch (error) {
    throw new InputError(`${program} cannot be started (${(error as NodeJS.ErrnoException).code}).`);
  } finally {
    for (const signal of signals) process.off(signal, passOn);
  }
}

const asColumn = (value: object) =>
  Array.isArray(value) || !('values' in value || 'codes' in value)
    ? value
    : { name: '', kind: 'values' in value ? 'numeric' : 'category', ...value };

/** One for each Python process, read as it is asked for. */
export async function* readRecordings(folder: string) {
  for (const name of (await readdir(folder)).filter((each) => each.endsWith(RECORDING)).sort()) {
    const recording = (await readPacked(join(folder, name), asColumn)) as Recording;
    if (recording.version !== RECORDING_VERSION)
      throw new InputError('The run was watched by another version of Evenhand. Restart its Python.');
    const modelFile = (fit: number) =>
      recording.savedModels.includes(fit) ? join(folder, name.replace(RECORDING, `-${fit}.pkl`)) : undefined;
    yield { recording, modelFile };
  }
}
