import { basename, dirname, parse } from 'node:path';
import { Cancelled } from '../../core/errors';
import { isScaledAge } from '../../core/fairness/groups';
import { remember } from '../../core/maps';
import type { Table } from '../../core/table/table';
import type { Audit } from '../../protocol/audit';
import type { Scope } from '../../protocol/workspace';
import { fileState } from '../../runtime/files';
import { filesNear } from '../../runtime/find-files';
import { isInside } from '../../runtime/workspace-files';
import type { Request } from '../request';
import { locateModel } from './locate-fits';
import { cellsOf, locateData } from './project-files';
import { analyzeCells } from './scripts';

// What the other files of a project say about a model.

const MOST_SCRIPTS = 30;
const MOST_SIDE_BYTES = 2 ** 20;
const LOADS_AND_SCORES =
  /\bload[\s\S]*\.(predict|decision_function)|\.(predict|decision_function)[\s\S]*\bload|model_file/;
const CUTOFF_NAME = /thresh|cut_?off/i;
const SIDE_NAME = /thresh|cut_?off|meta|config|param|info|metric|setting|card|summary/i;

/** A script that trains a model or loads it, and what it does with the outputs. */
export interface User {
  readonly script: string;
  readonly text: string;
  readonly rule?: NonNullable<Audit['rules']>[number]['rule'];
  /** Set where it saves the model: the file that it trains on, if that is known. */
  readonly trains?: { readonly data?: string };
}

/** A file that cannot be read says nothing. */
const orNothing = (error: unknown): undefined => {
  if (error instanceof Cancelled) throw error;
};

const analysed = new WeakMap<Request, Map<string, ReturnType<typeof analyzeCells>>>();

/** The scripts near a model that load it and, unless `trainer` is known to, those that save it. */
export async function usersOf(
  model: string,
  trainer: string | undefined,
  scope: Scope,
  request: Request,
): Promise<User[]> {
  const root = isInside(scope.root, model) ? scope.root : dirname(model);
  const users: User[] = [];
  if (!analysed.has(request)) analysed.set(request, new Map());
  let count = 0;
  for (const script of await filesNear(model, root, '*.{py,ipynb}')) {
    const cells = await cellsOf(script, request);
    const text = cells.join('\n');
    const maySave = trainer === undefined && /dump|save/.test(text) && /fit|train/.test(text);
    if (script === trainer) users.push({ script, text });
    if (script === trainer || !(maySave || LOADS_AND_SCORES.test(text)) || ++count > MOST_SCRIPTS) continue;
    const place = { root, script };
    const { fits, loaded } = await remember(analysed.get(request)!, script, () =>
      analyzeCells(cells, place, request),
    );
    for (const { file, rule } of loaded)
      if ((await locateModel(file, place, request)) === model) users.push({ script, text, rule });
    for (const { savedTo, rule, source } of maySave ? fits : []) {
      if (!(await Promise.all(savedTo.map((path) => locateModel(path, place, request)))).includes(model))
        continue;
      users.push({
        script,
        text,
        rule,
        trains: { data: source && (await locateData(source.path, place, request)) },
      });
    }
  }
  return users;
}

async function smallFiles(paths: readonly string[]): Promise<string[]> {
  const states = await Promise.all(paths.map(fileState));
  return paths.filter((_, at) => (states[at]?.bytes ?? Infinity) <= MOST_SIDE_BYTES);
}

const savedValues = () => import('../../runtime/saved-values');

/** A cut-off saved in the model's folder. Among other models, only a file that is named after this one is its own. */
export async function cutoffBeside(model: string, users: readonly User[]): Promise<Audit['savedCutoff']> {
  const beside = await filesNear(model, dirname(model), '*.{json,yaml,yml,txt,npy,pkl,pickle,joblib}', 0);
  const stem = parse(model).name.toLowerCase();
  const sides = beside.filter((path) => path !== model && SIDE_NAME.test(basename(path)));
  const rivals = beside
    .filter((path) => path !== model && !sides.includes(path))
    .map((path) => parse(path).name.toLowerCase());
  const found = [];
  for (const file of await smallFiles(sides)) {
    const name = basename(file).toLowerCase();
    if (rivals.some((rival) => name.includes(rival) && !(name.includes(stem) && stem.length >= rival.length)))
      continue;
    const threshold = await (await savedValues()).cutoffIn(file, CUTOFF_NAME.test(name)).catch(orNothing);
    const isNamed = name.includes(stem) || users.some(({ text }) => text.includes(basename(file)));
    if (threshold !== undefined) found.push({ file, threshold, isNamed });
  }
  const likeliest = found.some(({ isNamed }) => isNamed) ? found.filter(({ isNamed }) => isNamed) : found;
  return new Set(likeliest.map(({ threshold }) => threshold)).size === 1 ? likeliest[0] : undefined;
}

/** How the data's scaled ages were scaled, where just one saved scaler turns them into plausible years. */
export async function ageScalings(table: Table, data: string, { root }: Scope): Promise<Audit['scaledAges']> {
  const ages = table.columns.flatMap((column) =>
    column.kind === 'numeric' && isScaledAge(column) ? column : [],
  );
  if (ages.length === 0) return undefined;
  const files = await smallFiles(
    await filesNear(data, isInside(root, data) ? root : dirname(data), '*scal*.{pkl,pickle,joblib}'),
  );
  const all = (
    await Promise.all(
      files.map(async (file) => (await (await savedValues()).scalingsIn(file).catch(orNothing)) ?? []),
    )
  ).flat();
  const known = ages.flatMap(({ name, values }) => {
    const fitting = all.filter(
      (scaling) =>
        scaling.name === name &&
        !values.some((value) => Math.abs(value * scaling.width + scaling.centre - 60) > 61),
    );
    return fitting.length === 1 ? fitting : [];
  });
  return known.length > 0 ? known : undefined;
}
