import { copyFile } from 'node:fs/promises';
import type { ModelSummary } from '../../../config/observation';
import { InputError, refusal } from '../../../core/errors';
import type { Observed } from '../../../core/observe/observed';
import { gapBetween } from '../../../core/observe/outputs';
import { OpenAudit } from '../../../engine/open/audit';
import type { Request } from '../../../engine/request';
import { NeedsPython } from '../../../formats/needs-python';
import { capturedModel } from '../../../protocol/audit-files';

type Found = NonNullable<ModelSummary['found']>;

/** A captured model is used only if, fed from the raw columns, it gives what it gave in the run. */
async function tryModel(
  data: string,
  { label, feed }: Observed,
  pickled: string | undefined,
  request: Request,
) {
  if (pickled === undefined)
    return { reading: 'none', whyUnread: 'No model was captured for these decisions.' } as const;
  if (!feed) return { reading: 'none', whyUnread: 'The model has too many inputs to trace.' } as const;
  const model = capturedModel(data);
  await copyFile(pickled, model);
  const outputs = await new OpenAudit({ data, model, label }, request).outputs().catch(refusal);
  if (!(outputs instanceof InputError)) return { reading: 'native' } as const;
  return outputs instanceof NeedsPython
    ? ({ reading: 'python' } as const)
    : ({
        reading: 'none',
        whyUnread: `The captured model cannot be used. ${outputs.message.replace(`${model}: `, '')}`,
      } as const);
}

/** What planning needs to know of a model whose rows are in the file `data`. */
export async function describeObserved(
  data: string,
  observed: Observed,
  pickled: string | undefined,
  request: Request,
): Promise<Found> {
  const { label, feed, scores, decisions } = observed;
  const isCut = scores && (!decisions || gapBetween(scores, decisions.classes));
  return {
    label,
    features: feed && [...new Set(feed.inputs.map(({ column }) => column))],
    outputs: isCut ? 'score' : decisions && 'prediction',
    decisions: decisions?.isDefault ? 'default' : (decisions ?? observed.whyUndecided) ? 'own' : 'none',
    isHeldOut: observed.sample === 'held-out',
    ...(await tryModel(data, observed, pickled, request)),
  };
}
