// A group's mean SHAP value is a mean over (row, baseline) pairs, so pairs are what is sampled: many
// rows against one baseline each tell far more than a few rows against many.

import { partOf, type Job } from '../../job';
import type { Random } from '../../stats/random';
import { sumOf } from '../../stats/sums';
import { calibratedMean, drawSlots, orderByScore, stratifiedDrawer, type Drawer } from './sampling';
import type { Grouping, Scored, ShapSummary, SummaryOptions } from './types';

const MOST_DRAWS = 4096;
/** A group gains little from more pairs than this. */
const MOST_GROUP_PAIRS = 2 ** 15;
const FEWEST_GROUP_DRAWS = 8;
/** An absolute value is taken of a row's mean over baselines, so it needs several of them. */
const BASELINES_PER_ABSOLUTE = 16;
const FEWEST_DRAWS_PER_ABSOLUTE = 4;
const MOST_DRAWS_PER_ABSOLUTE = 32;
const FEWEST_ABSOLUTES = 64;
const MOST_ABSOLUTES = 2000;

export interface Sampler {
  readonly random: Random;
  readonly base: number;
  readonly drawBaselines: Drawer;
  /** How many pairs share one draw. */
  readonly slots: number;
  /** Draws for the group means, and as many again for the mean absolute values. */
  readonly affordable: number;
  /** Draws × inputs, from draws × slots rows and baselines. */
  compare(rows: Int32Array, baselines: Int32Array, job: Job): Promise<Float64Array>;
}

export async function sampledSummary(
  sampler: Sampler,
  data: Scored,
  options: SummaryOptions,
  job: Job,
): Promise<ShapSummary> {
  const { random, base, slots, affordable, drawBaselines } = sampler;
  const { weights, groupings = [] } = options;
  const inputCount = data.rows.columns.length;
  const order = orderByScore(data.scores).filter((row) => !weights || weights[row] > 0);
  const used = new Uint8Array(data.rows.rowCount);

  /** The mean values of several samples of one size, each of which must add up to its `score`. */
  async function estimate(samples: { rows: Int32Array; baselines: Int32Array; score: number }[], part: Job) {
    if (samples.length === 0) return [];
    const size = samples[0].rows.length;
    const [rows, baselines] = [0, 1].map(() => new Int32Array(samples.length * size));
    samples.forEach((sample, at) => {
      rows.set(sample.rows, at * size);
      baselines.set(sample.baselines, at * size);
    });
    for (const row of rows) used[row] = 1;
    const draws = await sampler.compare(rows, baselines, part);
    const cells = draws.length / samples.length;
    return samples.map(({ score }, at) => {
      const own = draws.subarray(at * cells, (at + 1) * cells);
      return { draws: own, ...calibratedMean(own, inputCount, score - base) };
    });
  }

  async function ofGroups({ codes, count }: Grouping, part: Job) {
    const members = Array.from({ length: count }, (): number[] => []);
    for (const row of order) members[codes[row]]?.push(row);
    const occupied = [...members.keys()].filter((group) => members[group].length > 0);
    const share = Math.min(affordable / groupings.length / occupied.length, MOST_GROUP_PAIRS / slots);
    const drawCount = Math.min(Math.max(Math.floor(share), FEWEST_GROUP_DRAWS), MOST_DRAWS);
    // Groups meet the same baselines, so the luck of that draw cancels in the gaps between them.
    const baselines = drawSlots(drawBaselines, drawCount, slots, random);
    const samples = occupied.map((group) => ({
      rows: drawSlots(stratifiedDrawer(members[group], weights), drawCount, slots, random),
      baselines,
      score: meanOf(data.scores, members[group], weights),
    }));
    const [means, errors] = [0, 1].map(() => new Float64Array(count * inputCount).fill(NaN));
    (await estimate(samples, part)).forEach((found, at) => {
      means.set(found.means, occupied[at] * inputCount);
      errors.set(found.errors, occupied[at] * inputCount);
    });
    return { means, errors };
  }

  async function ofAbsolutes(part: Job) {
    const fewestDraws = Math.max(BASELINES_PER_ABSOLUTE / slots, FEWEST_DRAWS_PER_ABSOLUTE);
    const wanted = Math.max(Math.ceil(affordable / fewestDraws), FEWEST_ABSOLUTES);
    const rowCount = Math.min(wanted, MOST_ABSOLUTES, 8 * order.length);
    const spare = Math.min(affordable / rowCount, MOST_DRAWS_PER_ABSOLUTE);
    const drawCount = 2 * Math.round(Math.max(fewestDraws, spare) / 2);
    const samples = Array.from(stratifiedDrawer(order, weights)(rowCount, random), (row) => ({
      rows: new Int32Array(drawCount * slots).fill(row),
      baselines: drawSlots(drawBaselines, drawCount, slots, random),
      score: data.scores[row],
    }));
    const found = await estimate(samples, part);
    const meanAbs = new Float64Array(inputCount);
    const meanAbsErrors = meanAbs.map((_, input) => {
      const noises = found.map(({ draws }) => noiseInSize(draws, inputCount, input));
      const sizes = found.map(({ means }, at) => Math.abs(means[input]) - noises[at]);
      meanAbs[input] = Math.max(sumOf(sizes) / rowCount, 0);
      // Neighbours come from adjacent strata, so their differences show what stratifying leaves to chance.
      const squares = sizes.reduce((sum, size, at) => sum + (at && (size - sizes[at - 1]) ** 2), 0);
      // About as much bias may remain as was taken out.
      return Math.hypot(Math.sqrt(squares / (2 * rowCount * (rowCount - 1))), sumOf(noises) / rowCount);
    });
    return { meanAbs, meanAbsErrors };
  }

  const groupShare = groupings.length === 0 ? 0 : options.meanAbs ? 0.5 : 1;
  const doneAt = (done: number) => (groupShare * done) / groupings.length;
  const groups = [];
  for (const [at, grouping] of groupings.entries())
    groups.push(await ofGroups(grouping, partOf(job, doneAt(at), doneAt(at + 1))));
  return {
    exact: false,
    base,
    ...(options.meanAbs && (await ofAbsolutes(partOf(job, groupShare, 1)))),
    groupMeans: groups.map(({ means }) => means),
    groupErrors: groups.map(({ errors }) => errors),
    rowsUsed: sumOf(used),
  };
}

/** Noise swells an absolute value, and about twice as much with half the draws: the jackknife's estimate of that. */
function noiseInSize(draws: Float64Array, inputCount: number, input: number): number {
  const halves = [0, 0];
  for (let cell = input; cell < draws.length; cell += inputCount)
    halves[Number(2 * cell >= draws.length)] += draws[cell];
  const [first, second] = halves;
  return ((Math.abs(first) + Math.abs(second) - Math.abs(first + second)) * inputCount) / draws.length;
}

function meanOf(scores: Float64Array, rows: readonly number[], weights?: Float64Array): number {
  let [sum, total] = [0, 0];
  for (const row of rows) {
    sum += (weights?.[row] ?? 1) * scores[row];
    total += weights?.[row] ?? 1;
  }
  return sum / total;
}
