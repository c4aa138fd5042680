import { posix } from 'node:path';
import type { DataSource } from '../analysis';

/** Stands for the script's folder, so that paths built from `__file__` can be plain texts. */
const SCRIPT_FOLDER = '\0';

/** The `__file__` of a file, given its path from the script's folder. */
export const scriptFile = (path: string): string => `${SCRIPT_FOLDER}/${path}`;

export function locatePath(path: string): Pick<DataSource, 'path' | 'relativeTo'> {
  if (!path.startsWith(SCRIPT_FOLDER)) return { path, relativeTo: 'cwd' };
  return { path: posix.normalize(`.${path.slice(1)}`), relativeTo: 'script' };
}

const isAbsolute = (path: string) => /^([/\\]|[a-z]:[/\\])/i.test(path) || path.startsWith(SCRIPT_FOLDER);

export const joinPaths = (parts: readonly string[]): string =>
  parts.reduce(
    (path, part) =>
      isAbsolute(part) || path === '' || path === '.' ? part : `${path.replace(/\/$/, '')}/${part}`,
    '',
  ) || '.';

export function parentOf(path: string): string {
  return path === SCRIPT_FOLDER || /(^|\/)\.\.?$/.test(path) ? joinPaths([path, '..']) : posix.dirname(path);
}
