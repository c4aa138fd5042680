import { inOrder, type Job } from '../../../job';
import { rowBlocks } from '../../../table/blocks';
import { sharedWork } from '../shared-work';
import type { Background } from '../types';
import { lookahead, runTask, workOn } from './dispatch';
import type { Forest } from './forest';
import { planBlockRows, type Segment } from './plan';
import { countTask, mergeCensuses, type Census } from './tasks';

/** Censuses beyond this are taken again whenever they are needed. */
const MOST_KEPT_BYTES = 2 ** 29;

/** Takes each segment's census of the background, and keeps as many as memory allows. */
export class Censuses {
  private readonly takers = new Map<Segment, (job: Job) => Promise<Census>>();
  private readonly expected = new Map<Segment, number>();
  private keptBytes = 0;

  constructor(
    private readonly forest: Forest,
    private readonly segments: readonly Segment[],
    private readonly background: Background,
  ) {}

  /** How many rows must still be counted to get the segment's census. */
  rowsToCount(segment: Segment): number {
    return this.takers.has(segment) && this.expected.has(segment) ? 0 : this.background.rows.rowCount;
  }

  /** The trees' mean over the background. It costs nothing once any row has been explained. */
  async mean(job: Job): Promise<number> {
    let sum = 0;
    for (const segment of this.segments)
      sum += this.expected.get(segment) ?? (await this.of(segment, job)).expected;
    return sum;
  }

  of(segment: Segment, job: Job): Promise<Census> {
    if (!this.takers.has(segment)) {
      this.takers.set(
        segment,
        sharedWork(async (job) => this.keep(segment, await this.take(segment, job))),
      );
    }
    return this.takers.get(segment)!(job);
  }

  private keep(segment: Segment, census: Census): Census {
    this.expected.set(segment, census.expected);
    if (this.keptBytes + census.tallies.length > MOST_KEPT_BYTES) this.takers.delete(segment);
    else this.keptBytes += census.tallies.length;
    return census;
  }

  private async take(segment: Segment, job: Job): Promise<Census> {
    const { forest, background } = this;
    const blocks = [...rowBlocks(background.rows, planBlockRows(forest, background.rows.rowCount, 1))];
    const steps = blocks.map(({ start, rows }) => () => {
      const weights = background.shares.slice(start, start + rows.rowCount);
      return runTask(countTask, { ...workOn(forest, rows, job), segment, weights }, job);
    });
    let total: Census | undefined;
    // Other segments are being counted meanwhile, and share the threads.
    for await (const census of inOrder(steps, Math.ceil(lookahead(job) / this.segments.length))) {
      total = total ? mergeCensuses(forest.model, segment, total, census) : census;
      await job.checkpoint();
    }
    return total!;
  }
}
