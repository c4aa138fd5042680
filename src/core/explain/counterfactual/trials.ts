import type { Job } from '../../job';
import type { Table } from '../../table/table';
import { columnLike, type Point } from '../local/points';

/** The model's score for the positive outcome, and its decision, for each row. */
export type Judge = (rows: Table, job?: Job) => Promise<{ scores: Float64Array; decided: ArrayLike<number> }>;

export interface Change {
  readonly column: number;
  readonly to: number;
}

/** Some changes to the row, and what the model made of them. */
export interface Trial {
  readonly changes: readonly Change[];
  /** How far the score moved towards the other decision. */
  readonly gain: number;
  readonly flips: boolean;
}

export type Tester = (candidates: readonly (readonly Change[])[]) => Promise<Trial[]>;

const BLOCK_CELLS = 2 ** 20;

export const columnsKey = (changes: readonly Change[]): string =>
  changes
    .map(({ column }) => column)
    .sort()
    .join();

/** One copy of the point for each candidate, with its changes made. */
export function changedRows(like: Table, point: Point, candidates: readonly (readonly Change[])[]): Table {
  const entries = like.columns.map((_, at) => new Float64Array(candidates.length).fill(point[at]));
  candidates.forEach((changes, row) => {
    for (const { column, to } of changes) entries[column][row] = to;
  });
  return {
    rowCount: candidates.length,
    columns: like.columns.map((column, at) => columnLike(column, entries[at])),
  };
}

export async function testerFor(judge: Judge, like: Table, point: Point, job: Job) {
  const own = await judge(changedRows(like, point, [[]]), job);
  const [score, decision] = [own.scores[0], own.decided[0]];
  const blockRows = Math.ceil(BLOCK_CELLS / point.length);
  const test: Tester = async (candidates) => {
    const trials: Trial[] = [];
    for (let start = 0; start < candidates.length; start += blockRows) {
      const block = candidates.slice(start, start + blockRows);
      const { scores, decided } = await judge(changedRows(like, point, block), job);
      block.forEach((changes, at) => {
        const gain = decision === 1 ? score - scores[at] : scores[at] - score;
        trials.push({ changes, gain, flips: decided[at] !== decision });
      });
    }
    return trials;
  };
  return { test, decision };
}
