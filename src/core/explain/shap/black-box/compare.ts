import type { Job } from '../../../job';
import type { Table } from '../../../table/table';
import type { Scored } from '../types';
import { valuesByRole, type Design } from './design';
import { crossingOf, differingInputs, hybridRows, type Comparison, type Crossing } from './hybrids';

/** The explained score of each row. */
export type Scorer = (rows: Table, job: Job) => Promise<Float64Array>;

const BATCH_ROWS = 4096;

/** Hands `visit` each comparison's index and, for each pair of the design, the scores of its two hybrid rows. */
export async function scoreHybrids(
  score: Scorer,
  source: Scored,
  comparisons: readonly Comparison[],
  design: Design,
  job: Job,
  visit: (index: number, payoffs: Float64Array) => void,
): Promise<void> {
  const payoffs = new Float64Array(2 * design.pairCount);
  const known = new Float64Array(2 + payoffs.length);
  for (let next = 0; next < comparisons.length;) {
    const [start, batch] = [next, new Array<Crossing>()];
    for (let rowCount = 0; rowCount < BATCH_ROWS && batch.length < BATCH_ROWS && next < comparisons.length;) {
      const crossing = crossingOf(source.rows, comparisons[next++], design);
      batch.push(crossing);
      rowCount += 2 * crossing.pairs.length;
    }
    const hybrids = hybridRows(source.rows, batch, design.members);
    const scores = hybrids.rowCount > 0 ? await score(hybrids, job) : new Float64Array();
    let used = 0;
    batch.forEach(({ row, baseline, pairs, places }, at) => {
      known[0] = source.scores[baseline];
      known[1] = source.scores[row];
      for (let own = 0; own < 2 * pairs.length; own++) known[2 + own] = scores[used++];
      for (let side = 0; side < payoffs.length; side++) payoffs[side] = known[places[side >> 1] ^ (side & 1)];
      visit(start + at, payoffs);
    });
    job.progress(next / comparisons.length);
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
  const players = source.rows.columns.length;
  const values = new Float64Array(comparisons.length * players);
  await scoreHybrids(score, source, comparisons, design, job, (index, payoffs) => {
    const { row, baseline, roles } = comparisons[index];
    const byRole = valuesByRole(design, source.scores[row] - source.scores[baseline], payoffs);
    // An input that is the same in both rows has no effect, so what the fit gave it goes to the others.
    const differing = differingInputs(source.rows, comparisons[index]);
    let stray = 0;
    for (let input = 0, nth = 0; input < players; input++) {
      if (input === differing[nth]) nth++;
      else stray += byRole[roles[input]];
    }
    for (const input of differing)
      values[index * players + input] = byRole[roles[input]] + stray / differing.length;
  });
  return values;
}
