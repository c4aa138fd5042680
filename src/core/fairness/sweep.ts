import { sumOf } from '../stats/sums';
import type { Allowances } from './allowances';
import { eitherWay, tallyConfusions, type FullAuditOptions } from './audit';
import {
  CELL_COUNT,
  confusionByStratum,
  FN,
  FP,
  TN,
  TP,
  UNLABELLED_NEGATIVE,
  UNLABELLED_POSITIVE,
  type Confusion,
  type Decisions,
} from './confusion';
import { applicableCriteria } from './criteria';
import type { Grouping } from './groups';
import { prepareChecks, type AttributeResult } from './judge';
import { binsOf, evenShares, valuesAt, type Ranking } from './ranking';

/** Every group's confusion matrix at each of some thresholds, so that trying another costs nothing per row. */
export interface Sweep {
  readonly columns: readonly string[];
  readonly hasLabel: boolean;
  /** Ascending. */
  readonly thresholds: readonly number[];
  readonly groups: readonly {
    readonly values: readonly string[];
    readonly n: number;
    /** `[threshold][cell]`, as in a `Confusion`. */
    readonly cells: readonly (readonly number[])[];
    readonly squares: readonly (readonly number[])[];
  }[];
}

/** More would not be judged within one frame, nor could anyone read them. */
export const MOST_SWEPT_GROUPS = 50;
const STOPS = 100;

/** Round numbers that cover the scores in about `count` to 2.5 × `count` even steps. */
export function roundSteps({ sorted }: Ranking, count: number): number[] {
  const [least, most] = [sorted[0], sorted[sorted.length - 1]];
  const rough = (most - least || 1) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [10, 5, 2, 1].find((digit) => digit * power <= rough * 1.25)!;
  const first = Math.floor(least / step);
  return Array.from({ length: Math.floor(most / step) - first + 2 }, (_, at) =>
    Number(((first + at) * step).toPrecision(12)),
  );
}

/** The scores themselves where there are few; otherwise even steps, and more where the scores crowd. */
export function thresholdStops(ranking: Ranking, decisions: Decisions, current?: number): number[] {
  const stops = new Set<number>();
  for (let at = 0; at < ranking.sorted.length && stops.size <= STOPS; at++) stops.add(ranking.sorted[at]);
  const crowded = () =>
    valuesAt(ranking, evenShares(STOPS), decisions).map((at) => Number(at.toPrecision(2)));
  const chosen = stops.size <= STOPS ? [...stops] : [...roundSteps(ranking, STOPS), ...crowded()];
  return [...new Set(current === undefined ? chosen : [...chosen, current])].sort((a, b) => a - b);
}

/** Bin b holds the scores that reach b thresholds. Each side is summed from its own end, so that nobody sums to exactly 0. */
function cumulated(bins: readonly Float64Array[]): number[][] {
  const stops = bins.slice(1).map(() => new Array<number>(CELL_COUNT).fill(0));
  const last = stops.length - 1;
  for (const [below, above] of [
    [TN, FP],
    [FN, TP],
    [UNLABELLED_NEGATIVE, UNLABELLED_POSITIVE],
  ]) {
    const inBin = (bin: number) => bins[bin][below] + bins[bin][above];
    for (let at = 0, total = 0; at <= last; at++) stops[at][below] = total += inBin(at);
    for (let at = last, total = 0; at >= 0; at--) stops[at][above] = total += inBin(at + 1);
  }
  return stops;
}

/** `[group][bin]` */
export const confusionByScore = (
  decisions: Decisions,
  grouping: Grouping,
  ranking: Ranking,
  edges: readonly number[],
): Confusion[][] =>
  confusionByStratum(decisions, grouping, {
    codes: binsOf(ranking, edges, grouping.codes.length),
    count: edges.length + 1,
  });

export function sweepThresholds(
  decisions: Decisions,
  grouping: Grouping,
  ranking: Ranking,
  thresholds: readonly number[],
): Sweep {
  const groups = confusionByScore(decisions, grouping, ranking, thresholds).map((bins, group) => ({
    values: grouping.values[group],
    n: sumOf(bins.map(({ people }) => people)),
    cells: cumulated(bins.map(({ cells }) => cells)),
    squares: cumulated(bins.map(({ squares }) => squares)),
  }));
  const hasLabel = decisions.truth !== undefined;
  return { columns: grouping.columns, hasLabel, thresholds, groups: groups.filter(({ n }) => n > 0) };
}

/** The rates and verdicts that an audit would give at one of the sweep's thresholds. */
export function auditAtStop(
  { columns, hasLabel, groups }: Sweep,
  stop: number,
  options: FullAuditOptions,
  allowances: Allowances,
): AttributeResult {
  const confusions = groups.map(({ n, cells, squares }) => ({
    people: n,
    cells: Float64Array.from(cells[stop]),
    squares: Float64Array.from(squares[stop]),
  }));
  const values = groups.map((group) => group.values);
  const criteria = applicableCriteria('decision', { label: hasLabel });
  const judged = (adverse: boolean) => {
    const tally = tallyConfusions({ columns, values }, confusions, hasLabel, adverse);
    return prepareChecks(tally, { ...options, criteria }).judge(allowances);
  };
  return options.eitherWay ? eitherWay(judged(false), judged(true)) : judged(options.adverse);
}
