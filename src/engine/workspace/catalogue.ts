import { blaming, InputError, refusal } from '../../core/errors';
import { columnsHolding } from '../../core/model/bind/medium';
import type { Medium, Model, Task } from '../../core/model/model';
import { guessSavedOutput } from '../../core/roles/guess';
import { columnNames, findColumn, type Table } from '../../core/table/table';
import { amountsIn } from '../../formats/table/amounts';
import type { Scope } from '../../protocol/workspace';
import { loadModel } from '../../runtime/load-model';
import { peekTable } from '../../runtime/load-table';
import { classNamesIn, readSideFiles } from '../../runtime/media/side-files';
import { hasGroups } from '../../protocol/audit';
import { isLargeModel } from './large-files';
import { planGroups } from './plan-groups';
import type { Request } from '../request';

/** A shorter table with a score in it is a report of results, not a list of people. */
const FEWEST_PEOPLE = 20;

export type ModelEntry = Pick<Model, 'description' | 'inputs' | 'classes'> & {
  readonly task?: Task;
  readonly decidesNothing?: boolean;
};

export interface DataEntry {
  readonly columns: readonly string[];
  /** Those that some column holds. */
  readonly media: readonly Medium[];
  /** Present where the file can be audited by itself. */
  readonly savedOutput?: ReturnType<typeof guessSavedOutput>;
}

/** Refusals are remembered too, so that a broken file is not read again until it changes. */
function catalogued<T>(path: string, key: unknown, { catalogue, job }: Request, read: () => Promise<T>) {
  const compute = () => read().catch(refusal);
  return catalogue.get<T | InputError>({ key, files: [path], compute }, job);
}

/** Python loads every one of a model's files, so each needs consent. */
export const pythonFor = (files: readonly string[], scope: Scope): string | undefined =>
  scope.overrides?.python ??
  (files.every((file) => scope.pythonFor?.[file]) ? scope.pythonFor?.[files[0]] : undefined);

export const mediumOf = async (path: string): Promise<Medium | undefined> =>
  /\.onnx$/i.test(path) ? (await import('../../runtime/media/medium')).mediumOfFile(path) : undefined;

/** Undefined for a model too large to open unasked. */
export function modelEntry(path: string, scope: Scope, request: Request) {
  const python = pythonFor([path], scope);
  return catalogued(path, ['model', python], request, async (): Promise<ModelEntry | undefined> => {
    const medium = await mediumOf(path);
    if (medium) {
      const side = await blaming(path, () => readSideFiles(path, ['config']));
      const inputs = [{ type: 'category', medium } as const];
      return /ForMaskedLM/.test(JSON.stringify(side.config?.architectures ?? []))
        ? { description: 'ONNX masked language model', inputs, decidesNothing: true }
        : { description: `ONNX ${medium} model`, inputs, classes: classNamesIn(side) };
    }
    if (await isLargeModel(path)) return undefined;
    const model = await loadModel(path, { python, threads: 1 });
    model.dispose?.();
    return { description: model.description, inputs: model.inputs, classes: model.classes, task: model.task };
  });
}

/** A list of only those who scored high tells nothing of who is selected. */
function outputsIn(table: Table): DataEntry['savedOutput'] {
  const numbers = { ...table, columns: table.columns.map(amountsIn) };
  const saved = guessSavedOutput(numbers);
  const scores = saved && 'score' in saved ? findColumn(numbers, saved.score) : undefined;
  return scores?.kind === 'numeric' && !scores.values.some((score) => score < 0.5) ? undefined : saved;
}

export function dataEntry(path: string, request: Request) {
  return catalogued(path, 'data', request, async (): Promise<DataEntry> => {
    const table = await peekTable(path);
    const groups = planGroups({}, table);
    return {
      columns: columnNames(table),
      media: (['image', 'text'] as const).filter((medium) => columnsHolding(medium, table).length > 0),
      savedOutput: table.rowCount >= FEWEST_PEOPLE && hasGroups(groups) ? outputsIn(table) : undefined,
    };
  });
}
