// Finds what a script names, where the project does not keep it at that path.
import { basename, dirname, relative, sep } from 'node:path';
import { Cancelled, InputError, refusal } from '../../core/errors';
import { remember } from '../../core/maps';
import { soundsLikePrediction } from '../../core/roles/guess';
import { formatOfName } from '../../formats/table/options';
import type { ScriptPlace } from '../../protocol/workspace';
import { fileState, readText } from '../../runtime/files';
import { findFiles, listFiles, nearest } from '../../runtime/find-files';
import { moduleNear, modulePaths } from '../../runtime/project-code';
import { MAX_SCRIPT_BYTES, readCells } from '../../runtime/script-cells';
import { SOME_NUMBER, soundsDerived, UNNAMED_FILE, type ProjectFile } from '../../script/analysis';
import type { Request } from '../request';
import { dataEntry } from './catalogue';
import { configFor } from './read-config';

const MOST_SCRIPTS = 300;
const MOST_TABLES = 50;
const MOST_RELATED = 6;
const FEWEST_NAMED_COLUMNS = 3;

const WRITES = /\.(to_(csv|parquet|excel|feather|pickle|sql)|write_(csv|parquet)|savez?|dump)\(|save_\w+\(/;

/** One look at a project serves a whole request. */
function perRequest<T>(look: (root: string) => T) {
  const looks = new WeakMap<Request, Map<string, T>>();
  return ({ root }: Pick<ScriptPlace, 'root'>, request: Request): T => {
    if (!looks.has(request)) looks.set(request, new Map());
    return remember(looks.get(request)!, root, () => look(root));
  };
}

const filesIn = perRequest(listFiles);
export const modelsIn = perRequest(async (root) => (await findFiles(root)).models);

/** We cannot know where a script is run from, so try its folder and then each one up to the root. */
export const locate = (path: string, { root, script }: ScriptPlace) => nearest(path, dirname(script), root);

export const stepsBetween = (a: string, b: string): number =>
  relative(dirname(a), dirname(b)).split(sep).filter(Boolean).length;

const partsOf = (path: string) => path.toLowerCase().split(/[\\/]/).reverse();

/** The project's file of the same name: the one whose folders agree furthest, and then the nearest. Copies aside, a tie gives none. */
async function namesake(path: string, place: ScriptPlace, request: Request): Promise<string | undefined> {
  const wanted = partsOf(/^https?:/.test(path) ? path.replace(/\?.*/, '').replaceAll('%20', ' ') : path);

  const ranked = (await filesIn(place, request))
    .filter((file) => basename(file).toLowerCase() === wanted[0])
    .map((file) => {
      const parts = partsOf(relative(place.root, file));
      const shared = [...parts, ''].findIndex((part, at) => part !== wanted[at]);
      return { file, shared, steps: stepsBetween(place.script, file) };
    })
    .filter(
      ({ file }) => !formatOfName(path) || soundsDerived(relative(place.root, file)) === soundsDerived(path),
    )
    .sort((a, b) => b.shared - a.shared || a.steps - b.steps);
  const best = ranked.filter(({ shared, steps }) => shared === ranked[0].shared && steps === ranked[0].steps);
  const sizes = await Promise.all(best.map(async ({ file }) => (await fileState(file))?.bytes));
  return new Set(sizes).size === 1 ? best[0].file : undefined;
}

/** For a path whose folder is named after the time of a run. Such names sort by time, whereas a checkout gives all one date. */
export async function inLastRun(path: string, place: ScriptPlace, request: Request) {
  const wanted = partsOf(path).filter((part) => !/^\.*$/.test(part));
  const fits = (part: string, at: number, parts: readonly string[]) =>
    part.includes(SOME_NUMBER) ? /\d/.test(parts[at] ?? '') : part === parts[at];
  return (await filesIn(place, request)).findLast((file) => {
    const parts = partsOf(relative(place.root, file));
    return wanted.every((part, at) => fits(part, at, parts));
  });
}

/** A file that has moved, as from Kaggle, Colab, a URL or another machine, is found by its name. */
export const locateMoved = async (path: string, place: ScriptPlace, request: Request) =>
  (await locate(path, place)) ?? namesake(path, place, request);

export const cellsOf = (script: string, { catalogue, job }: Request): Promise<string[]> =>
  catalogue.get(
    {
      key: 'cells',
      files: [script],
      compute: () =>
        readCells(script).catch((error: unknown) => {
          if (error instanceof Cancelled) throw error;
          return [];
        }),
    },
    job,
  );

async function statedData(place: ScriptPlace): Promise<string | undefined> {
  const config = await configFor(dirname(place.script), place.root).catch(refusal);
  const specs = config instanceof InputError ? [] : config.specs;
  return place.overrides?.data ?? specs.find(({ script, data }) => script === place.script && data)?.data;
}

const isExportOf = (columns: readonly string[], original: readonly string[]) =>
  original.every((name) => columns.includes(name)) &&
  columns.some((name) => !original.includes(name) && soundsLikePrediction(name));

/** The one table that has most of the columns that the script names, exports of a model's outputs aside. */
async function matchedByColumns(place: ScriptPlace, request: Request): Promise<string | undefined> {
  const text = (await cellsOf(place.script, request)).join('\n');
  const quoted = new Set([...text.matchAll(/(["'])([^"'\n]{1,80})\1/g)].map((match) => match[2]));
  const tables = new Map<string, { file: string; columns: readonly string[] }>();
  for (const file of (await filesIn(place, request)).filter(formatOfName).slice(0, MOST_TABLES)) {
    const entry = soundsDerived(relative(place.root, file)) ? undefined : await dataEntry(file, request);
    if (!entry || entry instanceof InputError) continue;
    // A copy, as beside an app, is no rival.
    const identity = JSON.stringify([basename(file), (await fileState(file))?.bytes, entry.columns]);
    remember(tables, identity, () => ({ file, columns: entry.columns }));
  }
  const all = [...tables.values()];
  const scored = all
    .filter(({ columns }) => !all.some((other) => isExportOf(columns, other.columns)))
    .map(({ file, columns }) => ({ file, count: columns.filter((name) => quoted.has(name)).length }));
  const [best, next] = scored.filter(({ count }) => count > 0).sort((a, b) => b.count - a.count) as (
    (typeof scored)[0] | undefined
  )[];
  const isClear = !next || (best!.count >= FEWEST_NAMED_COLUMNS && best!.count > next.count);
  return isClear ? best?.file : undefined;
}

export async function locateData(
  path: string,
  place: ScriptPlace,
  request: Request,
): Promise<string | undefined> {
  if (path === UNNAMED_FILE) return (await statedData(place)) ?? matchedByColumns(place, request);
  const exact = await (path.includes(SOME_NUMBER) ? inLastRun(path, place, request) : locate(path, place));
  return exact ?? place.overrides?.data ?? namesake(path, place, request);
}

const asProjectFile = (file: string, cells: readonly string[], { script }: ScriptPlace): ProjectFile => ({
  path: relative(dirname(script), file).replaceAll(sep, '/'),
  cells,
  isScript: file === script,
});

/** A script may have put any of the project's folders on its path. */
async function moduleAnywhere(name: string, place: ScriptPlace, request: Request) {
  const endings = modulePaths(name).map((path) => sep + path);
  const found = (await filesIn(place, request)).filter((file) => endings.some((end) => file.endsWith(end)));
  return found.length === 1 ? found[0] : undefined;
}

/** A module by its dotted name, or a settings file by its path. */
export async function moduleFile(
  name: string,
  place: ScriptPlace,
  request: Request,
): Promise<ProjectFile | null> {
  const file = name.includes('/')
    ? await locateMoved(name, place, request)
    : ((await moduleNear(name, place.script, place.root)) ?? (await moduleAnywhere(name, place, request)));
  const text = file === undefined ? null : await readText(file, MAX_SCRIPT_BYTES).catch(() => null);
  return text === null ? null : asProjectFile(file!, [text], place);
}

/** The project's other scripts but its tests, nearest first. */
export async function otherScripts(place: ScriptPlace, request: Request) {
  const files = (await filesIn(place, request))
    .filter(
      (file) => /\.(py|ipynb)$/i.test(file) && file !== place.script && !isTest(relative(place.root, file)),
    )
    .slice(0, MOST_SCRIPTS)
    .sort((a, b) => stepsBetween(place.script, a) - stepsBetween(place.script, b));
  const scripts = [];
  for (const file of files) {
    const cells = await cellsOf(file, request);
    scripts.push({ file, cells, text: cells.join('\n') });
  }
  return scripts;
}

export const isTest = (path: string): boolean =>
  /(^|[\\/])(tests?[\\/]|test_[^\\/]+\.py$|conftest\.py$)/.test(path);

/** Those that name the file come first. The others may have its name from settings. */
export async function writersOf(name: string, place: ScriptPlace, request: Request): Promise<ProjectFile[]> {
  // Data that the user names is prepared as the script's own file is, so that file must stay the start.
  const isKept = (await filesIn(place, request)).some((file) => basename(file) === name);
  if (isKept && (await statedData(place)) !== undefined) return [];
  const stem = name.replace(/^.*#|\.\w+$/g, '');
  const writers = (await otherScripts(place, request)).filter(({ text }) => WRITES.test(text));
  const isWriting = (line: string) => line.includes(stem) && WRITES.test(line);
  const rankOf = (text: string) => (!text.includes(stem) ? 2 : text.split('\n').some(isWriting) ? 0 : 1);
  return writers
    .sort((a, b) => rankOf(a.text) - rankOf(b.text))
    .slice(0, MOST_RELATED)
    .map(({ file, cells }) => asProjectFile(file, cells, place));
}

/** The scripts that import this one, and then those that import them. */
export async function callersOf(place: ScriptPlace, request: Request): Promise<ProjectFile[]> {
  const others = place.script.endsWith('.py') ? await otherScripts(place, request) : [];
  const reached = new Set([place.script]);
  for (const file of reached) {
    const name = basename(file) === '__init__.py' ? basename(dirname(file)) : basename(file, '.py');
    if (!/^\w+$/.test(name)) continue;
    const importing = new RegExp(`^[ \\t]*(from|import) [^#\\n]*\\b${name}\\b`, 'm');
    for (const other of others) if (importing.test(other.text)) reached.add(other.file);
  }
  return [...reached]
    .slice(1, 1 + MOST_RELATED)
    .map((file) => asProjectFile(file, others.find((other) => other.file === file)!.cells, place));
}
