import { dirname, resolve } from 'node:path';
import { CONFIG_FILE } from '../../config/file-name';
import { parseConfig } from '../../config/parse';
import { withPaths } from '../../config/paths';
import type { AuditSpec } from '../../config/spec';
import { blaming } from '../../core/errors';
import { readText } from '../../runtime/files';
import { nearest } from '../../runtime/find-files';

export const MAX_CONFIG_BYTES = 2 ** 20;

/** A config file's audits, with absolute paths. */
export const specsIn = (file: string, text: string): AuditSpec[] =>
  parseConfig(text).audits.map((spec) => withPaths(spec, (path) => resolve(dirname(file), path)));

export const readConfig = (file: string): Promise<AuditSpec[]> =>
  blaming(file, async () => specsIn(file, await readText(file, MAX_CONFIG_BYTES)));

export interface Configured {
  readonly file: string;
  readonly specs: readonly AuditSpec[];
}

/** The config nearest above `folder`; where there is none, the root's, which does not exist yet. */
export async function configFor(folder: string, root: string): Promise<Configured> {
  const file = await nearest(CONFIG_FILE, folder, root);
  return file === undefined
    ? { file: resolve(root, CONFIG_FILE), specs: [] }
    : { file, specs: await readConfig(file) };
}
