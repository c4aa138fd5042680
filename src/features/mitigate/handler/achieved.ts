import { InputError, refusal } from '../../../core/errors';
import type { Job } from '../../../core/job';
import type { OpenAudit } from '../../../engine/open/audit';
import { fileState } from '../../../runtime/files';
import type { KeptPromise, Promised } from '../contract';
import { measurer } from './measure';
import { settingOf, type Setting } from './setting';
import { auditedPart } from './split';

/** Whether the audited model is one that the edited script has made. Thresholds alone need no new one. */
async function isRetrained(
  { settings: { script, model } }: OpenAudit,
  { decided: { context, data } }: Setting,
  { retrains }: Promised,
) {
  if (context.preview || context.stale === 'certain') return false;
  if (!retrains || data.observed) return true;
  const [edited, saved] = await Promise.all([script!, model ?? script!].map(fileState));
  return saved!.modified >= edited!.modified;
}

/** Null where the audit no longer has the attribute or the label that the promise is about. */
export async function withAchieved(
  audit: OpenAudit,
  promised: Promised,
  job: Job,
): Promise<KeptPromise | null> {
  const { attribute, criterion, metric } = promised;
  const setting = await settingOf(audit, { attribute, criterion, metric }).catch(refusal);
  if (setting instanceof InputError) return null;
  if (!(await isRetrained(audit, setting, promised))) return { promised };
  const audited = auditedPart(setting);
  return { promised, achieved: await (await measurer(setting, audited))(audited, job) };
}
