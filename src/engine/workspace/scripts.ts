import { InputError } from '../../core/errors';
import type { Column } from '../../core/table/table';
import { tidyLevels } from '../../core/table/tidy';
import type { ScriptPlace } from '../../protocol/workspace';
import type { DataSource, HeaderColumn } from '../../script/analysis';
import { ScriptReader } from '../../script/script-reader';
import { readText } from '../../runtime/files';
import { importedText } from '../../runtime/project-code';
import { isNotebook, MAX_SCRIPT_BYTES, readCells } from '../../runtime/script-cells';
import type { Handler, Request } from '../request';
import { peek } from './columns';
import { callersOf, locateData, moduleFile, writersOf } from './project-files';

const MOST_LEVELS = 200;
const MOST_NUMBERS = 20;

function describe(column: Column, isComplete: boolean): HeaderColumn {
  const { name, kind } = column;
  if (!isComplete) return { name, kind };
  if (kind === 'category') {
    return {
      name,
      kind,
      gaps: column.codes.includes(-1),
      ...(column.levels.length <= MOST_LEVELS ? { levels: column.levels } : { moreLevelsThan: MOST_LEVELS }),
    };
  }
  const { values } = column;
  const levels = tidyLevels(column, MOST_NUMBERS)?.labels;
  return {
    name,
    kind,
    gaps: values.includes(NaN),
    integer: values.every(Number.isInteger),
    ...(levels ? { levels } : { moreLevelsThan: MOST_NUMBERS }),
  };
}

async function headerOf(
  source: DataSource,
  place: ScriptPlace,
  request: Request,
): Promise<HeaderColumn[] | null> {
  const path = await locateData(source.path, place, request);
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

export const scriptNeeds: Handler<'scriptNeeds'> = async (
  { sources, modules, written = [], wantsCallers, ...place },
  request,
) => ({
  headers: await Promise.all(sources.map((source) => headerOf(source, place, request))),
  modules: await Promise.all(modules.map((name) => moduleFile(name, place, request))),
  writers: await Promise.all(written.map((name) => writersOf(name, place, request))),
  callers: wantsCallers ? await callersOf(place, request) : undefined,
});

export { readCells };

/** The text of a script's file once it has these cells. */
export const withCells = async (script: string, cells: readonly string[]): Promise<string> =>
  isNotebook(script)
    ? (await import('../../script/notebook')).withCells(await readText(script, MAX_SCRIPT_BYTES), cells)
    : cells[0];

export const analyzeCells = (cells: readonly string[], place: ScriptPlace, request: Request) =>
  new ScriptReader(
    (needs) => scriptNeeds({ ...place, ...needs }, request),
    (name) => importedText(name, place.script, place.root),
  ).analyze(cells);
