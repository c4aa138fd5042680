import { audit } from '../../fairness/handler/audit';
import { performance } from '../../fairness/handler/performance';
import { proxies } from '../../proxies/handler/proxies';
import { revealTogether } from '../../proxies/handler/together';
import { importance } from '../../effects/handler/importance';
import { InputError } from '../../../core/errors';
import { gapsOf } from '../../proxies/document/proxies';
import type { Params, Result } from '../../../protocol/methods';
import { callKey } from '../contract';
import { OpenAudit } from '../../../engine/open/audit';
import type { Handler, Opened, Request } from '../../../engine/request';

type Asked = 'audit' | 'performance' | 'proxies' | 'revealTogether' | 'importance';

const HANDLERS: { [Name in Asked]: Handler<Name> } = {
  audit,
  performance,
  proxies,
  revealTogether,
  importance,
};

/** Makes the calls that the report's views will make. One that does not apply to this audit is left out, with its view. */
export async function answersFor(audit: OpenAudit, request: Request): Promise<Record<string, unknown>> {
  const answers: Record<string, unknown> = {};
  async function ask<Name extends Asked>(
    method: Name,
    params: Omit<Params<Name>, 'audit'>,
  ): Promise<Result<Name> | undefined> {
    try {
      const result = await HANDLERS[method]({ ...params, audit } as Opened<Params<Name>>, request);
      answers[callKey(method, params)] = result;
      return result;
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }
  for (const { columns } of (await ask('audit', {}))?.attributes ?? []) {
    if (columns.length === 1) await ask('performance', { attribute: columns });
  }
  if (audit.settings.medium) return answers;
  const proxies = await ask('proxies', {});
  for (const { pair } of proxies ? gapsOf(proxies) : []) await ask('revealTogether', pair);
  for (const method of ['permutation', 'shap', 'gain'] as const) await ask('importance', { method });
  return answers;
}
