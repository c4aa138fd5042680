import { FEWEST_SHOWN } from '../document';
import { gamingSentences, methodSentence, rankedFeatures } from '../../explain/document/attributions';
import { audit as auditGroups } from '../../fairness/handler/audit';
import type { OpenAudit } from '../../../engine/open/audit';
import { whyUndecided } from '../../../engine/open/judge';
import type { Handler, Request } from '../../../engine/request';
import { counterfactuals } from '../../explain/handler/counterfactuals';
import { limeRows } from '../../explain/handler/lime';
import { decides, rowOf } from '../../explain/handler/one-row';
import { decisionPath, NEEDS_TREES, tracerOf } from '../../explain/handler/path';
import { explainRows, summarize } from '../../explain/handler/shap';
import { trust } from '../../explain/handler/trust';
import { hasGroups } from '../../../protocol/audit';
import { forApplicant } from './applicant';
import { groupFindings } from './groups';
import { textsByColumn } from './wording';

/** Each field is named here, so that nothing added to a result later reaches a regulator unseen. */
async function totalsOf(audit: OpenAudit, fewest: number, request: Request) {
  if (!audit.hasModel || audit.settings.medium) {
    const audited = await auditGroups({ audit }, request);
    const { subject, notes } = audited.context;
    return {
      totals: { model: subject, preview: false, importance: [], fairness: groupFindings(audited, fewest) },
      notes,
    };
  }
  const { model } = await audit.model();
  const displayNames = textsByColumn('displayNames', audit, await audit.data());
  const summary = await summarize({ audit }, request);
  const audited = hasGroups(audit.settings) ? await auditGroups({ audit }, request) : undefined;
  const totals = {
    model: model.description,
    preview: summary.preview,
    target: summary.target,
    scale: summary.scale,
    method: methodSentence(summary),
    importance: rankedFeatures(summary).map(({ name, value }) => ({
      name: displayNames.has(name) ? `${displayNames.get(name)} (${name})` : name,
      meanAbs: value,
    })),
    fairness: audited ? groupFindings(audited, fewest) : { reason: 'No column is marked as protected.' },
  };
  return { totals, summary, notes: audited?.context.notes ?? summary.notes };
}

async function everythingAbout(audit: OpenAudit, row: number, request: Request) {
  const open = await rowOf(audit, row);
  const hasTrees = (await tracerOf(open)) !== undefined;
  return {
    shap: await explainRows(audit, open.rows, {}, request),
    lime: await limeRows(audit, open.rows, {}, request),
    path: hasTrees ? await decisionPath({ audit, row }, request) : { reason: NEEDS_TREES },
    counterfactuals: (await decides(audit))
      ? await counterfactuals({ audit, row }, request)
      : { reason: whyUndecided(await audit.rule()) },
    trust: await trust({ audit, row }, request),
  };
}

export const exportFor: Handler<'exportFor'> = async ({ audit, audience, row }, request) => {
  if (audience === 'applicant') return forApplicant(audit, row, request);
  const { totals, summary, notes } = await totalsOf(
    audit,
    audience === 'regulator' ? FEWEST_SHOWN : 0,
    request,
  );
  if (audience === 'regulator')
    return {
      content: { audience, ...totals },
      notes: [...notes, ...(summary ? gamingSentences(summary) : [])],
    };
  const details = row === undefined ? undefined : await everythingAbout(audit, row, request);
  return { content: { audience, ...totals, gaming: summary?.gaming ?? [], notes, row: details }, notes: [] };
};
