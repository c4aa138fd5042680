import { InputError, refusal } from '../../core/errors';
import { groupedBy } from '../../core/maps';
import { staysText } from '../../core/prepare/reading';
import type { SavedOutput, ScriptReading } from '../../core/prepare/replayer';
import { mapColumn } from '../../core/table/build';
import { isMissing } from '../../core/table/cells';
import type { ReadOptions } from '../../formats/table/options';
import type { Training } from '../../protocol/audit';
import type { Request } from '../request';
import type { OpenAudit } from './audit';
import { cachedTable } from './table';

// What a replay needs besides the recipe and the table: the file's own texts, and the transformers that were saved.

async function writtenColumns({ data, recipe }: Training, read: ReadOptions, request: Request) {
  const { spellings } = await cachedTable(data, read, request);
  const text = recipe!.steps.flatMap((step) =>
    step.op === 'column' && staysText(step, spellings?.get(step.name)) ? step.name : [],
  );
  if (text.length === 0) return undefined;
  const { withIndex } = await cachedTable(data, { ...read, text }, request);
  const columns = withIndex.columns.filter(({ name }) => text.includes(name));
  return new Map(
    columns.map((column) => [column.name, mapColumn(column, (cell) => (isMissing(cell) ? '' : cell))]),
  );
}

/** One that cannot be read is refitted from the code. */
async function savedTransformers({ transformers = [] }: Training) {
  const saved = new Map<string, readonly (SavedOutput | undefined)[]>();
  for (const [file, inFile] of groupedBy(transformers, ({ file }) => file)) {
    const { transformersIn } = await import('../../runtime/saved-values');
    const all = await transformersIn(
      file,
      inFile.map(({ transformer }) => transformer),
    ).catch(refusal);
    if (!(all instanceof InputError))
      all.forEach((outputs, at) => outputs && saved.set(JSON.stringify(inFile[at].transformer), outputs));
  }
  return saved.size > 0 ? saved : undefined;
}

/** The reading to try first. */
export async function plainReading({ spec, request }: OpenAudit, read: ReadOptions): Promise<ScriptReading> {
  const training = spec.training!;
  return {
    pandas: training.pandas,
    ...(spec.preview && { skipsUnseen: true }),
    written: await writtenColumns(training, read, request),
    saved: spec.model === undefined ? undefined : await savedTransformers(training),
  };
}
