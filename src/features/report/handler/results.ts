import { audit as auditGroups } from '../../fairness/handler/audit';
import { performance } from '../../fairness/handler/performance';
import { importance } from '../../effects/handler/importance';
import { proxies } from '../../proxies/handler/proxies';
import type { Request } from '../../../engine/request';
import { refusal } from '../../../core/errors';
import type { OpenAudit } from '../../../engine/open/audit';
import { IMPORTANCE_MEASURES } from '../../effects/document/importance';
import { gapsOf } from '../../proxies/document/proxies';
import { revealTogether } from '../../proxies/handler/retrain';
import type { OrReason, DeveloperResults } from '../contract';

/** What cannot be worked out for this audit is reported with its reason. */
export const orReason = <Found>(work: Promise<Found>): Promise<OrReason<Found>> =>
  work.catch((error: unknown) => refusal(error).message);

async function traceGaps(audit: OpenAudit, request: Request) {
  const result = await proxies({ audit }, request);
  const together = [];
  for (const { pair } of gapsOf(result))
    together.push({ pair, found: await orReason(revealTogether({ audit, ...pair }, request)) });
  return { result, together };
}

export async function developerResults(
  audit: OpenAudit,
  request: Request,
): Promise<Omit<DeveloperResults, 'alternatives'>> {
  const audited = await orReason(auditGroups({ audit }, request));
  const byAttribute = [];
  for (const { columns } of typeof audited === 'string' ? [] : audited.attributes)
    if (columns.length === 1)
      byAttribute.push({
        columns,
        found: await orReason(performance({ audit, attribute: columns }, request)),
      });
  const results = { audit: audited, performance: byAttribute };
  if (audit.settings.medium) return results;
  const measures = [];
  for (const [title, params] of IMPORTANCE_MEASURES)
    if (!('groupFrom' in params))
      measures.push({ title, found: await orReason(importance({ audit, ...params }, request)) });
  return { ...results, proxies: await orReason(traceGaps(audit, request)), importance: measures };
}
