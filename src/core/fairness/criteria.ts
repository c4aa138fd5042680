import type { Interval } from '../stats/interval';
import type { Confusion } from './confusion';
import { measureGap, pairCount, type Gap, type GroupShare, type Verdict } from './gap';
import { shareOf, type Metric } from './metrics';

export interface Tolerances {
  /** For demographic parity. */
  readonly ratio: number;
  /** For criteria on errors. */
  readonly difference: number;
}

export const DEFAULT_TOLERANCES: Tolerances = { ratio: 0.8, difference: 0.1 };

/** Each criterion asks that some rates, of the favourable outcome, be alike in all groups. */
export const CRITERIA = {
  'demographic-parity': { metrics: ['selectionRate'], judgedBy: 'ratio' },
  'equal-opportunity': { metrics: ['tpr'], judgedBy: 'difference' },
  'equalized-odds': { metrics: ['tpr', 'fpr'], judgedBy: 'difference' },
} satisfies Record<string, { metrics: Metric[]; judgedBy: keyof Tolerances }>;

export type Criterion = keyof typeof CRITERIA;

export interface Check {
  readonly criterion: Criterion;
  readonly verdict: Verdict;
  /** Between the highest and the lowest group; null where undefined. */
  readonly difference: number | null;
  readonly ratio: number | null;
  readonly differenceInterval?: Interval;
  readonly ratioInterval?: Interval;
  /** The comparison that best shows the verdict. Rates are of the favourable outcome. */
  readonly pair?: {
    readonly metric: Metric;
    readonly lower: { readonly group: number; readonly rate: number };
    readonly higher: { readonly group: number; readonly rate: number };
  };
  /** Why some or all groups could not be compared. */
  readonly reason?: string;
}

export const definedShares = (metric: Metric, groups: readonly Confusion[]): GroupShare[] =>
  groups.flatMap((confusion, group) => {
    const share = shareOf(metric, confusion);
    return share ? [{ ...share, group }] : [];
  });

/** How many pairs of rates checking these criteria compares. */
export function comparisonCount(criteria: readonly Criterion[], groups: readonly Confusion[]): number {
  const metrics = new Set(criteria.flatMap((criterion) => CRITERIA[criterion].metrics));
  return [...metrics].reduce((sum, metric) => sum + pairCount(definedShares(metric, groups).length), 0);
}

const SEVERITY: Record<Verdict, number> = { pass: 0, inconclusive: 1, fail: 2 };
const width = ({ lower, higher }: Gap) => higher.value - lower.value;

export function checkCriterion(
  criterion: Criterion,
  groups: readonly Confusion[],
  tolerances: Tolerances,
  alpha: number,
): Check {
  const { metrics, judgedBy } = CRITERIA[criterion];
  const tolerance =
    judgedBy === 'ratio' ? { ratio: tolerances.ratio } : { difference: tolerances.difference };
  const shares = metrics.map((metric) => definedShares(metric, groups));
  const lacking = groups.length - Math.min(...shares.map((defined) => defined.length));
  const reason =
    groups.length < 2
      ? 'there is only one group'
      : lacking > 0
        ? `the rate is undefined for ${lacking} of ${groups.length} groups`
        : undefined;
  const gaps = metrics.flatMap((metric, at) =>
    shares[at].length < 2 ? [] : [{ metric, ...measureGap(shares[at], tolerance, alpha) }],
  );
  if (gaps.length === 0) return { criterion, verdict: 'inconclusive', difference: null, ratio: null, reason };

  const [worst] = gaps.toSorted((a, b) => SEVERITY[b.verdict] - SEVERITY[a.verdict] || width(b) - width(a));
  const widest = (end: 'value' | 'low' | 'high') => Math.max(...gaps.map((gap) => gap.difference[end]));
  const ratios = gaps.flatMap((gap) => gap.ratio ?? []);
  const least = (end: 'value' | 'low' | 'high') => Math.min(...ratios.map((ratio) => ratio[end]));
  return {
    criterion,
    // A group that could not be compared may be the one that is treated worst.
    verdict: worst.verdict === 'pass' && reason ? 'inconclusive' : worst.verdict,
    difference: widest('value'),
    ratio: ratios.length > 0 ? least('value') : null,
    differenceInterval: { low: widest('low'), high: widest('high') },
    ratioInterval: ratios.length > 0 ? { low: least('low'), high: least('high') } : undefined,
    pair: {
      metric: worst.metric,
      lower: { group: worst.lower.group, rate: worst.lower.value },
      higher: { group: worst.higher.group, rate: worst.higher.value },
    },
    reason,
  };
}
