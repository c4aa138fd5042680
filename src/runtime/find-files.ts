import { readdir } from 'node:fs/promises';
import { basename, dirname, resolve, sep } from 'node:path';
import { glob } from 'tinyglobby';
import { CONFIG_FILE } from '../config/file-name';
import { modelFormatOf, MODEL_EXTENSIONS } from '../formats/model-format';
import { formatOfName } from '../formats/table/options';
import { exists, fileState, readBytes } from './files';
import { isInside, RELEVANT_ENDINGS, SKIPPED_FOLDERS } from './workspace-files';

/** How many files of each kind are looked into, nearest to the root first. */
const LIMITS = { configs: 50, scripts: 300, data: 200, maybeModels: 2000, models: 50 };
const MOST_DEPTH = 12;
const ENVIRONMENT_MARKS = ['**/pyvenv.cfg', '**/conda-meta/history'];
const SPARK_PART = /([\\/][^\\/]+=[^\\/]*)*[\\/]part-\d[^\\/]*\.parquet$/;

/** Of all the JSON files in a project, those that open a list of objects, or have one on each line, may be data. */
const RECORDS = /^\s*\[\s*\{|^\{.*\}\r?\n\{/;

export interface WorkspaceFiles {
  readonly configs: readonly string[];
  readonly scripts: readonly string[];
  readonly data: readonly string[];
  readonly models: readonly string[];
  readonly unread: number;
}

const isScript = (path: string): boolean => /\.(py|ipynb)$/i.test(path);

const depth = (path: string) => path.split(sep).length;

/** The absolute paths that match, outside other people's folders. */
export async function listFiles(root: string, patterns = ['**/*.*']): Promise<string[]> {
  const matches = await glob(patterns, {
    cwd: root,
    ignore: SKIPPED_FOLDERS.map((folder) => `**/${folder}/**`),
    caseSensitiveMatch: false,
    followSymbolicLinks: true,
    deep: MOST_DEPTH,
  });
  return matches.sort().map((path) => resolve(root, path));
}

/** Absolute paths. A folder of Parquet parts and an MLflow folder each count as one file. */
export async function findFiles(root: string): Promise<WorkspaceFiles> {
  const all = await listFiles(root, [`**/*{${RELEVANT_ENDINGS.join()}}`, ...ENVIRONMENT_MARKS]);
  const foldersWith = (name: string) =>
    all.filter((path) => basename(path) === name).map((path) => dirname(path));
  const environments = [...foldersWith('pyvenv.cfg'), ...foldersWith('history').map((path) => dirname(path))];
  const mlflowFolders = foldersWith('MLmodel');
  const closed = new Set([...environments.filter((folder) => folder !== root), ...mlflowFolders]);
  const isOpen = (path: string): boolean =>
    path.length <= root.length || (!closed.has(dirname(path)) && isOpen(dirname(path)));
  const paths = [
    ...new Set([...all, ...mlflowFolders].filter(isOpen).map((path) => path.replace(SPARK_PART, sep))),
  ]
    .map((path) => ({ path, depth: depth(path) }))
    .sort((a, b) => a.depth - b.depth || (a.path < b.path ? -1 : 1))
    .map(({ path }) => path);

  let unread = 0;
  const atMost = (limit: number, found: string[]) => {
    unread += Math.max(0, found.length - limit);
    return found.slice(0, limit);
  };
  const models = paths.filter((path) => closed.has(path));
  const records = new Set<string>();
  const mayBeModel = (path: string) => MODEL_EXTENSIONS.includes(path.split('.').at(-1)!.toLowerCase());
  for (const path of atMost(LIMITS.maybeModels, paths.filter(mayBeModel))) {
    const head = await readBytes(path, 4096).catch(() => undefined);
    if (head && modelFormatOf(path, head)) models.push(path);
    else if (head && RECORDS.test(new TextDecoder().decode(head))) records.add(path);
  }
  return {
    configs: atMost(
      LIMITS.configs,
      paths.filter((path) => basename(path) === CONFIG_FILE),
    ),
    scripts: atMost(LIMITS.scripts, paths.filter(isScript)),
    data: atMost(
      LIMITS.data,
      paths.filter((path) =>
        /\.json$/i.test(path) ? records.has(path) : path.endsWith(sep) || formatOfName(path),
      ),
    ).map((path) => resolve(path)),
    models: atMost(LIMITS.models, models),
    unread,
  };
}

const MOST_NEAR = 300;

/** The files of a pattern around a file: in its folder or the one above, and up to `depth` folders below those. Nearest first. */
export async function filesNear(file: string, root: string, pattern: string, depth = 2): Promise<string[]> {
  const [own, above] = [dirname(file), dirname(dirname(file))];
  const top = isInside(root, above) ? above : own;
  const search = (cwd: string, deep: number) =>
    glob(`**/${pattern}`, {
      cwd,
      deep,
      absolute: true,
      caseSensitiveMatch: false,
      ignore: SKIPPED_FOLDERS.map((folder) => `**/${folder}/**`),
    });
  const found = await Promise.all([search(own, 0), search(top, depth), top === root ? [] : search(root, 0)]);
  return [...new Set(found.flatMap((paths) => paths.sort().map((path) => resolve(path))))].slice(
    0,
    MOST_NEAR,
  );
}

/** `path` as seen from `folder` or, failing that, from the nearest folder above it up to `root`. */
export async function nearest(path: string, folder: string, root: string): Promise<string | undefined> {
  if (await exists(resolve(folder, path))) return resolve(folder, path);
  return folder !== root && isInside(root, folder) ? nearest(path, dirname(folder), root) : undefined;
}

/** The name of the file in a folder that passes the test and was written last. */
export async function newestMatch(
  folder: string,
  test: (name: string) => boolean,
): Promise<string | undefined> {
  const names = (await readdir(folder).catch(() => [])).filter(test);
  const states = await Promise.all(names.map((name) => fileState(resolve(folder, name))));
  const times = states.map((state) => state?.modified ?? 0);
  return names[times.indexOf(Math.max(...times))];
}
