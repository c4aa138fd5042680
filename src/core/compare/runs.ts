import type { Check } from '../fairness/check';
import { CRITERIA, type Criterion } from '../fairness/criteria';
import { differenceOf, type Estimate } from '../stats/interval';
import { ALPHA, criticalZ, Z_95 } from '../stats/normal';

export type RecordedCheck = Pick<
  Check,
  'criterion' | 'verdict' | 'difference' | 'ratio' | 'differenceInterval' | 'ratioInterval'
>;

/** What is kept of one audit. It holds no row, and no group's name or figures. */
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
  }[];
  /** Each feature's share of mean absolute SHAP. */
  readonly reliance?: readonly { readonly name: string; readonly share: number }[];
}

export interface CheckChange {
  readonly columns: readonly string[];
  readonly criterion: Criterion;
  readonly figure: 'ratio' | 'difference';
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

export const sameColumns = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((column) => b.includes(column));

/** The runs are taken as independent. On the same rows that is conservative, and no rows are kept to do better. */
export function compareRuns(before: RecordedRun, after: RecordedRun): CheckChange[] {
  if (before.favourable !== after.favourable) return [];
  const changes = after.attributes.flatMap(({ columns, checks }) =>
    checks.flatMap((check) => {
      const earlier = before.attributes
        .find((other) => sameColumns(other.columns, columns))
        ?.checks.find(({ criterion }) => criterion === check.criterion);
      const [was, is] = [earlier && figureOf(earlier), figureOf(check)];
      return was && is
        ? [
            {
              columns,
              criterion: check.criterion,
              figure: is.figure,
              before: was.value,
              after: is.value,
              change: differenceOf(is, was),
            },
          ]
        : [];
    }),
  );
  const widening = criticalZ(ALPHA / Math.max(1, changes.length)) / Z_95;
  return changes.map((each) => {
    const { value, low, high } = each.change;
    const isClear = Math.abs(value) > widening * (value > 0 ? value - low : high - value);
    return {
      ...each,
      trend: !isClear ? 'unclear' : value > 0 === (each.figure === 'ratio') ? 'better' : 'worse',
    };
  });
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
