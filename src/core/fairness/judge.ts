import type { Job } from '../job';
import type { Rate } from '../stats/interval';
import { ALPHA } from '../stats/normal';
import { checkCriterion, type Check } from './check';
import type { Comparison } from './comparison';
import { CRITERIA, type Criterion, type GroupMeasure, type Measure, type Tolerances } from './criteria';
import { MAX_GROUPS, withIntersections, type Grouping } from './groups';
import type { Inequality } from './inequality';
import { among, largestGroups } from './largest';
import type { Metric } from './metrics';

/** Rates are of the positive class, whether or not it is the favourable one. */
export type GroupResult = Record<Metric, Rate> &
  Partial<Record<GroupMeasure, Rate>> & {
    readonly values: readonly string[];
    readonly n: number;
    readonly confusion?: {
      readonly tn: number;
      readonly fp: number;
      readonly fn: number;
      readonly tp: number;
    };
    /** With more than two classes: each against the rest. */
    readonly classes?: readonly (Record<Metric, Rate> & { readonly name: string })[];
  };

export interface AttributeResult {
  readonly columns: readonly string[];
  readonly groups: readonly GroupResult[];
  readonly checks: readonly Check[];
  readonly inequality?: Inequality;
  /** On request: the shown checks again, among the largest groups alone. */
  readonly largest?: readonly { readonly groups: readonly number[]; readonly checks: readonly Check[] }[];
}

/** The level at which each pair is tested, for the criteria shown by default and for the further ones. */
export interface Levels {
  readonly shown: number;
  readonly further: number;
}

export interface FairnessAudit {
  /** Single attributes first, then intersections. */
  readonly attributes: readonly AttributeResult[];
  /** Intersections with too many groups to compare. */
  readonly skipped: readonly (readonly string[])[];
  /** How many pairs of rates were compared; failures are corrected for all of them. */
  readonly comparisons: number;
  readonly levels: Levels;
}

/** One grouping's figures, before any verdict. */
export interface Tally extends Omit<AttributeResult, 'checks'> {
  /** One comparison, or one for each class. */
  compare(this: void, metric: Measure, ofFavourable: boolean): Comparison[];
}

export interface Judging {
  readonly criteria: readonly Criterion[];
  readonly chosen?: Criterion;
  readonly tolerances: Tolerances;
  /** Those of a whole audit, when this is a closer look at part of it. */
  readonly levels?: Levels;
  /** Whether to fill each attribute's `largest`. */
  readonly withLargest?: boolean;
}

/** The further criteria share this much of the chance of a false alarm, however many they are. */
const FURTHER_SHARE = 0.1;
/** An intersection with more groups than this is too thin for the further criteria to settle anything. */
const MOST_GROUPS_FOR_FURTHER = 100;

const roleOf = (criterion: Criterion, chosen?: Criterion): Check['role'] =>
  criterion === chosen ? 'chosen' : CRITERIA[criterion].isStandard ? 'standard' : 'further';

/** A rate and its complement make one comparison, whichever criteria ask for them. */
const questionOf = (metric: Measure) => (metric === 'fnr' ? 'tpr' : metric);

/** A tally's comparisons, counted, and waiting for the levels that all tallies together decide. */
export function prepareChecks(
  { compare, ...figures }: Tally,
  { criteria, chosen, tolerances, withLargest }: Judging,
) {
  const isThin = figures.columns.length > 1 && figures.groups.length > MOST_GROUPS_FOR_FURTHER;
  const asked = criteria
    .map((criterion) => ({ criterion, role: roleOf(criterion, chosen) }))
    .filter(({ role }) => role !== 'further' || !isThin)
    .map((each) => {
      const { metrics, ofFavourable = false } = CRITERIA[each.criterion];
      const tests = metrics.flatMap((metric) =>
        compare(metric, ofFavourable).map((comparison) => ({ metric, comparison })),
      );
      return { ...each, tests };
    });
  const counts = { shown: 0, further: 0 };
  const families = new Map<Measure, keyof Levels>();
  for (const family of ['shown', 'further'] as const) {
    for (const { tests } of asked.filter(({ role }) => (role === 'further') === (family === 'further'))) {
      const fresh = tests.filter(({ metric }) => !families.has(questionOf(metric)));
      for (const { metric, comparison } of fresh) {
        families.set(questionOf(metric), family);
        counts[family] += comparison.pairCount;
      }
    }
  }
  const check = (each: (typeof asked)[number], levels: Levels, groups?: readonly number[]) => {
    const tests = each.tests.map(({ metric, comparison }) => ({
      metric,
      comparison: groups ? among(comparison, groups) : comparison,
      alpha: levels[families.get(questionOf(metric))!],
    }));
    return checkCriterion(each, tests, figures.groups.length, tolerances);
  };
  const judge = (levels: Levels): AttributeResult => ({
    ...figures,
    checks: asked.map((each) => check(each, levels)),
    ...(withLargest && {
      largest: largestGroups(figures.groups.map(({ n }) => n)).map((groups) => ({
        groups,
        checks: asked.filter(({ role }) => role !== 'further').map((each) => check(each, levels, groups)),
      })),
    }),
  });
  return { counts, judge };
}

/** Tallies each attribute and intersection, then judges them with one allowance for false alarms (Bonferroni). */
export async function judgeGroupings(
  attributes: readonly Grouping[],
  tally: (grouping: Grouping) => Tally,
  judging: Judging,
  job: Job,
): Promise<FairnessAudit> {
  const prepared = [];
  const skipped = [];
  for (const grouping of withIntersections(attributes)) {
    await job.checkpoint();
    if (grouping.values.length > MAX_GROUPS) skipped.push(grouping.columns);
    else prepared.push(prepareChecks(tally(grouping), judging));
  }
  const shown = prepared.reduce((all, { counts }) => all + counts.shown, 0);
  const further = prepared.reduce((all, { counts }) => all + counts.further, 0);
  const spared = further > 0 ? ALPHA * FURTHER_SHARE : 0;
  const levels = judging.levels ?? {
    shown: (ALPHA - spared) / Math.max(1, shown),
    further: spared / Math.max(1, further),
  };
  const results = [];
  for (const { judge } of prepared) {
    await job.checkpoint();
    results.push(judge(levels));
  }
  results.sort((a, b) => a.columns.length - b.columns.length);
  return { attributes: results, skipped, comparisons: shown + further, levels };
}
