// A group's mean SHAP value is a mean over (row, baseline) pairs, so pairs are what is sampled: many
// rows against one baseline each tell far more than a few rows against many.

import { partOf, type Job } from '../../../job';
import { shuffledIndices, type Random } from '../../../stats/random';
import { takeRows } from '../../../table/table';
import type { ShapSummary, SummaryOptions } from '../types';
import { baselineValues, type Scored, type Scorer } from './compare';
import type { Design } from './design';
import { stackTables } from './hybrids';
import { calibratedMean, orderByScore, shuffled, stratifiedDrawer, type Drawer } from './sampling';

/** Model rows for the group means, and as many again for the mean absolute values. */
export const SUMMARY_MODEL_ROWS = 400_000;
const MOST_DRAWS = 4096;
const FEWEST_GROUP_DRAWS = 8;
/** An absolute value is taken of a row's mean over baselines, so it needs several of them. */
const BASELINES_PER_ABSOLUTE = 16;

export interface Sampler {
  readonly score: Scorer;
  readonly design: Design;
  readonly random: Random;
  readonly background: Scored;
  readonly base: number;
  readonly drawBaselines: Drawer;
}

export async function sampledSummary(
  sampler: Sampler,
  data: Scored,
  options: SummaryOptions,
  job: Job,
): Promise<ShapSummary> {
  const { design, random, base, background } = sampler;
  const { weights, groupings = [] } = options;
  const inputCount = data.rows.columns.length;
  const order = orderByScore(data.scores).filter((row) => !weights || weights[row] > 0);
  const affordable = Math.floor(SUMMARY_MODEL_ROWS / Math.max(2 * design.pairCount, 1));
  const used = new Set<number>();

  /** The mean values of `rows[i]` against `baselines[i]`. */
  async function meanValues(rows: Int32Array, baselines: Int32Array, meanScore: number, part: Job) {
    rows.forEach((row) => used.add(row));
    const source = {
      rows: stackTables(takeRows(data.rows, rows), takeRows(background.rows, baselines)),
      scores: Float64Array.of(
        ...Array.from(rows, (row) => data.scores[row]),
        ...Array.from(baselines, (row) => background.scores[row]),
      ),
    };
    const comparisons = Array.from(rows, (_, row) => ({
      row,
      baseline: rows.length + row,
      roles: shuffledIndices(random, inputCount),
    }));
    const draws = await baselineValues(sampler.score, source, comparisons, design, part);
    return calibratedMean(draws, inputCount, meanScore - base).means;
  }

  const groupShare = groupings.length === 0 ? 0 : options.meanAbs ? 0.5 : 1;
  const groupMeans: Float64Array[] = [];
  for (const [grouping, { codes, count }] of groupings.entries()) {
    const members = Array.from({ length: count }, (): number[] => []);
    for (const row of order) members[codes[row]]?.push(row);
    const occupied = members.filter((rows) => rows.length > 0).length;
    const share = Math.floor(affordable / groupings.length / occupied);
    const drawCount = Math.min(Math.max(share, FEWEST_GROUP_DRAWS), MOST_DRAWS);
    // Groups meet the same baselines, so the luck of that draw cancels in the gaps between them.
    const baselines = shuffled(sampler.drawBaselines(drawCount, random), random);
    const means = new Float64Array(count * inputCount).fill(NaN);
    for (const [group, rows] of members.entries()) {
      if (rows.length === 0) continue;
      const doneAt = (groups: number) => (groupShare * (grouping + groups / count)) / groupings.length;
      const draws = stratifiedDrawer(rows, weights)(drawCount, random);
      const part = partOf(job, doneAt(group), doneAt(group + 1));
      means.set(
        await meanValues(draws, baselines, meanOf(data.scores, rows, weights), part),
        group * inputCount,
      );
    }
    groupMeans.push(means);
  }
  if (!options.meanAbs) return { base, groupMeans, rowsUsed: used.size, sampled: true };

  const meanAbs = new Float64Array(inputCount).fill(order.length > 0 ? 0 : NaN);
  const rowCount = Math.min(Math.ceil(affordable / BASELINES_PER_ABSOLUTE), MOST_DRAWS, 8 * order.length);
  for (const [index, row] of stratifiedDrawer(order, weights)(rowCount, random).entries()) {
    const baselines = sampler.drawBaselines(BASELINES_PER_ABSOLUTE, random);
    const doneAt = (rows: number) => groupShare + ((1 - groupShare) * rows) / rowCount;
    const part = partOf(job, doneAt(index), doneAt(index + 1));
    const values = await meanValues(
      baselines.map(() => row),
      baselines,
      data.scores[row],
      part,
    );
    values.forEach((value, input) => (meanAbs[input] += Math.abs(value) / rowCount));
  }
  return { base, meanAbs, groupMeans, rowsUsed: used.size, sampled: true };
}

function meanOf(scores: Float64Array, rows: readonly number[], weights?: Float64Array): number {
  let [sum, total] = [0, 0];
  for (const row of rows) {
    sum += (weights?.[row] ?? 1) * scores[row];
    total += weights?.[row] ?? 1;
  }
  return sum / total;
}
