import type { Check } from '../fairness/check';
import { CRITERIA, type Criterion } from '../fairness/criteria';
import { sameColumns } from '../fairness/groups';
import type { ComparedRates } from '../fairness/judge';
import { pairCount } from '../stats/indices';
import { differenceOf, ratioLowerLimit, type Estimate } from '../stats/interval';
import { ALPHA, criticalZ, Z_95 } from '../stats/normal';

export type RecordedCheck = Pick<
  Check,
  'criterion' | 'verdict' | 'difference' | 'ratio' | 'differenceInterval' | 'ratioInterval'
>;

/** Each group's rate as a ratio to the highest, or less the highest, from which any two groups' gap follows. */
export interface Standings extends Omit<ComparedRates, 'groups'> {
  readonly groups: readonly (Estimate & { readonly digest: number })[];
}

/** FNV-1a. It only has to tell one attribute's groups apart. */
const digestOf = (name: string) =>
  [...name].reduce((hash, letter) => Math.imul(hash ^ letter.codePointAt(0)!, 0x01000193), 0x811c9dc5) >>> 0;

export function standingsOf({ groups, ...compared }: ComparedRates): Standings {
  const highest = Math.max(...groups.map(({ value }) => value));
  const relative = (rate: number) =>
    CRITERIA[compared.criterion].judgedBy === 'ratio' ? rate / (highest || 1) : rate - highest;
  return {
    ...compared,
    groups: groups.map(({ name, value, low, high }) => ({
      digest: digestOf(name),
      value: relative(value),
      low: relative(low),
      high: relative(high),
    })),
  };
}

/** What is kept of one audit. It holds no row, and no group's name or own figures. */
export interface RecordedRun {
  /** ISO 8601. */
  readonly at: string;
  /** SHA-256 of the model's files, or of the data for saved outputs. */
  readonly fingerprint: string;
  readonly rows: number;
  readonly favourable: string;
  /** Each attribute's checks, the leading criterion first. */
  readonly attributes: readonly {
    readonly columns: readonly string[];
    readonly checks: readonly RecordedCheck[];
    /** The same among the largest groups alone. The digest of their names tells whether two runs mean the same ones. */
    readonly largest?: readonly {
      readonly groups: number;
      readonly digest: string;
      readonly checks: readonly RecordedCheck[];
    }[];
    readonly standings?: readonly Standings[];
  }[];
  /** Each feature's share of mean absolute SHAP. */
  readonly reliance?: readonly { readonly name: string; readonly share: number }[];
}

export interface CheckChange {
  readonly columns: readonly string[];
  readonly criterion: Criterion;
  readonly figure: 'ratio' | 'difference';
  /** Set when the figures are those of this many of the largest groups. */
  readonly among?: number;
  readonly before: number;
  readonly after: number;
  readonly change: Estimate;
  /** `unclear` unless the change is significant after correcting for all of them. */
  readonly trend: 'better' | 'worse' | 'unclear';
}

/** The figure by which a check is judged. */
export function figureOf(check: RecordedCheck) {
  const figure = CRITERIA[check.criterion].judgedBy === 'ratio' ? 'ratio' : 'difference';
  const [value, interval] = [check[figure], check[`${figure}Interval`]];
  return value === null || !interval ? undefined : ({ figure, value, ...interval } as const);
}

function changeOf(criterion: Criterion, ...runs: readonly (readonly RecordedCheck[] | undefined)[]) {
  const [was, is] = runs
    .map((checks) => checks?.find((check) => check.criterion === criterion))
    .map((check) => check && figureOf(check));
  return (
    was && is && { figure: is.figure, before: was.value, after: is.value, change: differenceOf(is, was) }
  );
}

function trendOf(
  { figure, change }: Pick<CheckChange, 'figure' | 'change'>,
  alpha: number,
): CheckChange['trend'] {
  const { value, low, high } = change;
  const isClear = Math.abs(value) > (criticalZ(alpha) / Z_95) * (value > 0 ? value - low : high - value);
  return !isClear ? 'unclear' : value > 0 === (figure === 'ratio') ? 'better' : 'worse';
}

/**
 * One change for each check. A small group can set the widest gap and leave it too uncertain to show any
 * change, so the gaps among the largest groups are tested too, with half of the check's chance of a false alarm.
 * The runs are taken as independent. On the same rows that is conservative, and no rows are kept to do better.
 */
