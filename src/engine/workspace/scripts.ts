import { dirname, join, win32 } from 'node:path';
import { InputError } from '../../core/errors';
import type { Column } from '../../core/table/table';
import { tidyLevels } from '../../core/table/tidy';
import type { ScriptPlace } from '../../protocol/workspace';
import type { DataSource, HeaderColumn } from '../../script/analysis';
import { ScriptReader } from '../../script/script-reader';
import { readText } from '../../runtime/files';
import { nearest } from '../../runtime/find-files';
import { isNotebook, MAX_SCRIPT_BYTES, readCells } from '../../runtime/script-cells';
import type { Handler, Request } from '../request';
import { peek } from './columns';

const MOST_LEVELS = 200;
const MOST_NUMBERS = 20;
const ELSEWHERE = /^([/\\~]|[a-z]+:|\.\.\/input\/)/i;

/** We cannot know where a script is run from, so try its folder and then each one up to the root. */
export const locate = (path: string, { root, script }: ScriptPlace) => nearest(path, dirname(script), root);

/** A script written on Kaggle, on Colab or for a URL names a file that now lies beside it, or in the usual folder. */
export async function locateMoved(
  path: string,
  place: ScriptPlace,
  folder: string,
): Promise<string | undefined> {
  if (!ELSEWHERE.test(path)) return undefined;
  const name = win32.basename(path);
  return (await locate(name, place)) ?? locate(join(folder, name), place);
}

export const locateData = async (path: string, place: ScriptPlace): Promise<string | undefined> =>
  (await locate(path, place)) ?? place.overrides?.data ?? locateMoved(path, place, 'data');

function describe(column: Column, isComplete: boolean): HeaderColumn {
  const { name, kind } = column;
  if (!isComplete) return { name, kind };
  if (kind === 'category') {
    return {
      name,
      kind,
      gaps: column.codes.includes(-1),
      levels: column.levels.length <= MOST_LEVELS ? column.levels : undefined,
    };
  }
  const { values } = column;
  return {
    name,
    kind,
    gaps: values.includes(NaN),
    integer: values.every(Number.isInteger),
    levels: tidyLevels(column, MOST_NUMBERS)?.labels,
  };
}

async function headerOf(
  source: DataSource,
  place: ScriptPlace,
  request: Request,
): Promise<HeaderColumn[] | null> {
  const path = await locateData(source.path, place);
  if (path === undefined) return null;
  const compute = async () => {
    const { columns, isWhole, spellings, categories } = await peek(path, source.options, request);
    return columns.map((column) => ({
      ...describe(column, isWhole),
      spellings: spellings?.get(column.name),
      categories: categories?.get(column.name),
    }));
  };
  try {
    return await request.catalogue.get(
      { key: ['header', source.options], files: [path], compute },
      request.job,
    );
  } catch (error) {
    // The audit of this file will report why it cannot be read.
    if (error instanceof InputError) return null;
    throw error;
  }
}

async function moduleText(name: string, place: ScriptPlace): Promise<string | null> {
  const stem = join(...name.split('.').filter(Boolean));
  const path = name.includes('/')
    ? await locate(name, place)
    : ((await locate(`${stem}.py`, place)) ?? (await locate(join(stem, '__init__.py'), place)));
  return path === undefined ? null : readText(path, MAX_SCRIPT_BYTES).catch(() => null);
}

export const scriptNeeds: Handler<'scriptNeeds'> = async ({ sources, modules, ...place }, request) => ({
  headers: await Promise.all(sources.map((source) => headerOf(source, place, request))),
  modules: await Promise.all(modules.map((name) => moduleText(name, place))),
});

export { readCells };

/** The text of a script's file once it has these cells. */
export const withCells = async (script: string, cells: readonly string[]): Promise<string> =>
  isNotebook(script)
    ? (await import('../../script/notebook')).withCells(await readText(script, MAX_SCRIPT_BYTES), cells)
    : cells[0];

export const analyzeCells = (cells: readonly string[], place: ScriptPlace, request: Request) =>
  new ScriptReader((needs) => scriptNeeds({ ...place, ...needs }, request)).analyze(cells);
