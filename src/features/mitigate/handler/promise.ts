// An edit notes in the script what it promises, so that the next audit can say whether that was kept.
import * as z from 'zod/mini';
import { InputError, refusal } from '../../../core/errors';
import { UTILITY_METRICS } from '../../../core/mitigate/utility';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Handler } from '../../../engine/request';
import { readCells } from '../../../engine/workspace/scripts';
import { fileState } from '../../../runtime/files';
import type { Option, Promised } from '../contract';
import { measurer } from './measure';
import { settingOf, type Setting } from './setting';
import { auditedPart } from './split';

const promised = z.object({
  version: z.literal(1),
  attribute: z.array(z.string()),
  criterion: z.string(),
  metric: z.union([z.enum(UTILITY_METRICS), z.number()]),
  retrains: z.boolean(),
  was: z.number(),
  gap: z.tuple([z.number(), z.number(), z.number()]),
  selected: z.number(),
  utility: z.number(),
}) satisfies z.ZodMiniType<Promised>;

/** One line of JSON, which no name can break out of. */
export function promiseOf(
  { grouping, criterion, usefulness }: Setting,
  { before, after, remedy }: Option,
): string | undefined {
  if (before.difference === null || after.difference === null || !after.differenceInterval) return undefined;
  const promise: Promised = {
    version: 1,
    attribute: grouping.columns,
    criterion,
    metric: usefulness,
    retrains: remedy.kind === 'retrain',
    was: before.difference,
    gap: [after.differenceInterval.low, after.difference, after.differenceInterval.high],
    selected: after.selected,
    utility: after.utility,
  };
  return JSON.stringify(promise, (_, value: unknown) =>
    typeof value === 'number' ? Number(value.toFixed(4)) : value,
  );
}

const scriptText = async ({ settings: { script } }: OpenAudit) =>
  script === undefined ? '' : (await readCells(script)).join('\n');

export const hasTrainingEdit = async (audit: OpenAudit): Promise<boolean> =>
  (await scriptText(audit)).includes('# region Evenhand training');

function promiseIn(text: string): Promised | undefined {
  try {
    return promised.parse(JSON.parse(/# region Evenhand promise\s+# (.*)/.exec(text)![1]));
  } catch {
    // There is none, or the user has changed it beyond reading.
    return undefined;
  }
}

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

export const keptPromise: Handler<'keptPromise'> = async ({ audit }, { job }) => {
  const text = await scriptText(audit);
  const promise = promiseIn(text);
  if (!promise) return null;
  const { attribute, criterion, metric } = promise;
  const setting = await settingOf(audit, { attribute, criterion, metric }).catch(refusal);
  if (setting instanceof InputError) return null;
  if (!(await isRetrained(audit, setting, promise))) return { promised: promise };
  const audited = auditedPart(setting);
  return { promised: promise, achieved: await (await measurer(setting, audited))(audited, job) };
};
