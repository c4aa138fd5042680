import { partOf, quietly, type Job } from '../../../job';
import { seededRandom, type Random } from '../../../stats/random';
import type { Table } from '../../../table/table';
import { explainedOutputs, type ExplainedMargin } from '../margin';
import { sampledSummary } from '../sampled-summary';
import { calibratedMean, drawSlots, orderByScore, stratifiedDrawer } from '../sampling';
import { sharedWork } from '../shared-work';
import type { Background, SummaryOptions } from '../types';
import { compareDraws, type Pace } from './comparer';
import type { Forest } from './forest';
import { attributionWidth } from './tasks';

/** The draws that are held at once have at most this many numbers, and as many indices. */
const MOST_HELD_CELLS = 2 ** 21;

const drawSeeds = (count: number, random: Random) => new Int32Array(count).map(() => random() * 2 ** 31);

/** Walks the trees with one row and one baseline at a time: with every baseline, or with a sample. */
export function byDraws(
  forest: Forest,
  margin: ExplainedMargin,
  background: Background | undefined,
  seed: number,
) {
  const { playerCount } = forest;
  const sidesOf = (rows: Table) => ({ rows, background: background?.rows });
  const heldDraws = ({ slots }: Pace, width: number) => Math.ceil(MOST_HELD_CELLS / Math.max(width, slots));

  const learnBackground = sharedWork(async (job) => {
    if (!background)
      return { base: forest.offset + forest.coverMean, drawBaselines: drawSeeds, scores: undefined };
    const scores = await explainedOutputs(margin, background.rows, quietly(job));
    return {
      base: scores.reduce((sum, score, row) => sum + score * background.shares[row], 0),
      drawBaselines: stratifiedDrawer(orderByScore(scores), background.shares),
      scores,
    };
  });

  return {
    async exactly(rows: Table, pace: Pace, pairs: boolean, job: Job) {
      const { slots } = pace;
      const { shares } = background!;
      const width = attributionWidth(playerCount, pairs);
      const values = new Float64Array(rows.rowCount * width);
      const [total, step] = [rows.rowCount * shares.length, heldDraws(pace, width)];
      for (let first = 0; first < total; first += step) {
        const count = Math.min(step, total - first);
        const pairing = { rows: new Int32Array(count * slots), baselines: new Int32Array(count * slots) };
        const pairAt = (draw: number) => [
          Math.floor((first + draw) / shares.length),
          (first + draw) % shares.length,
        ];
        for (let draw = 0; draw < count; draw++) {
          const [row, baseline] = pairAt(draw);
          pairing.rows.fill(row, draw * slots, (draw + 1) * slots);
          pairing.baselines.fill(baseline, draw * slots, (draw + 1) * slots);
        }
        const part = partOf(job, first / total, (first + count) / total);
        const draws = await compareDraws(forest, sidesOf(rows), pairing, pace, pairs, part);
        for (let draw = 0; draw < count; draw++) {
          const [row, baseline] = pairAt(draw);
          for (let i = 0; i < width; i++)
            values[row * width + i] += shares[baseline] * draws[draw * width + i];
        }
      }
      const outputs = await explainedOutputs(margin, rows, quietly(job));
      return { base: (await learnBackground(job)).base, outputs, values, errors: undefined };
    },

    /** Every row meets the same baselines, so the luck of the draw cancels in the differences between rows. */
    async estimate(rows: Table, drawCount: number, pace: Pace, pairs: boolean, job: Job) {
      const { base, drawBaselines } = await learnBackground(job);
      const outputs = await explainedOutputs(margin, rows, quietly(job));
      const baselines = drawSlots(drawBaselines, drawCount, pace.slots, seededRandom(seed));
      const width = attributionWidth(playerCount, pairs);
      // Pairs do not count towards the output: of a triangle, only the diagonal does.
      const summed = Array.from({ length: playerCount }, (_, i) => attributionWidth(i + 1, pairs) - 1);
      const [values, errors] = [0, 1].map(() => new Float64Array(rows.rowCount * width));
      const step = Math.ceil(heldDraws(pace, width) / drawCount);
      for (let first = 0; first < rows.rowCount; first += step) {
        const count = Math.min(step, rows.rowCount - first);
        const size = count * baselines.length;
        const pairing = { rows: new Int32Array(size), baselines: new Int32Array(size) };
        for (let at = 0; at < count; at++) {
          pairing.rows.fill(first + at, at * baselines.length, (at + 1) * baselines.length);
          pairing.baselines.set(baselines, at * baselines.length);
        }
        const part = partOf(job, first / rows.rowCount, (first + count) / rows.rowCount);
        const draws = await compareDraws(forest, sidesOf(rows), pairing, pace, pairs, part);
        for (let at = 0; at < count; at++) {
          const own = draws.subarray(at * drawCount * width, (at + 1) * drawCount * width);
          const estimate = calibratedMean(own, width, outputs[first + at] - base, summed);
          values.set(estimate.means, (first + at) * width);
          errors.set(estimate.errors, (first + at) * width);
        }
      }
      return { base, outputs, values, errors };
    },

    async summary(rows: Table, options: SummaryOptions, affordable: number, pace: Pace, job: Job) {
      const { base, drawBaselines, scores: known } = await learnBackground(job);
      const scores = rows === background?.rows ? known! : await explainedOutputs(margin, rows, quietly(job));
      const sampler = {
        base,
        drawBaselines,
        affordable,
        slots: pace.slots,
        random: seededRandom(seed),
        compare: (chosen: Int32Array, baselines: Int32Array, part: Job) =>
          compareDraws(forest, sidesOf(rows), { rows: chosen, baselines }, pace, false, part),
      };
      return sampledSummary(sampler, { rows, scores }, options, job);
    },
  };
}
