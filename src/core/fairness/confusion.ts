import type { Grouping } from './groups';
import type { Outcomes } from './outcomes';

/** The decisions under audit. Rows whose decision or truth is missing are not counted. */
export interface Decisions {
  readonly decided: Outcomes;
  readonly truth?: Outcomes;
  /** How many people each row stands for. */
  readonly people?: Float64Array;
  /** Sample weights: they change rates, but add no evidence. */
  readonly weights?: Float64Array;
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

export function confusionByGroup(decisions: Decisions, { codes, values }: Grouping): Confusion[] {
  const { decided, truth, people, weights } = decisions;
  const sizes = new Float64Array(values.length);
  const cells = new Float64Array(4 * values.length);
  const squares = new Float64Array(4 * values.length);
  for (let row = 0; row < codes.length; row++) {
    if (!isCounted(decisions, row)) continue;
    const cell = 4 * codes[row] + (truth ? 2 * truth[row] : 0) + decided[row];
    const count = people ? people[row] : 1;
    const weight = weights ? weights[row] : 1;
    sizes[codes[row]] += count;
    cells[cell] += count * weight;
    squares[cell] += count * weight * weight;
  }
  return values.map((_, group) => ({
    people: sizes[group],
    cells: cells.subarray(4 * group, 4 * group + 4),
    squares: squares.subarray(4 * group, 4 * group + 4),
  }));
}

/** The same matrix with the other class as positive. */
export const withClassesSwapped = ({ people, cells, squares }: Confusion): Confusion => ({
  people,
  cells: cells.toReversed(),
  squares: squares.toReversed(),
});
