import { inOrder, type Job } from '../../../job';
import { rowBlocks } from '../../../table/blocks';
import type { Table } from '../../../table/table';
import type { Background } from '../types';
import { Censuses } from './censuses';
import { lookahead, runTask, workOn } from './dispatch';
import type { Forest } from './forest';
import { isWalked, patternCycles, planBlockRows, planSegments, walkCycles, type Segment } from './plan';
import { attributionWidth, explainTask } from './tasks';

/** Shorter jobs are over before threads would have started. */
const FEWEST_POOLED_CYCLES = 5e8;
/** Roughly what interactions cost, in rows of plain values. */
const PAIRS_COST = 4;
/** Walks gain nothing from more rows at once, and small blocks share even one tree among the threads. */
const WALKED_BLOCK_ROWS = 256;

/** The attributions of the rows from `start`, row by row. */
interface Block {
  readonly start: number;
  readonly rows: Table;
  readonly values: Float64Array;
}

/** Runs a forest's tasks, a block of rows and a segment of leaves each, and adds up their results in order. */
export class Schedule {
  private readonly segments: Segment[];
  private readonly censuses?: Censuses;
  readonly backgroundRows: number;

  constructor(
    private readonly forest: Forest,
    background?: Background,
  ) {
    this.backgroundRows = background?.rows.rowCount ?? 0;
    this.segments = planSegments(forest, this.backgroundRows);
    this.censuses = background && new Censuses(forest, this.segments, background);
  }

  /** Rough processor cycles to explain so many rows, or to take a census of them. */
  cycles(rowCount: number, pairs = false): number {
    const rows = rowCount * (pairs ? PAIRS_COST : 1);
    const mayWalk = !this.censuses && !pairs;
    return this.segments.reduce(
      (sum, segment) =>
        sum + Math.min(patternCycles(segment, rows), mayWalk ? walkCycles(segment, rows) : Infinity),
      0,
    );
  }

  /** The mean margin over the background or the covers. */
  async base(job: Job): Promise<number> {
    return this.forest.offset + (this.censuses ? await this.censuses.mean(job) : this.forest.coverMean);
  }

  async *blocks(table: Table, pairs: boolean, wholeJob: Job): AsyncGenerator<Block> {
    const job =
      wholeJob.pool && this.isShort(table.rowCount, pairs) ? { ...wholeJob, pool: undefined } : wholeJob;
    const taskRows = table.rowCount * this.segments.length;
    let doneRows = 0;
    let sums: Float64Array | undefined;
    for await (const { segment, start, rows, values } of inOrder(
      this.steps(table, pairs, job),
      lookahead(job),
    )) {
      sums = sums ? addTo(sums, values) : values;
      job.progress((doneRows += rows.rowCount) / taskRows);
      if (segment === this.segments.at(-1)) {
        yield { start, rows, values: sums };
        sums = undefined;
      }
      await job.checkpoint();
    }
  }

  private *steps(table: Table, pairs: boolean, job: Job) {
    for (const { start, rows } of rowBlocks(table, this.blockRows(table.rowCount, pairs))) {
      const work = workOn(this.forest, rows, job);
      for (const segment of this.segments) {
        yield async () => {
          const census = await this.censuses?.of(segment, job);
          return {
            segment,
            start,
            rows,
            values: await runTask(explainTask, { ...work, segment, pairs, census }, job),
          };
        };
      }
    }
  }

  private blockRows(rowCount: number, pairs: boolean): number {
    const width = attributionWidth(this.forest.playerCount, pairs);
    const most = planBlockRows(this.forest, rowCount, width, this.backgroundRows);
    const walks = !this.censuses && !pairs && this.segments.every((segment) => isWalked(segment, most));
    return walks ? Math.min(most, WALKED_BLOCK_ROWS) : most;
  }

  private isShort(rowCount: number, pairs: boolean): boolean {
    const rowsOf = (segment: Segment) =>
      rowCount * (pairs ? PAIRS_COST : 1) + (this.censuses?.rowsToCount(segment) ?? 0);
    return (
      this.segments.reduce((sum, segment) => sum + patternCycles(segment, rowsOf(segment)), 0) <
      FEWEST_POOLED_CYCLES
    );
  }
}

function addTo(sums: Float64Array, values: Float64Array): Float64Array {
  for (let i = 0; i < sums.length; i++) sums[i] += values[i];
  return sums;
}