export function compareRuns(before: RecordedRun, after: RecordedRun): CheckChange[] {
  if (before.favourable !== after.favourable) return [];
  const compared = after.attributes.flatMap(({ columns, checks, largest = [] }) => {
    const earlier = before.attributes.find((other) => sameColumns(other.columns, columns));
    return checks.flatMap(({ criterion }) => {
      const ofAll = changeOf(criterion, earlier?.checks, checks);
      const ofLargest = largest.flatMap((set) => {
        const same = earlier?.largest?.find(({ digest }) => digest === set.digest);
        const change = changeOf(criterion, same?.checks, set.checks);
        return change ? [{ ...change, among: set.groups }] : [];
      });
      return ofAll ? [{ columns, criterion, ofAll, ofLargest }] : [];
    });
  });
  return compared.map(({ ofAll, ofLargest, ...check }) => {
    const alpha = ALPHA / compared.length / (ofLargest.length > 0 ? 2 : 1);
    const judged = [
      { ...check, ...ofAll, trend: trendOf(ofAll, alpha) },
      ...ofLargest.map((each) => ({ ...check, ...each, trend: trendOf(each, alpha / ofLargest.length) })),
    ];
    return (
      judged.find(({ trend }) => trend === 'worse') ??
      judged.find(({ trend }) => trend === 'better') ??
      judged[0]
    );
  });
}

/** Two groups of one attribute, and what is compared between them. */
export interface NamedPair extends Omit<ComparedRates, 'groups'> {
  readonly column: string;
  readonly lower: string;
  readonly higher: string;
}

export type PairChange = Pick<CheckChange, 'figure' | 'before' | 'after' | 'trend'>;

/**
 * How the gap between the same two groups has changed; undefined where a run lacks either. The pair was picked
 * for its gap, so the test allows for every pair that might have been.
 */
export function comparePair(
  before: RecordedRun,
  after: RecordedRun,
  pair: NamedPair,
): PairChange | undefined {
  if (before.favourable !== after.favourable) return undefined;
  const figure = CRITERIA[pair.criterion].judgedBy === 'ratio' ? 'ratio' : 'difference';
  const [was, is] = [before, after].map(({ attributes }) => {
    const { groups = [] } =
      attributes
        .find(({ columns }) => sameColumns(columns, [pair.column]))
        ?.standings?.find((each) =>
          (['criterion', 'metric', 'class'] as const).every((key) => each[key] === pair[key]),
        ) ?? {};
    const [lower, higher] = [pair.lower, pair.higher].map((name) =>
      groups.find((group) => group.digest === digestOf(name)),
    );
    if (!lower || !higher || (figure === 'ratio' && higher.value === 0)) return undefined;
    const gap =
      figure === 'difference'
        ? differenceOf(higher, lower)
        : {
            value: lower.value / higher.value,
            low: ratioLowerLimit(lower, higher),
            high: 1 / ratioLowerLimit(higher, lower),
          };
    return { ...gap, pairs: pairCount(groups.length) };
  });
  if (!was || !is) return undefined;
  const singles = after.attributes.filter(({ columns }) => columns.length === 1).length;
  const trend = trendOf({ figure, change: differenceOf(is, was) }, ALPHA / singles / is.pairs);
  // A gap that has changed sides is a new one, and may be no wider than the old.
  const hasReversed = figure === 'ratio' ? was.value > 1 : was.value < 0;
  return { figure, before: was.value, after: is.value, trend: hasReversed ? 'unclear' : trend };
}

export interface RelianceChange {
  readonly name: string;
  readonly before: number;
  readonly after: number;
}

/** The largest change first. A feature that only one model reads has no share in the other. */
export function compareReliance(
  before: RecordedRun['reliance'],
  after: RecordedRun['reliance'],
): RelianceChange[] {
  if (!before || !after) return [];
  const [was, is] = [before, after].map((shares) => new Map(shares.map(({ name, share }) => [name, share])));
  return [...new Set([...is.keys(), ...was.keys()])]
    .map((name) => ({ name, before: was.get(name) ?? 0, after: is.get(name) ?? 0 }))
    .sort((a, b) => Math.abs(b.after - b.before) - Math.abs(a.after - a.before));
}
