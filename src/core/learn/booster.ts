import { UNWATCHED, type Job } from '../job';
import { clamp } from '../stats/clamp';
import type { Table } from '../table/table';
import { TreeGrower } from './grower';
import { binExamples } from './histogram';
import {
  gatherExamples,
  learnedModel,
  marginLink,
  startingMargin,
  type Examples,
  type LearnedModel,
  type Training,
} from './training';

/** The defaults are LightGBM's. */
export interface BoosterSettings {
  readonly trees?: number;
  readonly learningRate?: number;
  readonly maxLeaves?: number;
  readonly maxDepth?: number;
  readonly minLeafSize?: number;
  readonly l2?: number;
}

/** Where scores saturate, a Newton step can be absurdly long. */
const MAX_LOG_ODDS_STEP = 10;

/** Histogram gradient boosting on log-loss or squared error. */
export async function fitBooster(
  table: Table,
  training: Training & BoosterSettings,
  job: Job = UNWATCHED,
): Promise<LearnedModel> {
  const { trees = 100, learningRate = 0.1, maxLeaves = 31, maxDepth = Infinity } = training;
  const examples = gatherExamples(table, training);
  const grower = new TreeGrower(await binExamples(table, examples.rows, job), examples, training, {
    maxLeaves,
    maxDepth,
    minLeafSize: training.minLeafSize ?? 20,
    minLeafHessian: 1e-3,
    minGain: 0,
    l2: training.l2 ?? 0,
    categorySmoothing: 10,
  });
  // Sample weights are scaled to a mean of 1, so that the rules above mean the same in any unit.
  const weightUnit = training.weightsAreCounts ? 1 : examples.totalWeight / examples.rows.length;
  const base = startingMargin(training, examples);
  const isBinary = training.task === 'binary';
  // Log-loss keeps each example's odds against, so that a leaf costs one exponential instead of one a row.
  const state = new Float64Array(examples.rows.length).fill(isBinary ? Math.exp(-base) : base);
  const leafValue = (step: number, members: Int32Array) => {
    if (!isBinary) return addTo(state, members, learningRate * step);
    const value = clamp(learningRate * step, -MAX_LOG_ODDS_STEP, MAX_LOG_ODDS_STEP);
    multiply(state, members, Math.exp(-value));
    return value;
  };
  for (let tree = 0; tree < trees; tree++) {
    writeGradients(grower.gradients, state, examples, isBinary, 1 / weightUnit);
    await grower.grow(leafValue, job);
    job.progress((tree + 1) / trees);
    await job.checkpoint();
  }
  const structure = { ...grower.finish(base), ...marginLink(training) };
  return learnedModel(table, training, `Gradient boosting, ${trees} trees`, structure);
}

function addTo(values: Float64Array, places: Int32Array, term: number): number {
  for (let at = 0; at < places.length; at++) values[places[at]] += term;
  return term;
}

function multiply(values: Float64Array, places: Int32Array, factor: number): void {
  for (let at = 0; at < places.length; at++) values[places[at]] *= factor;
}

function writeGradients(
  gradients: Float64Array,
  state: Float64Array,
  { target, weights }: Examples,
  isBinary: boolean,
  weightScale: number,
): void {
  for (let at = 0; at < state.length; at++) {
    const weight = weights[at] * weightScale;
    const score = isBinary ? 1 / (1 + state[at]) : state[at];
    gradients[2 * at] = weight * (score - target[at]);
    gradients[2 * at + 1] = isBinary ? weight * score * (1 - score) : weight;
  }
}
