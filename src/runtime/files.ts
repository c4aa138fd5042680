import { open, readFile, stat } from 'node:fs/promises';
import { glob } from 'tinyglobby';
import { InputError } from '../core/errors';

export interface FileState {
  /** Changes whenever the content may have. */
  readonly stamp: string;
  readonly bytes: number;
  readonly modified: number;
}

/** Undefined where nothing is there. A folder (Spark parts, an MLflow model) counts with all that it holds. */
export async function fileState(path: string): Promise<FileState | undefined> {
  const top = await stat(path).catch(() => undefined);
  if (!top) return undefined;
  const parts = top.isDirectory() ? await glob('**', { cwd: path, absolute: true, deep: 8 }) : [];
  const all = [top, ...(await Promise.all(parts.sort().map((part) => stat(part).catch(() => top))))];
  return {
    stamp: all.map(({ ino, size, mtimeMs, ctimeMs }) => `${ino}:${size}:${mtimeMs}:${ctimeMs}`).join(),
    bytes: all.reduce((sum, { size }) => sum + size, 0),
    modified: all.reduce((latest, { mtimeMs }) => Math.max(latest, mtimeMs), 0),
  };
}

const STAMPED_AT_ONCE = 256;

/** For many files; undefined for one that is not there. */
export async function fileStamps(paths: readonly string[]): Promise<(string | undefined)[]> {
  const states = [];
  for (let start = 0; start < paths.length; start += STAMPED_AT_ONCE)
    states.push(...(await Promise.all(paths.slice(start, start + STAMPED_AT_ONCE).map(fileState))));
  return states.map((state) => state?.stamp);
}

export const exists = (path: string): Promise<boolean> => stat(path).then(Boolean, () => false);

export async function readBytes(path: string, length: number, from = 0): Promise<Uint8Array> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(new Uint8Array(length), 0, length, from);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

export async function readText(path: string, maxBytes: number): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) throw new InputError('There is no such file.');
  if (stats.size > maxBytes) throw new InputError(`The file is larger than ${maxBytes / 2 ** 20} MB.`);
  return new TextDecoder().decode(await readFile(path));
}

/** False where either is a folder or cannot be read. */
export const areCopies = (a: string, b: string): Promise<boolean> =>
  Promise.all([readFile(a), readFile(b)]).then(
    ([first, second]) => first.equals(second),
    () => false,
  );
