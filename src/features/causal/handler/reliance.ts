import { InputError } from '../../../core/errors';
import type { Reliance } from '../contract';
import { summarize } from '../../explain/handler/shap';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Request } from '../../../engine/request';

/** The causal estimate needs no model, so one that cannot be explained only leaves this figure out. */
export async function relianceOn(column: string, audit: OpenAudit, request: Request): Promise<Reliance> {
  if (!audit.hasModel) return { value: null, reason: 'there is no model' };
  try {
    const { features, meanAbs, scale, preview } = await summarize({ audit }, request);
    if (!features.includes(column)) return { value: null, reason: 'the model does not read this column' };
    const value = meanAbs[features.indexOf(column)];
    const rank = 1 + meanAbs.filter((other) => other > value).length;
    return { value, scale, rank, of: features.length, preview };
  } catch (error) {
    if (error instanceof InputError) return { value: null, reason: error.message };
    throw error;
  }
}
