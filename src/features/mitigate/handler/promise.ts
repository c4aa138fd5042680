// An edit notes in the script what it promises, so that the next audit can say whether that was kept.
import * as z from 'zod/mini';
import { UTILITY_METRICS } from '../../../core/mitigate/utility';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Handler } from '../../../engine/request';
import { cellsOf } from '../../../engine/workspace/project-files';
import type { Option, Promised } from '../contract';
import type { Setting } from './setting';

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

const scriptText = async ({ settings: { script }, request }: OpenAudit) =>
  script === undefined ? '' : (await cellsOf(script, request)).join('\n');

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

/** Every audit asks this, so the rest of mitigation is loaded only for a script that holds a promise. */
export const keptPromise: Handler<'keptPromise'> = async ({ audit }, { job }) => {
  const promise = promiseIn(await scriptText(audit));
  return promise ? (await import('./achieved')).withAchieved(audit, promise, job) : null;
};
