import type { Interval } from '../stats/interval';
import { ALPHA } from '../stats/normal';
import { sumOf } from '../stats/sums';
import type { Comparison, Side } from './comparison';
import { CRITERIA, type Criterion, type Measure, type Tolerances } from './criteria';
import { isBeyond, isSizeable, measureGap, type Gap, type Pair, type Tolerance, type Verdict } from './gap';
import { type Surprise, surprises } from './interaction';

export interface ComparedGroup {
  readonly group: number;
  readonly rate: number;
  /** The people on whom the rate rests. */
  readonly size: number;
}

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
    readonly lower: ComparedGroup;
    readonly higher: ComparedGroup;
  };
  /** Of a failure: every group that fails against the better-off one of the pair. */
  readonly affected?: {
    readonly groups: readonly number[];
    /** How many of their people would fare otherwise at that group's rate. Absent for a mean. */
    readonly people?: number;
  };
  /** An intersection's failure that adds nothing to the failures of its parts. */
  readonly explained?: boolean;
  /** What an intersection's failure adds to those. */
  readonly surprise?: Surprise;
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
  /** The levels of all its pairs together. */
  readonly allowance: number;
}

type Groups = readonly { readonly values: readonly string[]; readonly n: number }[];
type Measured = Test & Gap & { readonly tolerance: Tolerance; readonly surprise?: Surprise };

const SEVERITY: Record<Verdict, number> = { pass: 0, inconclusive: 1, fail: 2 };
const WITHOUT_RATIO: readonly Measure[] = ['meanError', 'shareAboveCut'];
const ERRORS: readonly Measure[] = ['fpr', 'fnr', 'missShare', 'absoluteError'];
/** Shares of people who get some decision. */
const COUNTABLE: readonly Measure[] = [
  'selectionRate',
  'conditionalSelectionRate',
  'tpr',
  'fpr',
  'fnr',
  'accuracy',
];
const width = ({ lower, higher }: Pair) => higher.reading.value - lower.reading.value;

function toleranceOf(criterion: Criterion, comparison: Comparison, tolerances: Tolerances): Tolerance {
  const { judgedBy } = CRITERIA[criterion];
  const limit = tolerances.criteria?.[criterion] ?? tolerances[judgedBy];
  return judgedBy === 'ratio' ? { ratio: limit } : { difference: limit * (comparison.deviation ?? 1) };
}

/** Sentences speak of the group that has more of an error, and less of anything else. */
export const affectedSide = (metric: Measure): keyof Pair => (ERRORS.includes(metric) ? 'higher' : 'lower');

const compared = ({ group, reading }: Side, groups: Groups): ComparedGroup => ({
  group,
  rate: reading.value,
  size: Math.min(reading.people ?? reading.size, groups[group].n),
});

/** Of an intersection that surprises, only what its parts do not answer for. */
function affectedBy(gap: Measured, groups: Groups): Check['affected'] {
  const side = affectedSide(gap.metric);
  const other = side === 'lower' ? 'higher' : 'lower';
  const { surprise } = gap;
  const pairs = surprise ? [gap] : gap.failingWith(other, gap[other].group);
  const counts = pairs.map(
    (pair) =>
      (surprise ? Math.abs(surprise.rate - surprise.expected) : width(pair)) *
      compared(pair[side], groups).size,
  );
  return {
    groups: pairs.map((pair) => pair[side].group),
    people: COUNTABLE.includes(gap.metric) ? sumOf(counts) : undefined,
  };
}

/** The gap, retold by a failing pair with a group that the intersection's parts do not account for. */
function withSurprise(gap: Measured, groups: Groups): Measured[] {
  const { comparison, tolerance, allowance, verdict } = gap;
  if (verdict !== 'fail' || !comparison.readings) return [];
  const values = groups.map((group) => group.values);
  const isMaterial = (lower: number, higher: number) => isBeyond(tolerance, lower, higher);
  const sideOf = ({ rate, expected }: Surprise) => (rate < expected ? 'lower' : 'higher');
  const isAffected = (surprise: Surprise) => Number(sideOf(surprise) === affectedSide(gap.metric));
  const extremity = ({ rate }: Surprise) => (affectedSide(gap.metric) === 'lower' ? -rate : rate);
  // A departure shows in several groups at once, and is told by the one that fares worst.
  const found = surprises(comparison.readings, values, isMaterial, allowance).sort(
    (a, b) => isAffected(b) - isAffected(a) || extremity(b) - extremity(a),
  );
  return found.flatMap((surprise) =>
    gap
      .failingWith(sideOf(surprise), surprise.group)
      .slice(0, 1)
      .map(({ lower, higher }) => ({ ...gap, lower, higher, surprise })),
  );
}

/** With `mustAdd`, a failure is asked what it adds to those of the intersection's parts. */
export function checkCriterion(
  { criterion, role }: Pick<Check, 'criterion' | 'role'>,
  tests: readonly Test[],
  groups: Groups,
  tolerances: Tolerances,
  mustAdd: boolean,
): Check {
  const reason =
    groups.length < 2
      ? 'there is only one group'
      : tests.toSorted((a, b) => a.comparison.pairCount - b.comparison.pairCount)[0].comparison.reason;
  const jointAlpha = ALPHA / sumOf(tests.map(({ comparison }) => comparison.pairCount));
  const gaps = tests
    .filter(({ comparison }) => comparison.pairCount > 0)
    .map((test): Measured => {
      const tolerance = toleranceOf(criterion, test.comparison, tolerances);
      return { ...test, tolerance, ...measureGap(test.comparison, tolerance, test.alpha, jointAlpha) };
    });
  if (gaps.length === 0)
    return { criterion, role, verdict: 'inconclusive', difference: null, ratio: null, reason };

  const ranked = gaps.toSorted(
    (a, b) =>
      SEVERITY[b.verdict] - SEVERITY[a.verdict] ||
      Number(isSizeable(b)) - Number(isSizeable(a)) ||
      width(b) - width(a),
  );
  const [worst = ranked[0]] = mustAdd ? ranked.flatMap((gap) => withSurprise(gap, groups)) : [];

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
      lower: compared(worst.lower, groups),
      higher: compared(worst.higher, groups),
    },
    ...(worst.verdict === 'fail' && {
      affected: affectedBy(worst, groups),
      ...(mustAdd && (worst.surprise ? { surprise: worst.surprise } : { explained: true })),
    }),
    reason,
  };
}

interface Checked<Each> {
  readonly checks: readonly Each[];
}

/** What is reported by default: the chosen criterion first, then the standard ones. */
export const shownChecks = <Each extends Pick<Check, 'role'>>({ checks }: Checked<Each>): Each[] =>
  (['chosen', 'standard'] as const).flatMap((shown) => checks.filter(({ role }) => role === shown));

/** What the model is held to: the chosen criterion, or the standard ones while none is chosen. */
export function heldChecks<Each extends Pick<Check, 'role'>>(attribute: Checked<Each>): Each[] {
  const shown = shownChecks(attribute);
  return shown.filter(({ role }) => role === shown[0].role);
}

/** Whether it fails, or would if the other outcome were the favourable one. */
export const failsEitherWay = ({ verdict, verdicts }: Check): boolean =>
  [verdict, ...Object.values(verdicts ?? {})].includes('fail');

/** The same, and not merely as its parts do. */
export const isAlarm = (check: Check): boolean => !check.explained && failsEitherWay(check);
