import { InputError, refusal } from '../../core/errors';
import { NeedsPython } from '../../formats/needs-python';
import type { Audit } from '../../protocol/audit';
import type { Plan, Scope } from '../../protocol/workspace';
import { OpenAudit } from '../open/audit';
import type { Request } from '../request';
import { dataEntry, modelEntry } from './catalogue';
import { planScriptless } from './scriptless';

/** Why a script's saved model cannot be read or fed, if that is so. Its data is opened only where a step is in doubt. */
async function obstacleTo({ audit, large }: Plan, scope: Scope, request: Request) {
  const entry = await modelEntry(audit.model!, scope, request);
  if (entry instanceof InputError) return entry;
  const { unknown, recipe } = audit.training!;
  if (large || (unknown === undefined && recipe?.steps.every(({ op }) => op !== 'opaque' && op !== 'subset')))
    return undefined;
  const opened = new OpenAudit(audit, request);
  const data = await opened.data().catch(refusal);
  // A model that contradicts its script can be read, and is told to be retrained.
  if (data instanceof InputError || data.proof?.refusal) return undefined;
  const bound = await opened.anyModel().catch(refusal);
  return bound instanceof InputError ? bound : undefined;
}

/** The plan of a script's saved model or, where that cannot be read or fed, a preview that says why. */
export async function orPreview(
  plan: Plan,
  planPreview: (unread: Audit['unread']) => Promise<Plan>,
  scope: Scope,
  request: Request,
): Promise<Plan> {
  const { model, training, medium, label } = plan.audit;
  if (model === undefined || !training || medium || label === undefined) return plan;
  const obstacle = await obstacleTo(plan, scope, request);
  if (!obstacle) return plan;
  // The steps that are saved beside it may replace the script's, if its record bears that out.
  const entry = await dataEntry(training.data, request);
  const tables = new Map(entry instanceof InputError ? [] : [[training.data, entry]]);
  const fed = await planScriptless(model, tables, scope, request, label).catch(refusal);
  if (!(fed instanceof InputError) && fed?.audit.guessed?.includes('heldOut')) return fed;
  const reason = obstacle.message.replace(`${model}: `, '');
  return planPreview({ model, reason, needsPython: obstacle instanceof NeedsPython });
}
