import type { Job } from '../../../job';
import { cellAt, type Table } from '../../../table/table';
import type { Scored } from '../types';
import { valuesByRole, type Design } from './design';
import { hybridRows, type Comparison } from './hybrids';

/** The explained score of each row. */
export type Scorer = (rows: Table, job: Job) => Promise<Float64Array>;

const BATCH_ROWS = 4096;

/** Hands `visit` each comparison's index and the scores of its hybrid rows, in `hybridRows` order. */
export async function scoreHybrids(
  score: Scorer,
  source: Table,
  comparisons: readonly Comparison[],
  design: Design,
  job: Job,
  visit: (index: number, payoffs: Float64Array) => void,
): Promise<void> {
  const each = 2 * design.pairCount;
  const batchSize = Math.ceil(BATCH_ROWS / Math.max(each, 1));
  for (let start = 0; start < comparisons.length; start += batchSize) {
    const batch = comparisons.slice(start, start + batchSize);
    const payoffs =
      each > 0 ? await score(hybridRows(source, batch, design.members), job) : new Float64Array();
    batch.forEach((_, i) => visit(start + i, payoffs.subarray(i * each, (i + 1) * each)));
    job.progress((start + batch.length) / comparisons.length);
    await job.checkpoint();
  }
}

/** Comparisons × inputs: the Shapley values of each row against its one baseline. */
export async function baselineValues(
  score: Scorer,
  source: Scored,
  comparisons: readonly Comparison[],
  design: Design,
  job: Job,
): Promise<Float64Array> {
  const { columns } = source.rows;
  const players = columns.length;
  const values = new Float64Array(comparisons.length * players);
  await scoreHybrids(score, source.rows, comparisons, design, job, (index, payoffs) => {
    const { row, baseline, roles } = comparisons[index];
    const byRole = valuesByRole(design, source.scores[row] - source.scores[baseline], payoffs);
    // An input that is the same in both rows has no effect, so what the fit gave it goes to the others.
    const differing: number[] = [];
    let stray = 0;
    for (let input = 0; input < players; input++) {
      if (Object.is(cellAt(columns[input], row), cellAt(columns[input], baseline)))
        stray += byRole[roles[input]];
      else differing.push(input);
    }
    for (const input of differing)
      values[index * players + input] = byRole[roles[input]] + stray / differing.length;
  });
  return values;
}
