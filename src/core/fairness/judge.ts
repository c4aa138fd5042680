import type { Job } from '../job';
import { groupedBy } from '../maps';
import type { Estimate, Rate } from '../stats/interval';
import { sumOf } from '../stats/sums';
import {
  type Allowances,
  type Levels,
  type Questions,
  auditLevels,
  tierShares,
  allowancesOf,
} from './allowances';
import { checkCriterion, heldChecks, shownChecks, type Check } from './check';
import { estimateOf, keepPairs, type Comparison } from './comparison';
import { THIN_GROUP } from './contrasts';
import { CRITERIA, type Criterion, type GroupMeasure, type Measure, type Tolerances } from './criteria';
import { isPartOf, MAX_GROUPS, sameColumns, withIntersections, type Grouping } from './groups';
import type { Inequality } from './inequality';
import { largestGroups } from './largest';
import type { Metric } from './metrics';
import { type References, against, referenceGroups } from './reference';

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
  /** The columns of chances from which its figures are estimated. Each group's `n` is then the expected number. */
  readonly estimatedFrom?: readonly string[];
  readonly groups: readonly GroupResult[];
  readonly checks: readonly Check[];
  readonly inequality?: Inequality;
  /** On request: the shown checks again, among the largest groups alone. */
  readonly largest?: readonly { readonly groups: readonly number[]; readonly checks: readonly Check[] }[];
  /** On the same request: what a single attribute's held checks compare, for each group that is not thin. */
  readonly rates?: readonly ComparedRates[];
}

export interface ComparedRates {
  readonly criterion: Criterion;
  readonly metric: Measure;
  readonly class?: string;
  readonly groups: readonly (Estimate & { readonly name: string })[];
}

/** How strictly one grouping was tested. A closer look at it is tested alike. */
export interface Strictness {
  readonly columns: readonly string[];
  readonly allowances: Allowances;
}

export interface FairnessAudit {
  /** Single attributes first, then intersections. */
  readonly attributes: readonly (AttributeResult & Strictness)[];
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
  readonly references?: References;
  /** Lower ones, where this is one of several audits. */
  readonly levels?: Levels;
  /** Those of a whole audit, when this is a closer look at part of it. */
  readonly like?: readonly Strictness[];
  /** Whether to fill each attribute's `largest` and `rates`, which a later run is compared with. */
  readonly withLargest?: boolean;
  /** An attribute that is known only by chances. They are not calibrated within other groups, so it crosses none. */
  readonly estimated?: (adverse: boolean) => Tally;
}

/** An intersection with more groups than this is too thin for the further criteria to settle anything. */
const MOST_GROUPS_FOR_FURTHER = 100;

const roleOf = (criterion: Criterion, chosen?: Criterion): Check['role'] =>
  criterion === chosen ? 'chosen' : CRITERIA[criterion].isStandard ? 'standard' : 'further';

/** A rate and its complement make one comparison, whichever criteria ask for them. */
const questionOf = (metric: Measure) => (metric === 'fnr' ? 'tpr' : metric);

