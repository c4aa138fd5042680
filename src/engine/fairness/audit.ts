import { auditFairness, type AuditOptions } from '../../core/fairness/audit';
import { DEFAULT_TOLERANCES } from '../../core/fairness/criteria';
import { MAX_GROUPS } from '../../core/fairness/groups';
import type { Audit } from '../../protocol/audit';
import { openDecisions } from '../open/decisions';
import { attributesOf } from '../open/population';
import type { Handler } from '../request';

export const auditOptions = ({ adverse = false, tolerance }: Audit): AuditOptions => ({
  adverse,
  tolerances: { ...DEFAULT_TOLERANCES, ...tolerance },
});

export const audit: Handler<'audit'> = async ({ audit }, request) => {
  const decided = await openDecisions(audit, request);
  const attributes = attributesOf(decided.data.table, decided.population, audit);
  const options = auditOptions(audit);
  const result = await auditFairness(decided, attributes, options, request.stage('Comparing groups'));
  const skipped = result.skipped.map(
    (columns) => `${columns.join(' × ')} has more than ${MAX_GROUPS} groups and was not compared.`,
  );
  return {
    rows: result.attributes[0].groups.reduce((sum, { n }) => sum + n, 0),
    ...result,
    tolerances: options.tolerances,
    context: { ...decided.context, notes: [...decided.context.notes, ...skipped] },
  };
};
