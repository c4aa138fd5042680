import type { Amounts } from '../stats/moments';
import type { Grouping } from './groups';
import type { Outcomes } from './outcomes';

/** The decisions under audit. Rows whose decision or truth is missing are not counted. */
export interface Decisions extends Amounts {
  readonly decided: Outcomes;
  readonly truth?: Outcomes;
}

/** Indices into a confusion matrix: 2 × truth + decision. Without a label, truth counts as 0. */
export const [TN, FP, FN, TP] = [0, 1, 2, 3];

export interface Confusion {
  readonly people: number;
  /** Total weight per cell. */
  readonly cells: Float64Array;
  /** Total squared weight per cell, for the effective sample size. */
  readonly squares: Float64Array;
}

export const isCounted = ({ decided, truth }: Decisions, row: number): boolean =>
  decided[row] >= 0 && (!truth || truth[row] >= 0);

function confusionBy(decisions: Decisions, codes: Int32Array, groupCount: number): Confusion[] {
  const { decided, truth, people, weights } = decisions;
  const sizes = new Float64Array(groupCount);
  const cells = new Float64Array(4 * groupCount);
  const squares = new Float64Array(4 * groupCount);
  for (let row = 0; row < codes.length; row++) {
    if (!isCounted(decisions, row)) continue;
    const cell = 4 * codes[row] + (truth ? 2 * truth[row] : 0) + decided[row];
    const count = people ? people[row] : 1;
    const weight = weights ? weights[row] : 1;
    sizes[codes[row]] += count;
    cells[cell] += count * weight;
    squares[cell] += count * weight * weight;
  }
  return Array.from(sizes, (size, group) => ({
    people: size,
    cells: cells.subarray(4 * group, 4 * group + 4),
    squares: squares.subarray(4 * group, 4 * group + 4),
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

/** The same matrix with the other class as positive. */
export const withClassesSwapped = ({ people, cells, squares }: Confusion): Confusion => ({
  people,
  cells: cells.toReversed(),
  squares: squares.toReversed(),
});