/** A tally's comparisons, counted, and waiting for the allowances that all tallies together decide. */
export function prepareChecks(
  { compare, ...figures }: Tally,
  { criteria, chosen, tolerances, references, withLargest }: Judging,
) {
  const values = figures.groups.map((group) => group.values);
  const anchors = referenceGroups(figures.columns, values, references);

  const isThin = figures.columns.length > 1 && values.length > MOST_GROUPS_FOR_FURTHER;
  const asked = criteria
    .map((criterion) => ({ criterion, role: roleOf(criterion, chosen) }))
    .filter(({ role }) => role !== 'further' || !isThin)
    .map((each) => {
      const { metrics, ofFavourable = false } = CRITERIA[each.criterion];
      const tests = metrics.flatMap((metric) =>
        compare(metric, ofFavourable).map((all) => ({
          metric,
          comparison: anchors ? against(all, anchors) : all,
        })),
      );
      return { ...each, tests };
    });

  const [leading, ...standard] = shownChecks({ checks: asked });
  const pairCounts = new Map<Measure, number>();
  const newQuestions = (some: typeof asked) =>
    some.flatMap(({ tests }) =>
      [...groupedBy(tests, ({ metric }) => questionOf(metric))].flatMap(([question, own]) => {
        if (pairCounts.has(question)) return [];
        pairCounts.set(question, sumOf(own.map(({ comparison }) => comparison.pairCount)));
        return question;
      }),
    );
  const questions: Questions = {
    leading: newQuestions([leading]),
    standard: newQuestions(standard),
    further: newQuestions(asked),
  };

  const comparedRates = (): ComparedRates[] =>
    heldChecks({ checks: asked }).flatMap(({ criterion, tests }) =>
      tests.map(({ metric, comparison: { class: name, readings = [] } }) => ({
        criterion,
        metric,
        class: name,
        groups: readings.flatMap((reading, group) =>
          reading && reading.size >= THIN_GROUP ? { name: values[group][0], ...estimateOf(reading) } : [],
        ),
      })),
    );

  /** `hasFailingPart` asks of an intersection's failures what they add. */
  function judge(allowances: Allowances, hasFailingPart = false): AttributeResult & Strictness {
    const check = (each: (typeof asked)[number], among?: ReadonlySet<number>) => {
      const tests = each.tests.map(({ metric, comparison }) => {
        const allowance = allowances[questionOf(metric)] ?? 0;
        return {
          metric,
          comparison: among ? keepPairs(comparison, (a, b) => among.has(a) && among.has(b)) : comparison,
          allowance,
          alpha: allowance / pairCounts.get(questionOf(metric))!,
        };
      });
      const mustAdd = hasFailingPart && !among && each.role !== 'further';
      return checkCriterion(each, tests, figures.groups, tolerances, mustAdd);
    };
    return {
      ...figures,
      allowances,
      checks: asked.map((each) => check(each)),
      ...(withLargest && {
        largest: largestGroups(figures.groups.map(({ n }) => n)).map((groups) => ({
          groups,
          checks: asked.filter(({ role }) => role !== 'further').map((each) => check(each, new Set(groups))),
        })),
        rates: figures.columns.length === 1 ? comparedRates() : undefined,
      }),
    };
  }
  return { columns: figures.columns, questions, pairCount: sumOf([...pairCounts.values()]), judge };
}

/** Tallies each attribute and intersection, then judges them in tiers, with one allowance for false alarms. */
export async function judgeGroupings(
  attributes: readonly Grouping[],
  tally: (grouping: Grouping) => Tally,
  judging: Judging & { readonly adverse: boolean },
  job: Job,
): Promise<FairnessAudit> {
  const prepared = judging.estimated ? [prepareChecks(judging.estimated(judging.adverse), judging)] : [];
  const skipped = [];
  for (const grouping of withIntersections(attributes)) {
    await job.checkpoint();
    if (grouping.values.length > MAX_GROUPS) skipped.push(grouping.columns);
    else prepared.push(prepareChecks(tally(grouping), judging));
  }
  prepared.sort((a, b) => a.columns.length - b.columns.length);
  const levels =
    judging.levels ?? auditLevels(prepared.some(({ questions }) => questions.further.length > 0));
  const shares = tierShares(prepared.map(({ columns }) => columns.length));
  const results: (AttributeResult & Strictness)[] = [];
  for (const [at, { columns, questions, judge }] of prepared.entries()) {
    await job.checkpoint();
    const earlier = judging.like?.find((other) => sameColumns(other.columns, columns));
    const hasFailingPart = results.some(
      (part) => isPartOf(part.columns, columns) && heldChecks(part).some(({ verdict }) => verdict === 'fail'),
    );
    results.push(judge(earlier?.allowances ?? allowancesOf(questions, levels, shares[at]), hasFailingPart));
  }
  return {
    attributes: results,
    skipped,
    comparisons: sumOf(prepared.map(({ pairCount }) => pairCount)),
    levels,
  };
}
