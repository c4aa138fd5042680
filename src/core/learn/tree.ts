import { UNWATCHED, type Job } from '../job';
import { identityLink } from '../model/link';
import type { Table } from '../table/table';
import { TreeGrower } from './grower';
import { binExamples, SLOT } from './histogram';
import { gatherExamples, learnedModel, type LearnedModel, type Training } from './training';

/** Without limits, the tree grows until its leaves are pure. */
export interface TreeSettings {
  readonly maxDepth?: number;
  readonly maxLeaves?: number;
  readonly minLeafSize?: number;
}

const LEAST_LEAF_SHARE = 1e-9;
/** A share of the root's squared error below which a difference is only rounding. */
const ROUNDING = 1e-12;

/** CART (Breiman et al. 1984). On an outcome of 0 or 1, squared error ranks splits as Gini impurity does. */
export async function fitTree(
  table: Table,
  training: Training & TreeSettings,
  job: Job = UNWATCHED,
): Promise<LearnedModel> {
  const { maxDepth = Infinity, maxLeaves = Infinity, minLeafSize = 1 } = training;
  const examples = gatherExamples(table, training);
  const { target, weights, targetMean, totalWeight } = examples;
  const squaredError = target.reduce((sum, value, at) => sum + weights[at] * (value - targetMean) ** 2, 0);
  const grower = new TreeGrower(await binExamples(table, examples.rows, job), examples, training, {
    maxDepth,
    maxLeaves,
    minLeafSize,
    minLeafHessian: LEAST_LEAF_SHARE * totalWeight,
    minGain: ROUNDING * squaredError,
    l2: 0,
    categorySmoothing: 0,
  });
  weights.forEach((weight, at) => {
    grower.gradients[at * SLOT] = weight * (targetMean - target[at]);
    grower.gradients[at * SLOT + 1] = weight;
  });
  let leafCount = 0;
  // Summed afresh rather than taken from the step, so that a pure leaf is exactly 0 or 1.
  const leafMean = (_step: number, members: Int32Array) => {
    leafCount++;
    const sum = (term: (at: number) => number) => members.reduce((total, at) => total + term(at), 0);
    return sum((at) => weights[at] * target[at]) / sum((at) => weights[at]);
  };
  await grower.grow(leafMean, job);
  return learnedModel(table, training, `Decision tree, ${leafCount} leaves`, {
    ...grower.finish(0),
    link: identityLink,
    scale: training.task === 'binary' ? 'probability' : 'value',
  });
}
