import type { Outcomes } from '../fairness/outcomes';

/** Labelled rows, each in a group. A cell is one group's rows of one label, numbered `2 × group + label`. */
export interface Cohort {
  readonly groups: Int32Array;
  readonly groupCount: number;
  /** None is missing. */
  readonly truth: Outcomes;
  /** How many people each row stands for. */
  readonly people?: Float64Array;
  readonly weights?: Float64Array;
  /** People times weight. */
  readonly mass?: Float64Array;
}

export const cellOf = ({ groups, truth }: Cohort, row: number): number => 2 * groups[row] + truth[row];

/** Each cell's sum of `amounts` (1 a row without them), over the rows that `decided` selects, or all. */
export function cellTotals(cohort: Cohort, amounts?: Float64Array, decided?: Outcomes): Float64Array {
  const [{ groups, truth }, totals] = [cohort, new Float64Array(2 * cohort.groupCount)];
  for (let row = 0; row < groups.length; row++)
    totals[2 * groups[row] + truth[row]] += (amounts ? amounts[row] : 1) * (decided ? decided[row] : 1);
  return totals;
}

/** Each row's value in a table of cells. */
export function byCell(cohort: Cohort, table: ArrayLike<number>): Float64Array {
  const values = new Float64Array(cohort.groups.length);
  for (let row = 0; row < values.length; row++) values[row] = table[cellOf(cohort, row)];
  return values;
}
