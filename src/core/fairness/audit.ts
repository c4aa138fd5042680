import { UNWATCHED, type Job } from '../job';
import type { Rate } from '../stats/interval';
import { ALPHA } from '../stats/normal';
import {
  confusionByGroup,
  FN,
  FP,
  TN,
  TP,
  withClassesSwapped,
  type Confusion,
  type Decisions,
} from './confusion';
import {
  checkCriterion,
  comparisonCount,
  CRITERIA,
  type Check,
  type Criterion,
  type Tolerances,
} from './criteria';
import { MAX_GROUPS, withIntersections, type Grouping } from './groups';
import { METRIC_NAMES, needsLabel, rateOf, type Metric } from './metrics';

/** Rates are of the positive class, whether or not it is the favourable one. */
export type GroupResult = Record<Metric, Rate> & {
  readonly values: readonly string[];
  readonly n: number;
  readonly confusion?: { readonly tn: number; readonly fp: number; readonly fn: number; readonly tp: number };
};

export interface AttributeResult {
  readonly columns: readonly string[];
  readonly groups: readonly GroupResult[];
  readonly checks: readonly Check[];
}

export interface FairnessAudit {
  /** Single attributes first, then intersections. */
  readonly attributes: readonly AttributeResult[];
  /** Intersections with too many groups to compare. */
  readonly skipped: readonly (readonly string[])[];
  /** How many pairs of rates were compared; failures are corrected for all of them. */
  readonly comparisons: number;
}

export interface AuditOptions {
  /** Being predicted positive harms the person. */
  readonly adverse: boolean;
  readonly tolerances: Tolerances;
}

function describeGroup(values: readonly string[], confusion: Confusion, hasLabel: boolean): GroupResult {
  const { cells } = confusion;
  const rates = METRIC_NAMES.map((metric) => [metric, rateOf(metric, confusion, hasLabel)]);
  return {
    values,
    n: confusion.people,
    ...(Object.fromEntries(rates) as Record<Metric, Rate>),
    confusion: hasLabel ? { tn: cells[TN], fp: cells[FP], fn: cells[FN], tp: cells[TP] } : undefined,
  };
}

export async function auditFairness(
  decisions: Decisions,
  attributes: readonly Grouping[],
  { adverse, tolerances }: AuditOptions,
  job: Job = UNWATCHED,
): Promise<FairnessAudit> {
  const hasLabel = decisions.truth !== undefined;
  const criteria = (Object.keys(CRITERIA) as Criterion[]).filter(
    (criterion) => hasLabel || !CRITERIA[criterion].metrics.some(needsLabel),
  );
  const tallies = [];
  const skipped = [];
  for (const grouping of withIntersections(attributes)) {
    await job.checkpoint();
    if (grouping.values.length > MAX_GROUPS) {
      skipped.push(grouping.columns);
      continue;
    }
    const present = confusionByGroup(decisions, grouping)
      .map((confusion, group) => ({ confusion, values: grouping.values[group] }))
      .filter(({ confusion }) => confusion.people > 0);
    tallies.push({
      columns: grouping.columns,
      groups: present.map(({ values, confusion }) => describeGroup(values, confusion, hasLabel)),
      favourable: present.map(({ confusion }) => (adverse ? withClassesSwapped(confusion) : confusion)),
    });
  }
  const comparisons = tallies.reduce((sum, { favourable }) => sum + comparisonCount(criteria, favourable), 0);
  const results = [];
  for (const { columns, groups, favourable } of tallies.sort((a, b) => a.columns.length - b.columns.length)) {
    await job.checkpoint();
    const checks = criteria.map((criterion) =>
      checkCriterion(criterion, favourable, tolerances, ALPHA / comparisons),
    );
    results.push({ columns, groups, checks });
  }
  return { attributes: results, skipped, comparisons };
}
