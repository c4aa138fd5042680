import { InputError } from '../../core/errors';
import type { Audit, AuditContext } from '../../protocol/audit';
import { fileState } from '../../runtime/files';
import type { Data } from './data';
import type { OpenModel } from './model';

export interface Sample {
  /** Ascending rows of the data file; absent when all are in. */
  readonly rows?: Int32Array;
  readonly kind: AuditContext['sample'];
  readonly notes: readonly string[];
}

/** A checkout writes script and model at about the same time, in no set order. */
const SAME_TIME_MS = 5000;

/** The rows that the script keeps after its filters; absent when all are kept, or we cannot tell. */
export function keptRows({ replayed, table }: Data): Int32Array | undefined {
  const rows = replayed?.rows;
  if (rows?.length === 0) throw new InputError("The script's filters leave no rows of the data.");
  return rows && rows.length < table.rowCount ? rows.toSorted() : undefined;
}

/** Notes on the files that the held-out rows depend on, if they changed after the model was saved. */
async function staleNotes({ script, data, model }: Audit): Promise<string[]> {
  const [saved, ...others] = await Promise.all(
    [model, script, data].map(async (path) => (path ? (await fileState(path))?.modified : undefined)),
  );
  return [
    'The script was edited after the model was saved. If its split or preparation changed, retrain first.',
    'The data was edited after the model was saved. If rows were added, removed or moved, these are not the held-out rows: retrain first.',
  ].filter((_, at) => (others[at] ?? 0) > (saved ?? Infinity) + SAME_TIME_MS);
}

/** The rows to audit: those that the model did not learn from, where we can tell which they are. */
export async function auditedSample(audit: Audit, data: Data, opened?: OpenModel): Promise<Sample> {
  if (!opened) return { kind: 'as-given', notes: [] };
  if (opened.standIn) return { rows: opened.standIn.heldOut, kind: 'held-out', notes: [] };
  if (audit.training && !data.isTrainingFile) return { rows: keptRows(data), kind: 'as-given', notes: [] };
  const { heldOut, heldOutUnknown } = data.replayed ?? {};
  if (!heldOut) {
    const notes = heldOutUnknown ? [`The held-out rows are unknown: ${heldOutUnknown}.`] : [];
    return { rows: keptRows(data), kind: 'may-include-training', notes };
  }
  return { rows: heldOut.toSorted(), kind: 'held-out', notes: await staleNotes(audit) };
}
