import type { Document } from '../present/document';
import { Command, type Option } from 'commander';
import { stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { dirname, relative, resolve, sep } from 'node:path';
import { InputError, onePerCause } from '../core/errors';
import { createEngine } from '../engine/engine';
import { departureSentences, guessSentence } from '../present/context';
import type { Caller, Progress } from '../protocol/channel';
import type { Methods, Result } from '../protocol/methods';
import type { Plan, Scope, Skipped } from '../protocol/workspace';
import { commonOptions, specOf, type CommonFlags } from './flags';
import { plain, terminalText } from './terminal';
import { isDataOnly } from '../protocol/audit-files';

export interface Invocation<Flags> {
  readonly flags: Flags & CommonFlags;
  /** Also prints the result's notes. */
  readonly call: Caller<Methods>;
  readonly scope: Scope;
  readonly script?: string;
  /** Every audit that the command line names. What was guessed about them is printed. */
  plans(this: void): Promise<Result<'planCommand'>>;
  /** The first of them. */
  plan(this: void): Promise<Plan>;
  /** Prints to standard error, each text once. */
  warn(this: void, notes: readonly string[]): void;
}

export interface Output {
  readonly json: object;
  document(): Document;
  /** What kept the command from being complete. They go to standard error, after the text. */
  readonly problems?: readonly Skipped[];
  readonly exitCode?: number;
}

export interface CommandDefinition<Flags> {
  readonly name: string;
  readonly description: string;
  /** The positional argument, if not the usual optional folder or script. */
  readonly target?: readonly [string, string];
  readonly options?: readonly Option[];
  /** It works with no model or saved outputs. */
  readonly needsOnlyData?: boolean;
  /** Of a file with saved outputs, it reads only the columns that have a role. */
  readonly needsOnlyRoles?: boolean;
  run(invocation: Invocation<Flags>): Promise<Output>;
}

const CLEAR_LINE = '\r\x1b[K';

function showProgress({ stage, share }: Progress): void {
  if (process.stderr.isTTY)
    process.stderr.write(
      `${CLEAR_LINE}${plain(stage)}… ${share === undefined ? '' : `${Math.round(100 * share)}%`}`,
    );
}

export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
}

/** A script's project is the current folder if it lies within that, and else its own folder. */
async function locateTarget(target: string | undefined): Promise<{ root: string; script?: string }> {
  if (target === undefined) return { root: process.cwd() };
  const path = resolve(target);
  const stats = await stat(path).catch(() => undefined);
  if (!stats) throw new InputError(`${path}: There is no such file or folder.`);
  if (stats.isDirectory()) return { root: path };
  if (!/\.(py|ipynb)$/i.test(path))
    throw new InputError(
      `${path}: This is not a folder or a Python script. For data or a model, use --data or --model.`,
    );
  return { root: relative('.', path).startsWith('..') ? dirname(path) : process.cwd(), script: path };
}

function notesOf(result: unknown): readonly string[] {
  type Noted = { notes?: readonly string[] };
  const { notes = [], context } = (result ?? {}) as Noted & { context?: Noted };
  return [...(context?.notes ?? []), ...notes];
}

async function execute<Flags>(
  definition: CommandDefinition<Flags>,
  target: string | undefined,
  flags: Flags & CommonFlags,
) {
  const { root, script } = await locateTarget(target);
  const scope = { root, overrides: { ...specOf(flags), ...(flags.python && { python: flags.python }) } };
  const engine = createEngine({ threads: flags.threads ?? availableParallelism() });
  const warned = new Set<string>();
  const warn = (notes: readonly string[]) => {
    clearProgress();
    for (const note of notes)
      if (!warned.has(note) && warned.add(note)) console.error(`note: ${plain(note)}`);
  };
  const call: Caller<Methods> = async (method, params) => {
    const result = await engine.call(method, params, { onProgress: showProgress });
    warn(notesOf(result));
    return result;
  };
  const found = (everything: boolean) =>
    call('planCommand', {
      ...scope,
      script,
      name: flags.audit,
      everything,
      needsOnlyData: definition.needsOnlyData,
      needsOnlyRoles: definition.needsOnlyRoles,
    });
  const plans = async () => {
    const all = await found(true);
    warn([...all.plans.flatMap(guessNotes), ...all.plans.flatMap(departureSentences)]);
    return all;
  };
  const plan = async () => {
    const [first, ...others] = (await found(false)).plans;
    if (others.length > 0)
      warn([
        `Using ${first.title}. For another, give ${isDataOnly(first.audit) ? '--data' : '--audit or --model'}.`,
      ]);
    warn([...guessNotes(first), ...departureSentences(first)]);
    return first;
  };
  try {
    const output = await definition.run({ flags, call, scope, script, plans, plan, warn });
    const text = flags.json ? JSON.stringify(output.json) : await terminalText(output.document());
    clearProgress();
    process.stdout.write(`${text}\n`);
    for (const line of problemLines(output.problems ?? [])) printProblem(line);
    process.exitCode = output.exitCode;
  } finally {
    engine.dispose();
  }
}

export function printProblem(message: string): void {
  const lines = message.replaceAll(process.cwd() + sep, '').split('\n');
  console.error(lines.map((line) => `evenhand: ${plain(line)}`).join('\n'));
}

const problemText = ({ title, reason }: Skipped) =>
  reason.includes(`${title}: `) ? reason : `${title}: ${reason}`;

const problemLines = (problems: readonly Skipped[]) => onePerCause(problems.map(problemText));

/** For when not one audit could run. */
export const noneRan = (problems: readonly Skipped[]): InputError =>
  new InputError(problems.length === 1 ? problems[0].reason : problemLines(problems).join('\n'));

export function guessNotes({ audit }: Plan): string[] {
  const { guessed = [] } = audit;
  const values = guessed
    .filter((key) => key !== 'data')
    .map((key) => `${key}: ${JSON.stringify(audit[key])}`);
  return guessed.length === 0
    ? []
    : [`${guessSentence(guessed)}${values.length > 0 ? ` (${values.join('; ')})` : ''}`];
}

export function defineCommand<Flags = object>(definition: CommandDefinition<Flags>): Command {
  const [argument, about] = definition.target ?? [
    '[target]',
    'a project folder or a training script; the current folder by default',
  ];
  const command = new Command(definition.name).description(definition.description).argument(argument, about);
  for (const option of [...(definition.options ?? []), ...commonOptions()]) command.addOption(option);
  return command.action((target: string | undefined, flags: Flags & CommonFlags) =>
    execute(definition, target, flags),
  );
}
