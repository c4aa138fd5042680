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
export function keptRows({ replayed, isTrainingFile, table }: Data): Int32Array | undefined {
  const rows = isTrainingFile ? replayed?.rows : undefined;
  if (rows?.length === 0) throw new InputError("The script's filters leave no rows of the data.");
  return rows && rows.length < table.rowCount ? rows.toSorted() : undefined;
}

async function isScriptNewer({ script, model }: Audit): Promise<boolean> {
  const [ofScript, ofModel] = await Promise.all(
    [script, model].map(async (path) => (path ? fileState(path) : undefined)),
  );
  return (
    ofScript !== undefined && ofModel !== undefined && ofScript.modified > ofModel.modified + SAME_TIME_MS
  );
}

/** The rows to audit: those that the model did not learn from, where we can tell which they are. */
export async function auditedSample(audit: Audit, data: Data, opened?: OpenModel): Promise<Sample> {
  if (!opened) return { kind: 'as-given', notes: [] };
  if (opened.standIn) return { rows: opened.standIn.heldOut, kind: 'held-out', notes: [] };
  if (audit.training && !data.isTrainingFile) return { kind: 'as-given', notes: [] };
  const { heldOut, heldOutUnknown } = data.replayed ?? {};
  if (!heldOut) {
    const notes = heldOutUnknown ? [`The held-out rows are unknown: ${heldOutUnknown}.`] : [];
    return { rows: keptRows(data), kind: 'may-include-training', notes };
  }
  const edited =
    'The script was edited after the model was saved. If its split or preparation changed, retrain first.';
  return { rows: heldOut.toSorted(), kind: 'held-out', notes: (await isScriptNewer(audit)) ? [edited] : [] };
}
