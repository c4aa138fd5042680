import { UNWATCHED, type Job } from '../job';
import { sigmoid } from '../model/link';
import type { Table } from '../table/table';
import { TreeGrower } from './grower';
import { binExamples, SLOT } from './histogram';
import { gatherExamples, learnedModel, marginLink, startingMargin } from './training';
import type { Examples, LearnedModel, Training } from './training';

/** The defaults are LightGBM's. */
export interface BoosterSettings {
  readonly trees?: number;
  readonly learningRate?: number;
  readonly maxLeaves?: number;
  readonly maxDepth?: number;
  readonly minLeafSize?: number;
  readonly l2?: number;
}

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
  const margins = new Float64Array(examples.rows.length).fill(base);
  const leafValue = (step: number, members: Int32Array) => {
    const value = learningRate * step;
    for (let at = 0; at < members.length; at++) margins[members[at]] += value;
    return value;
  };
  for (let tree = 0; tree < trees; tree++) {
    writeGradients(grower.gradients, margins, examples, training.task === 'binary', 1 / weightUnit);
    await grower.grow(leafValue, job);
    job.progress((tree + 1) / trees);
    await job.checkpoint();
  }
  const structure = { ...grower.finish(base), ...marginLink(training) };
  return learnedModel(table, training, `Gradient boosting, ${trees} trees`, structure);
}

function writeGradients(
  gradients: Float64Array,
  margins: Float64Array,
  { target, weights }: Examples,
  isBinary: boolean,
  weightScale: number,
): void {
  for (let at = 0; at < margins.length; at++) {
    const weight = weights[at] * weightScale;
    const score = isBinary ? sigmoid(margins[at]) : margins[at];
    gradients[at * SLOT] = weight * (score - target[at]);
    gradients[at * SLOT + 1] = isBinary ? weight * score * (1 - score) : weight;
  }
}
