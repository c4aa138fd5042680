// The one way that Evenhand writes: whole files, all or none, and never over another's unasked.
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { access, constants, mkdir, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { onExit } from 'signal-exit';
import { blaming, InputError } from '../core/errors';
import { exists, readBytes, readText } from './files';

export interface Destination {
  readonly path: string;
  /** Whether a file with this text is an earlier output of the same kind, and so may be replaced. */
  readonly isEarlier?: (text: string) => boolean;
}

export interface OutputFile extends Destination {
  readonly content: string | Uint8Array | AsyncIterable<string>;
}

const MOST_BYTES_RECOGNISED = 2 ** 22;

const unwritable = (path: string) => (error: NodeJS.ErrnoException) => {
  if (!error.syscall) throw error;
  const folder = dirname(resolve(path));
  throw new InputError(
    error.code === 'ENOENT'
      ? `${path}: The folder ${folder} does not exist.`
      : `${path}: The file cannot be written in ${folder} (${error.code}).`,
  );
};

/** Where the content belongs, which for a link is the file that it points to. */
async function targetOf({ path, isEarlier }: Destination, force: boolean) {
  const there = await stat(path).catch(() => undefined);
  if (there && !there.isFile()) throw new InputError(`${path}: This is not a file. Choose another name.`);
  if (there?.size && !force) {
    const head = await readBytes(path, Math.min(there.size, MOST_BYTES_RECOGNISED));
    if (!isEarlier?.(new TextDecoder().decode(head)))
      throw new InputError(
        `${path}: A file is already there${isEarlier ? ', and is not as Evenhand wrote it' : ''}. Choose another name, or replace it with --force.`,
      );
  }
  const real = there ? await realpath(path) : join(await realpath(dirname(path)), basename(path));
  await access(dirname(real), constants.W_OK);
  return { real, mode: there?.mode };
}

/** Refuses what `writeFiles` would, so that slow work need not be done in vain. */
export async function checkDestinations(all: readonly Destination[], force = false) {
  const targets = await Promise.all(all.map((each) => targetOf(each, force).catch(unwritable(each.path))));
  const twice = targets.findIndex(({ real }, at) => targets.findIndex((other) => other.real === real) < at);
  if (twice >= 0) throw new InputError(`${all[twice].path}: Two outputs cannot share one name.`);
  return targets;
}

/** `force` replaces whatever is there. Nothing takes its place until all are complete, even if the process is stopped. */
export async function writeFiles(files: readonly OutputFile[], force = false): Promise<void> {
  const targets = await checkDestinations(files, force);
  const drafts = targets.map(({ real }) => join(dirname(real), `.${basename(real)}.${randomUUID()}`));
  const discard = () => drafts.forEach((draft) => rmSync(draft, { force: true }));
  const stopWatching = onExit(discard);
  try {
    for (const [at, { path, content }] of files.entries())
      await writeFile(drafts[at], content, { mode: targets[at].mode, flush: true }).catch(unwritable(path));
    await Promise.all(
      files.map(({ path }, at) => rename(drafts[at], targets[at].real).catch(unwritable(path))),
    );
  } finally {
    stopWatching();
    discard();
  }
}

/** Long enough to outlast the lock of a process that was killed, which goes stale after ten seconds. */
const WAITING = { retries: 800, factor: 1, minTimeout: 25, randomize: true };

let lastUpdate: Promise<unknown> = Promise.resolve();

/**
 * One update at a time, across processes too, so that none is lost. `change` gets undefined where there is no file
 * yet. `alongside` are written with it, all or none.
 */
export function updateText(
  path: string,
  maxBytes: number,
  change: (text?: string) => string,
  alongside: readonly OutputFile[] = [],
): Promise<void> {
  const changed = async (): Promise<OutputFile[]> => {
    const before = (await exists(path)) ? await blaming(path, () => readText(path, maxBytes)) : undefined;
    const content = await blaming(path, () => change(before));
    return content === before ? [] : [{ path, content, isEarlier: () => true }];
  };
  const update = lastUpdate.then(async () => {
    // A folder may be read-only as long as there is nothing new to write.
    if ((await changed()).length === 0) return writeFiles(alongside);
    await mkdir(dirname(path), { recursive: true }).catch(unwritable(path));
    await checkDestinations([{ path }], true);
    const { default: lockfile } = await import('proper-lockfile');
    const release = await lockfile.lock(path, { realpath: false, retries: WAITING }).catch(() => {
      throw new InputError(`${path}: Another run is still writing it. Try again.`);
    });
    try {
      await writeFiles([...(await changed()), ...alongside]);
    } finally {
      await release();
    }
  });
  lastUpdate = update.catch(() => undefined);
  return update;
}
