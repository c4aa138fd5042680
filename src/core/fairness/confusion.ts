import type { Amounts } from '../stats/moments';
import type { Grouping } from './groups';
import type { Outcomes } from './outcomes';

/** The decisions under audit. A row without a decision is not counted, and one without a label only in selection rates. */
export interface Decisions extends Amounts {
  readonly decided: Outcomes;
  readonly truth?: Outcomes;
}

/** Indices into a confusion matrix: 2 × truth + decision. Without a label, truth counts as 0. */
export const [TN, FP, FN, TP] = [0, 1, 2, 3];
/** Two further cells hold the negative and positive decisions about people whose label is missing. */
export const UNLABELLED_NEGATIVE = 4;
export const UNLABELLED_POSITIVE = 5;
export const CELL_COUNT = 6;

export const labelledTotal = (cells: ArrayLike<number>): number =>
  cells[TN] + cells[FP] + cells[FN] + cells[TP];

export interface Confusion {
  readonly people: number;
  /** Total weight per cell. */
  readonly cells: Float64Array;
  /** Total squared weight per cell, for the effective sample size. */
  readonly squares: Float64Array;
}

/** Whether the row has what error rates need. */
export const isJudged = ({ decided, truth }: Decisions, row: number): boolean =>
  decided[row] >= 0 && (!truth || truth[row] >= 0);

/** For a row that has a decision. */
export function cellOf({ decided, truth }: Decisions, row: number): number {
  const label = truth ? truth[row] : 0;
  return (label < 0 ? UNLABELLED_NEGATIVE : 2 * label) + decided[row];
}

function confusionBy(decisions: Decisions, codes: Int32Array, groupCount: number): Confusion[] {
  const { decided, people, weights } = decisions;
  const sizes = new Float64Array(groupCount);
  const cells = new Float64Array(CELL_COUNT * groupCount);
  const squares = new Float64Array(CELL_COUNT * groupCount);
  for (let row = 0; row < codes.length; row++) {
    if (decided[row] < 0) continue;
    const cell = CELL_COUNT * codes[row] + cellOf(decisions, row);
    const count = people ? people[row] : 1;
    const weight = weights ? weights[row] : 1;
    sizes[codes[row]] += count;
    cells[cell] += count * weight;
    squares[cell] += count * weight * weight;
  }
  return Array.from(sizes, (size, group) => ({
    people: size,
    cells: cells.subarray(CELL_COUNT * group, CELL_COUNT * (group + 1)),
    squares: squares.subarray(CELL_COUNT * group, CELL_COUNT * (group + 1)),
  }));
}

export const confusionByGroup = (decisions: Decisions, { codes, values }: Grouping): Confusion[] =>
  confusionBy(decisions, codes, values.length);

/** A second way to sort rows, by score or by a column. */
export interface Strata {
  readonly codes: Int32Array;
  readonly count: number;
}

/** `group × strata.count + stratum` for each row. */
export function crossedKeys({ codes }: Grouping, strata: Strata): Int32Array {
  const keys = new Int32Array(codes.length);
  for (let row = 0; row < keys.length; row++) keys[row] = codes[row] * strata.count + strata.codes[row];
  return keys;
}

/** `[group][stratum]` */
export function confusionByStratum(decisions: Decisions, grouping: Grouping, strata: Strata): Confusion[][] {
  const { count } = strata;
  const all = confusionBy(decisions, crossedKeys(grouping, strata), grouping.values.length * count);
  return grouping.values.map((_, group) => all.slice(group * count, (group + 1) * count));
}

/** Each cell's place once the other class is positive. */
export const SWAPPED = [TP, FN, FP, TN, UNLABELLED_POSITIVE, UNLABELLED_NEGATIVE];

/** The same matrix with the other class as positive. */
export const withClassesSwapped = ({ people, cells, squares }: Confusion): Confusion => ({
  people,
  cells: cells.map((_, cell) => cells[SWAPPED[cell]]),
  squares: squares.map((_, cell) => squares[SWAPPED[cell]]),
});
