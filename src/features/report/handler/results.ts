import { performance } from '../../fairness/handler/performance';
import { importance } from '../../effects/handler/importance';
import type { Request } from '../../../engine/request';
import { refusal } from '../../../core/errors';
import type { OpenAudit } from '../../../engine/open/audit';
import { IMPORTANCE_MEASURES } from '../../effects/document/importance';
import type { OrReason, DeveloperResults, ByAttribute } from '../contract';
import { isAlarm } from '../../../core/fairness/check';
import { MITIGATED_CRITERIA } from '../../../core/mitigate/methods';
import type { AuditResult } from '../../fairness/contract';
import { gapFindings } from '../../fairness/document/findings';
import type { Mitigations } from '../../mitigate/contract';
import { mitigations } from '../../mitigate/handler/mitigations';

/** What cannot be worked out for this audit is reported with its reason. */
export const orReason = <Found>(work: Promise<Found>): Promise<OrReason<Found>> =>
  work.catch((error: unknown) => refusal(error).message);

/**
 * For the leading finding, every method or, where a fit is slow, reweighing and thresholds; and with `withSearch`, the search.
 * The other failures get the methods that are quick.
 */
export async function alternativesTo(
  audit: OpenAudit,
  audited: OrReason<AuditResult>,
  withSearch: boolean,
  request: Request,
) {
  const findings = typeof audited === 'string' ? [] : gapFindings(audited, audit.spec.accepted);
  const tried: ByAttribute<Mitigations>[] = [];
  for (const { attribute, check } of findings.filter(({ check }, at) => at === 0 || isAlarm(check))) {
    const { columns } = attribute;
    const criterion = MITIGATED_CRITERIA.find((each) => each === check.criterion);
    const isLeading = tried.length === 0;
    const also = isLeading ? (['reweigh', ...(withSearch ? (['search'] as const) : [])] as const) : [];
    const asked = { audit, attribute: columns, criterion, quick: true, also };
    tried.push({ columns, found: await orReason(mitigations(asked, request)) });
  }
  return tried;
}

export async function appendixOf(
  audit: OpenAudit,
  audited: OrReason<AuditResult>,
  request: Request,
): Promise<DeveloperResults['appendix']> {
  const byAttribute = [];
  for (const { columns } of typeof audited === 'string' ? [] : audited.attributes)
    if (columns.length === 1)
      byAttribute.push({
        columns,
        found: await orReason(performance({ audit, attribute: columns }, request)),
      });
  const measures = [];
  for (const [title, params] of audit.settings.medium ? [] : IMPORTANCE_MEASURES)
    if (!('groupFrom' in params))
      measures.push({ title, found: await orReason(importance({ audit, ...params }, request)) });
  return { performance: byAttribute, importance: measures };
}
