import type { Interval } from '../stats/interval';
import { ALPHA } from '../stats/normal';
import { sumOf } from '../stats/sums';
import type { Comparison } from './comparison';
import { CRITERIA, type Criterion, type Measure, type Tolerances } from './criteria';
import { measureGap, type Gap, type Tolerance, type Verdict } from './gap';

export interface Check {
  readonly criterion: Criterion;
  /** `further` criteria are shown on request: they cannot all hold, and nobody has asked that they should. */
  readonly role: 'chosen' | 'standard' | 'further';
  readonly verdict: Verdict;
  /** Between the highest and the lowest group; null where undefined. */
  readonly difference: number | null;
  readonly ratio: number | null;
  readonly differenceInterval?: Interval;
  readonly ratioInterval?: Interval;
  /** The limit that was applied, in the metric's own unit. */
  readonly tolerance?: Tolerance;
  /** The comparison that best shows the verdict. A standard criterion's rates are of the favourable outcome. */
  readonly pair?: {
    readonly metric: Measure;
    readonly class?: string;
    readonly lower: { readonly group: number; readonly rate: number };
    readonly higher: { readonly group: number; readonly rate: number };
  };
  /** Where it is unknown which outcome is favourable: the verdict if it is the positive one, and if it is not. */
  readonly verdicts?: { readonly favourable: Verdict; readonly adverse: Verdict };
  /** Why some or all groups could not be compared. */
  readonly reason?: string;
}

/** One of a criterion's comparisons, with the level at which each of its pairs is tested. */
export interface Test {
  readonly metric: Measure;
  readonly comparison: Comparison;
  readonly alpha: number;
}

const SEVERITY: Record<Verdict, number> = { pass: 0, inconclusive: 1, fail: 2 };
const WITHOUT_RATIO: readonly Measure[] = ['meanError', 'shareAboveCut'];
const width = ({ lower, higher }: Gap) => higher.reading.value - lower.reading.value;

function toleranceOf(criterion: Criterion, comparison: Comparison, tolerances: Tolerances): Tolerance {
  const { judgedBy } = CRITERIA[criterion];
  const limit = tolerances.criteria?.[criterion] ?? tolerances[judgedBy];
  return judgedBy === 'ratio' ? { ratio: limit } : { difference: limit * (comparison.deviation ?? 1) };
}

export function checkCriterion(
  { criterion, role }: Pick<Check, 'criterion' | 'role'>,
  tests: readonly Test[],
  groupCount: number,
  tolerances: Tolerances,
): Check {
  const reason =
    groupCount < 2
      ? 'there is only one group'
      : tests.toSorted((a, b) => a.comparison.pairCount - b.comparison.pairCount)[0].comparison.reason;
  const jointAlpha = ALPHA / sumOf(tests.map(({ comparison }) => comparison.pairCount));
  const gaps = tests
    .filter(({ comparison }) => comparison.pairCount > 0)
    .map(({ metric, comparison, alpha }) => {
      const tolerance = toleranceOf(criterion, comparison, tolerances);
      return { metric, comparison, tolerance, ...measureGap(comparison, tolerance, alpha, jointAlpha) };
    });
  if (gaps.length === 0)
    return { criterion, role, verdict: 'inconclusive', difference: null, ratio: null, reason };

  const [worst] = gaps.toSorted((a, b) => SEVERITY[b.verdict] - SEVERITY[a.verdict] || width(b) - width(a));
  const widest = (end: 'value' | 'low' | 'high') => Math.max(...gaps.map((gap) => gap.difference[end]));
  const ratios = WITHOUT_RATIO.includes(worst.metric) ? [] : gaps.flatMap((gap) => gap.ratio ?? []);
  const least = (end: 'value' | 'low' | 'high') => Math.min(...ratios.map((ratio) => ratio[end]));
  return {
    criterion,
    role,
    // A group that could not be compared may be the one that is treated worst.
    verdict: worst.verdict === 'pass' && reason ? 'inconclusive' : worst.verdict,
    difference: widest('value'),
    ratio: ratios.length > 0 ? least('value') : null,
    differenceInterval: { low: widest('low'), high: widest('high') },
    ratioInterval: ratios.length > 0 ? { low: least('low'), high: least('high') } : undefined,
    tolerance: worst.tolerance,
    pair: {
      metric: worst.metric,
      class: worst.comparison.class,
      lower: { group: worst.lower.group, rate: worst.lower.reading.value },
      higher: { group: worst.higher.group, rate: worst.higher.reading.value },
    },
    reason,
  };
}

interface Checked {
  readonly checks: readonly Check[];
}

/** What is reported by default: the chosen criterion first, then the standard ones. */
export const shownChecks = ({ checks }: Checked): Check[] =>
  (['chosen', 'standard'] as const).flatMap((shown) => checks.filter(({ role }) => role === shown));

/** What the model is held to: the chosen criterion, or the standard ones while none is chosen. */
export function heldChecks(attribute: Checked): Check[] {
  const shown = shownChecks(attribute);
  return shown.filter(({ role }) => role === shown[0].role);
}

/** The one check that speaks for an attribute. */
export function leadingCheck(attribute: Checked): Check {
  const held = heldChecks(attribute);
  return held.find(({ verdict }) => verdict === 'fail') ?? held[0];
}
