import { InputError } from '../../core/errors';
import { auditEveryCriterion, type AuditOptions, type FullAuditOptions } from '../../core/fairness/audit';
import { DEFAULT_TOLERANCES } from '../../core/fairness/criteria';
import { groupBy, MAX_GROUPS } from '../../core/fairness/groups';
import { auditClasses } from '../../core/fairness/multiclass';
import { evenShares } from '../../core/fairness/ranking';
import { auditQuantities } from '../../core/fairness/regression';
import { quantiles } from '../../core/stats/quantiles';
import { findColumn, requireColumn } from '../../core/table/table';
import { tidyLevels } from '../../core/table/tidy';
import type { Audit } from '../../protocol/audit';
import type { AuditResult } from '../../protocol/fairness';
import { openOutputs, type Decided, type Predicted } from '../open/decisions';
import { remembered } from '../open/keys';
import { attributesOf, bandsOf } from '../open/population';
import type { Handler, Request } from '../request';

/** Narrow enough that people in one band of a legitimate column are alike in it. */
const LEGITIMATE_BANDS = 20;
const MOST_LEGITIMATE_LEVELS = 200;

export const auditOptions = ({ adverse = false, tolerance }: Audit): AuditOptions => ({
  adverse,
  tolerances: { ...DEFAULT_TOLERANCES, ...tolerance },
});

function legitimateOf(audit: Audit, { data: { table }, population, kind }: Decided | Predicted) {
  if (audit.legitimate === undefined) return undefined;
  const whole = requireColumn(table, audit.legitimate, 'the legitimate factor');
  if (kind) throw new InputError('Conditional parity (--legitimate) applies only to yes-or-no decisions.');
  if (audit.protected?.some((name) => findColumn(table, name) === whole))
    throw new InputError(`"${whole.name}" is protected, so it cannot also be the legitimate factor.`);
  const column = population.take(whole);
  const given = bandsOf(audit, table, whole);
  const own =
    column.kind === 'numeric'
      ? (tidyLevels(column, LEGITIMATE_BANDS)?.labels.map(Number) ??
        quantiles(column.values, evenShares(LEGITIMATE_BANDS), population.people))
      : undefined;
  const { codes, values } = groupBy(column, given ?? own);
  if (values.length > MOST_LEGITIMATE_LEVELS) {
    throw new InputError(
      `"${whole.name}" has more than ${MOST_LEGITIMATE_LEVELS} values, too many to compare people within each. Use a coarser column.`,
    );
  }
  return { name: whole.name, codes, count: values.length };
}

export async function compareGroups(
  audit: Audit,
  request: Request,
  withLargest = false,
): Promise<AuditResult> {
  const outputs = await openOutputs(audit, request);
  const attributes = attributesOf(outputs.data.table, outputs.population, audit);
  const options: FullAuditOptions = {
    ...auditOptions(audit),
    chosen: audit.criterion,
    withLargest,
    legitimate: legitimateOf(audit, outputs),
  };
  const job = request.stage('Comparing groups');
  const result = await (outputs.kind === 'quantity'
    ? auditQuantities(outputs, attributes, options, job)
    : outputs.kind === 'classes'
      ? auditClasses(outputs, attributes, options, job)
      : auditEveryCriterion(outputs, attributes, options, job));
  const skipped = result.skipped.map(
    (columns) => `${columns.join(' × ')} has more than ${MAX_GROUPS} groups and was not compared.`,
  );
  return {
    rows: result.attributes[0].groups.reduce((sum, { n }) => sum + n, 0),
    ...result,
    tolerances: options.tolerances,
    criterion: audit.criterion,
    legitimate: options.legitimate?.name,
    context: { ...outputs.context, notes: [...outputs.context.notes, ...skipped] },
  };
}

export const audit: Handler<'audit'> = ({ audit }, request) =>
  remembered('audit', audit, null, request, () => compareGroups(audit, request));
