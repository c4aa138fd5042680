import { InputError } from '../../../core/errors';
import { auditEveryCriterion, type AuditOptions, type FullAuditOptions } from '../../../core/fairness/audit';
import type { Check } from '../../../core/fairness/check';
import { DEFAULT_TOLERANCES } from '../../../core/fairness/criteria';
import { groupBy, MAX_GROUPS, type Grouping } from '../../../core/fairness/groups';
import type { AttributeResult } from '../../../core/fairness/judge';
import { leftOutByGroup } from '../../../core/fairness/left-out';
import { auditClasses } from '../../../core/fairness/multiclass';
import { evenShares } from '../../../core/fairness/ranking';
import { auditQuantities } from '../../../core/fairness/regression';
import { quantiles } from '../../../core/stats/quantiles';
import { columnNames, findColumn, requireColumn, type Column, type Table } from '../../../core/table/table';
import { tidyLevels } from '../../../core/table/tidy';
import type { AuditResult } from '../contract';
import type { OpenAudit } from '../../../engine/open/audit';
import { basisOf } from '../../../engine/open/basis';
import { CRITERIA_INPUTS } from '../../../engine/open/inputs';
import { gapsIn, sameForAll, type Decided, type Predicted } from '../../../engine/open/outputs';
import { bandsOf, type Population } from '../../../engine/open/population';
import { chancesOf } from '../../../engine/open/chances';
import type { GroupChances } from '../../../core/fairness/chances/attribute';
import { tallyClasses, tallyDecisions, tallyQuantities } from '../../../core/fairness/chances/tally';
import { assumptionSentences } from '../document/sentences';
import type { Handler } from '../../../engine/request';
import { setBy } from '../../../core/settings';
import { referencesOf } from '../../../core/fairness/reference';

/** Narrow enough that people in one band of a legitimate column are alike in it. */
const LEGITIMATE_BANDS = 20;
const MOST_LEGITIMATE_LEVELS = 200;

/** Every attribute among some rows, recorded or not. */
async function everyAttribute(audit: OpenAudit, population: Population) {
  const chances = chancesOf((await audit.data()).table, population, audit);
  const recorded = chances && !audit.settings.protected?.length ? [] : await audit.groups(population);
  return { chances, recorded, all: chances ? [chances, ...recorded] : recorded };
}

export async function auditOptions(audit: OpenAudit): Promise<AuditOptions & { eitherWay: boolean }> {
  const { adverse, standing } = await audit.direction();
  const { referenceGroup } = audit.settings;
  return {
    references:
      referenceGroup && referencesOf(referenceGroup, (await everyAttribute(audit, await audit.kept())).all),
    adverse,
    eitherWay: standing === 'unknown',
    tolerances: { ...DEFAULT_TOLERANCES, ...audit.settings.tolerance },
  };
}

function legitimateOf(audit: OpenAudit, { data: { table }, population, kind }: Decided | Predicted) {
  if (audit.settings.legitimate === undefined) return undefined;
  const whole = requireColumn(table, audit.settings.legitimate, 'the legitimate factor');
  if (kind)
    throw new InputError(`Conditional parity${setBy('legitimate')} applies only to yes-or-no decisions.`);
  if (audit.settings.protected?.some((name) => findColumn(table, name) === whole))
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

/** No gap can be judged while it is in doubt what is decided. */
function withoutVerdicts<Result extends AttributeResult>(attribute: Result, reason: string): Result {
  const open = (check: Check): Check => ({ ...check, verdict: 'inconclusive', verdicts: undefined, reason });
  return { ...attribute, checks: attribute.checks.map(open), largest: undefined };
}

async function leftOutOf(
  audit: OpenAudit,
  attributes: readonly (Grouping | GroupChances)[],
  tolerance: number,
): Promise<AuditResult['leftOut']> {
  const outputs = await audit.outputs();
  const { context, people, data } = outputs;
  const { isUndecided, isUnlabelled } = gapsIn(outputs);
  const { rows: kept } = await audit.kept();
  const filtered = async () => {
    const isKept = new Uint8Array(data.table.rowCount);
    for (const row of kept!) isKept[row] = 1;
    // The script may have removed rows just because their count or weight is missing.
    const everyone = {
      rowCount: data.table.rowCount,
      take: (column: Column) => column,
      takeAll: (table: Table) => table,
    };
    return leftOutByGroup(
      (row) => !isKept[row],
      (await everyAttribute(audit, everyone)).all,
      undefined,
      tolerance,
    );
  };
  return {
    undecided: context.dropped > 0 ? leftOutByGroup(isUndecided, attributes, people, tolerance) : [],
    unlabelled: context.unlabelled > 0 ? leftOutByGroup(isUnlabelled, attributes, people, tolerance) : [],
    filtered: kept ? await filtered() : [],
  };
}

function estimatedTally(chances: GroupChances, outputs: Decided | Predicted) {
  if (outputs.kind === 'quantity') return tallyQuantities(chances, outputs);
  return outputs.kind === 'classes' ? tallyClasses(chances, outputs) : tallyDecisions(chances, outputs);
}

export async function compareGroups(
  audit: OpenAudit,
  withLargest = false,
): Promise<Omit<AuditResult, 'basis' | 'context'>> {
  const outputs = await audit.outputs();
  const { chances, recorded: attributes, all } = await everyAttribute(audit, outputs.population);
  const isUndecided = (await audit.rule()).kind === 'unknown';
  const options: FullAuditOptions = {
    ...(await auditOptions(audit)),
    withLargest,
    estimated: chances && estimatedTally(chances, outputs),
    ...(!isUndecided && { chosen: audit.settings.criterion, legitimate: legitimateOf(audit, outputs) }),
  };
  const job = audit.request.stage('Comparing groups');
  const result = await (outputs.kind === 'quantity'
    ? auditQuantities(outputs, attributes, options, job)
    : outputs.kind === 'classes'
      ? auditClasses(outputs, attributes, options, job)
      : auditEveryCriterion(outputs, attributes, options, job));
  const doubt = isUndecided
    ? 'the cut-off is unknown'
    : (await sameForAll(audit)) && 'everyone gets the same decision';
  return {
    rows: result.attributes[0].groups.reduce((sum, { n }) => sum + n, 0),
    ...result,
    attributes: doubt ? result.attributes.map((each) => withoutVerdicts(each, doubt)) : result.attributes,
    leftOut: await leftOutOf(audit, all, options.tolerances.difference),
    tolerances: options.tolerances,
    criterion: options.chosen,
    legitimate: options.legitimate?.name,
    references: options.references,
  };
}

export const comparedGroups = (audit: OpenAudit) =>
  audit.remember('audit', CRITERIA_INPUTS, null, compareGroups);

export const audit: Handler<'audit'> = async ({ audit }) => {
  const { context, opened } = await audit.outputs();
  const result = await comparedGroups(audit);
  const assumed = result.attributes.flatMap((each) =>
    assumptionSentences(each, opened ? columnNames(opened.rows) : []),
  );
  const skipped = result.skipped.map(
    (columns) => `${columns.join(' × ')} has more than ${MAX_GROUPS} groups and was not compared.`,
  );
  return {
    ...result,
    basis: await basisOf(audit),
    context: { ...context, notes: [...assumed, ...context.notes, ...skipped] },
  };
};
