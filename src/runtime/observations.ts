// The store of observations. They hold personal rows, so they stay in one folder of the project, which git ignores.
import { createHash, randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { onExit } from 'signal-exit';
import { parseSummary, type ModelSummary, type Summary } from '../config/observation';
import { blaming, InputError, refusal } from '../core/errors';
import type { Observed } from '../core/observe/observed';
import { OBSERVED_FILE } from '../protocol/audit-files';
import { fileState, readText } from './files';
import { hashFiles } from './hash';
import { readPacked, writePacked } from './packed';
import { isNotebook, readCells } from './script-cells';
import { foldersUpTo, storeOf } from './observation-folder';

const SUMMARY_FILE = 'observation.json';
const MAX_SUMMARY_BYTES = 2 ** 24;
const MOST_KEPT = 10;
const DRAFT = '.draft-';
/** No draft takes this long, so its writer was killed. */
const ABANDONED_MS = 3_600_000;
/** A larger file is known by its size and times alone. */
const MOST_BYTES_HASHED = 2 ** 28;

export interface Observation extends Summary {
  readonly folder: string;
  /** What its paths are relative to. */
  readonly root: string;
}

export const observedFile = (folder: string, model: number): string =>
  join(folder, String(model), OBSERVED_FILE);

export const portablePath = (root: string, path: string): string =>
  relative(root, path).replaceAll('\\', '/');

/** The outermost of the user's files that led to a model's fit. */
export const scriptOf = ({ root }: Observation, { places }: ModelSummary): string =>
  resolve(root, places.at(-1)!.file);

async function readObservation(folder: string): Promise<Observation> {
  const file = join(folder, SUMMARY_FILE);
  const summary = await blaming(file, async () => parseSummary(await readText(file, MAX_SUMMARY_BYTES)));
  return { ...summary, folder, root: resolve(folder, '..', '..', '..') };
}

/** Newest first. One that is damaged or of another version is passed over, until a later run clears it away. */
async function observationsIn(root: string): Promise<Observation[]> {
  const names = await readdir(storeOf(root)).catch(() => []);
  const all = await Promise.all(
    names
      .filter((name) => !name.startsWith('.'))
      .map((name) => readObservation(join(storeOf(root), name)).catch(refusal)),
  );
  return all
    .flatMap((each) => (each instanceof InputError ? [] : each))
    .sort((a, b) => b.endedAt - a.endedAt);
}

/** Those of `folder` and of each above it, up to `root`. Newest first. */
export async function observationsAbove(folder: string, root: string): Promise<Observation[]> {
  const all = await Promise.all(foldersUpTo(folder, root).map(observationsIn));
  return all.flat().sort((a, b) => b.endedAt - a.endedAt);
}

/** Undefined while the observation is still being written. */
export async function summaryAround(file: string) {
  const observation = await readObservation(dirname(dirname(file))).catch(refusal);
  return observation instanceof InputError
    ? undefined
    : { observation, model: observation.models[+basename(dirname(file))] };
}

const hashOfCells = (cells: readonly string[]) =>
  createHash('sha256').update(JSON.stringify(cells)).digest('hex');

/** A notebook's outputs change with every run, so only its code counts. Undefined for what cannot be read. */
const hashOf = (path: string, cellCount?: number) =>
  (isNotebook(path)
    ? readCells(path).then((cells) => hashOfCells(cells.slice(0, cellCount)))
    : hashFiles([path])
  ).catch(() => undefined);

/** For cells that may not be saved yet. */
export const fingerprintOfCells = async (
  root: string,
  path: string,
  cells: readonly string[],
): Promise<Summary['files'][number]> => ({
  path: portablePath(root, path),
  stamp: (await fileState(path))?.stamp ?? '',
  hash: hashOfCells(cells),
  cells: cells.length,
});

/** Undefined for what is not there. A file that changed after `unchangedSince` gets no hash, and so is stale at once. */
export async function fingerprint(
  root: string,
  path: string,
  unchangedSince = Infinity,
): Promise<Summary['files'][number] | undefined> {
  const state = await fileState(path);
  if (!state) return undefined;
  const file = { path: portablePath(root, path), stamp: state.stamp };
  if (state.modified > unchangedSince) return { ...file, stamp: '' };
  return state.bytes > MOST_BYTES_HASHED ? file : { ...file, hash: await hashOf(path) };
}

/** The first of the files that the run read which is no longer as it was. */
export async function changedFile({ root, files }: Observation): Promise<string | undefined> {
  for (const { path, stamp, hash, cells } of files) {
    const file = resolve(root, path);
    if ((await fileState(file))?.stamp === stamp) continue;
    if (hash === undefined || hash !== (await hashOf(file, cells))) return path;
  }
  return undefined;
}

export const writeObserved = (path: string, observed: Observed | InputError): Promise<void> =>
  writePacked(path, observed instanceof InputError ? { refusal: observed.message } : observed);

export async function readObserved(path: string): Promise<Observed> {
  const content = (await blaming(path, () => readPacked(path))) as Observed | { refusal: string };
  if ('refusal' in content) throw new InputError(content.refusal);
  return content;
}

/** Keeps the newest of each script, and of those only a few. */
async function clearOld(root: string): Promise<void> {
  const [kept, scripts] = [new Set<string>(), new Set<string>()];
  const names = await readdir(storeOf(root));
  for (const observation of await observationsIn(root)) {
    const own = observation.models.map((model) => scriptOf(observation, model));
    if (kept.size < MOST_KEPT && own.some((script) => !scripts.has(script)))
      kept.add(basename(observation.folder));
    for (const script of own) scripts.add(script);
  }
  for (const name of names.filter((name) => name !== '.gitignore' && !kept.has(name))) {
    const path = join(storeOf(root), name);
    const isInUse =
      name.startsWith(DRAFT) && Date.now() - ((await fileState(path))?.modified ?? 0) < ABANDONED_MS;
    if (!isInUse) await rm(path, { recursive: true, force: true });
  }
}

/** `fill` writes the models' files into a draft, which takes its place only once it is whole. */
export async function saveObservation(
  root: string,
  fill: (draft: string) => Promise<Summary>,
): Promise<Observation> {
  const name = randomUUID().slice(0, 8);
  const [draft, folder] = [DRAFT + name, name].map((each) => join(storeOf(root), each));
  const discard = () => rmSync(draft, { recursive: true, force: true });
  try {
    await mkdir(draft, { recursive: true, mode: 0o700 });
    await writeFile(join(storeOf(root), '.gitignore'), '*\n');
  } catch (error) {
    throw new InputError(
      `${storeOf(root)}: The folder cannot be written (${(error as NodeJS.ErrnoException).code}).`,
    );
  }
  const stopWatching = onExit(discard);
  try {
    await writeFile(join(draft, SUMMARY_FILE), JSON.stringify(await fill(draft)), { flush: true });
    await rename(draft, folder);
  } finally {
    stopWatching();
    discard();
  }
  const saved = await readObservation(folder);
  await clearOld(root);
  return saved;
}
