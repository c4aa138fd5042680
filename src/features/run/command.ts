import { Command } from 'commander';
import { dirname, relative, resolve } from 'node:path';
import { printProblem } from '../../cli/command';
import { InputError, messageOf } from '../../core/errors';
import { createEngine } from '../../engine/engine';
import { exists } from '../../runtime/files';
import { environmentPython, PYTHON_ON_PATH } from '../../runtime/interpreter';
import { storeOf } from '../../runtime/observation-folder';
import { runWatched, scriptCommand } from '../../runtime/probe';
import { withRecordingFolder } from '../../runtime/recording-folder';
import { isNotebook } from '../../runtime/script-cells';
import { isInside } from '../../runtime/workspace-files';
import type { Watched } from './contract';
import { seenSentences } from './document';

/** An active environment is first on the PATH, and comes before one that merely lies in the project. */
async function interpreter(given: string | undefined, root: string): Promise<string> {
  if (given !== undefined) return /[\\/]/.test(given) ? resolve(given) : given;
  const isActive = process.env.VIRTUAL_ENV ?? process.env.CONDA_PREFIX;
  return (isActive ? undefined : await environmentPython(root)) ?? PYTHON_ON_PATH;
}

/** The run has succeeded, so nothing that goes wrong here changes its status. */
async function keepObservation(watched: Watched): Promise<void> {
  const engine = createEngine({ threads: 1 });
  try {
    const seen = await engine.call('observe', watched);
    const kept = `Rows are kept in ${relative('.', storeOf(watched.root))}, which git ignores. Next: evenhand audit`;
    printProblem([...seenSentences(seen), ...(seen.folder ? [kept] : [])].join('\n'));
  } catch (error) {
    printProblem(`Nothing was observed: ${messageOf(error)}`);
  } finally {
    engine.dispose();
  }
}

async function run(first: string, args: readonly string[], { python }: { python?: string }): Promise<void> {
  const isScript = /\.(py|ipynb)$/i.test(first);
  if (isScript && !(await exists(first))) throw new InputError(`${resolve(first)}: There is no such file.`);
  if (!isScript && python !== undefined)
    throw new InputError(`--python is for a script or a notebook, and "${first}" is a command.`);
  const root = isScript && !isInside(process.cwd(), resolve(first)) ? dirname(resolve(first)) : process.cwd();
  await withRecordingFolder(async (recordings) => {
    const startedAt = Date.now();
    const command = isScript
      ? await scriptCommand(await interpreter(python, root), first, args, recordings)
      : { program: first, args };
    // The engine loads while the script runs.
    [process.exitCode] = await Promise.all([runWatched(command, recordings), import('../handlers')]);
    if (process.exitCode !== 0) return printProblem('The run failed, so nothing was kept of it.');
    const notebook = isNotebook(first) ? { path: resolve(first) } : undefined;
    await keepObservation({ root, recordings, notebook, startedAt });
  });
}

export const runCommand = new Command('run')
  .description(
    'run training code once while Evenhand watches, so that later commands audit what it really did',
  )
  .usage('[--python <path>] <script> [args...]\n       evenhand run -- <command...>')
  .argument('<script>', 'a Python file or a notebook; or, after --, any command that starts Python')
  .argument('[args...]', 'passed on unchanged')
  .option('--python <path>', "the interpreter; by default the active environment's, else the project's")
  .passThroughOptions()
  .action(run);
