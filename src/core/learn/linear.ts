import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { UNWATCHED, type Job } from '../job';
import { sigmoid } from '../model/link';
import type { Table } from '../table/table';
import { buildDesign, linearModel, type Design } from './design';
import { addGram } from './gram';
import { gatherExamples, startingMargin, type Examples, type LearnedModel, type Training } from './training';

export interface LinearSettings {
  /** The penalty on standardised numbers and on indicators: scikit-learn's `alpha`, or `1 / C`. 1 unless given. */
  readonly l2?: number;
}

interface Problem {
  readonly design: Design;
  readonly examples: Examples;
  readonly isBinary: boolean;
  readonly l2: number;
  /** Room for each example's share in the Hessian. */
  readonly curvatures: Float64Array;
}

interface Expansion {
  loss: number;
  readonly gradient: Float64Array;
  /** Row by row; only the lower triangle is filled. Empty when it was not asked for. */
  readonly hessian: Float64Array;
}

const MAX_STEPS = 100;
/** A step that promises less than this, per unit of weight, is the last. */
const TOLERANCE = 1e-12;
/** The Hessian costs most, so the last one serves while each step promises this much less than the one before. */
const GOOD_PROGRESS = 0.1;
/** Per unit of weight. A column's indicators sum to the intercept, so without it there is no one solution. */
const LEAST_L2 = 1e-10;
const CHECKPOINT_WORK = 4_000_000;

/** Ridge or logistic regression. */
export async function fitLinear(
  table: Table,
  training: Training & LinearSettings,
  job: Job = UNWATCHED,
): Promise<LearnedModel> {
  const examples = gatherExamples(table, training);
  const design = await buildDesign(table, examples, job);
  const isBinary = training.task === 'binary';
  const l2 = Math.max(training.l2 ?? 1, LEAST_L2 * examples.totalWeight);
  const { terms } = design;
  const start = new Float64Array(terms.length + 1).fill(startingMargin(training, examples), -1);
  const curvatures = new Float64Array(examples.rows.length);
  const coefficients = await minimise({ design, examples, isBinary, l2, curvatures }, start, job);

  return linearModel(table, training, terms, coefficients);
}

/** Newton's method, halving any step that raises the loss. Squared error needs just one. */
async function minimise(problem: Problem, start: Float64Array, job: Job): Promise<Float64Array> {
  let [accepted, acceptedLoss, trial] = [start, Infinity, start];
  let curvature: CholeskyDecomposition | undefined;
  let lastPromised = Infinity;
  for (let round = 0; round < MAX_STEPS; round++) {
    const { loss, gradient, hessian } = await expand(problem, trial, !curvature, job);
    if (loss > acceptedLoss + TOLERANCE * problem.examples.totalWeight) {
      trial = trial.map((value, term) => (value + accepted[term]) / 2);
      curvature = undefined;
      continue;
    }
    [accepted, acceptedLoss] = [trial, loss];
    curvature ??= factorise(hessian, gradient.length);
    const step = curvature.solve(Matrix.columnVector([...gradient])).to1DArray();
    trial = accepted.map((value, term) => value - step[term]);
    const promised = step.reduce((sum, value, term) => sum + value * gradient[term], 0);
    if (!problem.isBinary || promised < TOLERANCE * problem.examples.totalWeight) return trial;
    if (promised > GOOD_PROGRESS * lastPromised && hessian.length === 0) curvature = undefined;
    lastPromised = promised;
    job.progress(1 - 0.8 ** (round + 1));
  }
  return accepted;
}

function factorise(lower: Float64Array, size: number): CholeskyDecomposition {
  const matrix = new Matrix(size, size);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column <= row; column++) {
      matrix.set(row, column, lower[row * size + column]).set(column, row, lower[row * size + column]);
    }
  }
  return new CholeskyDecomposition(matrix);
}

/** The penalised loss at `coefficients`, with its derivatives. */
async function expand(problem: Problem, coefficients: Float64Array, withHessian: boolean, job: Job) {
  const { design, examples, l2 } = problem;
  const size = coefficients.length;
  const hessian = new Float64Array(withHessian ? size * size : 0);
  const expansion: Expansion = { loss: 0, gradient: new Float64Array(size), hessian };
  for (let term = 0; term < size - 1; term++) {
    expansion.loss += (l2 * coefficients[term] ** 2) / 2;
    expansion.gradient[term] = l2 * coefficients[term];
    if (withHessian) hessian[term * size + term] = l2;
  }
  // The intercept is free of the penalty, but its curvature must not vanish where scores saturate.
  if (withHessian && problem.isBinary) hessian[size * size - 1] = LEAST_L2 * examples.totalWeight;
  const block = Math.ceil(CHECKPOINT_WORK / design.width ** 2);
  for (let from = 0; from < examples.rows.length; from += block) {
    addExamples(expansion, problem, coefficients, from, Math.min(from + block, examples.rows.length));
    await job.checkpoint();
  }
  return expansion;
}

function addExamples(
  sums: Expansion,
  problem: Problem,
  coefficients: Float64Array,
  from: number,
  to: number,
) {
  const { width, entryTerms, entryValues } = problem.design;
  const { target, weights } = problem.examples;
  const { gradient, hessian } = sums;
  const { isBinary, curvatures } = problem;
  for (let example = from; example < to; example++) {
    const first = example * width;
    let margin = 0;
    for (let at = first; at < first + width; at++) margin += coefficients[entryTerms[at]] * entryValues[at];
    const score = isBinary ? sigmoid(margin) : margin;
    const slope = weights[example] * (score - target[example]);
    curvatures[example] = weights[example] * (isBinary ? score * (1 - score) : 1);
    if (isBinary) {
      const softplus = margin > 0 ? margin - Math.log(score) : -Math.log(1 - score);
      sums.loss += weights[example] * (softplus - target[example] * margin);
    }
    for (let at = first; at < first + width; at++) gradient[entryTerms[at]] += slope * entryValues[at];
  }
  if (hessian.length > 0) addGram(hessian, problem.design, curvatures, from, to);
}
