import type { Job } from '../job';
import { buildDesign, linearModel, type Design } from './design';
import { gatherExamples, type LearnedModel } from './training';
import { weightedSum } from '../stats/sums';
import type { Table } from '../table/table';

const MOST_STEPS = 300;
/** A step that promises less than this, per unit of weight, is not taken. It would change almost no decision. */
const TOLERANCE = 1e-6;
/** The penalty on every coefficient but the intercept, as in `fitLinear`. */
const L2 = 1;
/** About the mean of p(1 − p). */
const USUAL_CURVATURE = 0.15;

/** The gradient of the penalised log-loss. Each example's margin is left in `margins`. */
function gradientAt(design: Design, coefficients: Float64Array, signed: Float64Array, margins: Float64Array) {
  const { width, entryTerms, entryValues } = design;
  const gradient = coefficients.map((value) => L2 * value).fill(0, -1);
  for (let row = 0, first = 0; row < signed.length; row++, first += width) {
    let margin = 0;
    for (let at = first; at < first + width; at++) margin += coefficients[entryTerms[at]] * entryValues[at];
    margins[row] = margin;
    const slope = Math.abs(signed[row]) / (1 + Math.exp(-margin)) - Math.max(signed[row], 0);
    for (let at = first; at < first + width; at++) gradient[entryTerms[at]] += slope * entryValues[at];
  }
  return gradient;
}

const times = (matrix: readonly Float64Array[], vector: Float64Array) =>
  vector.map((_, row) => weightedSum(matrix[row], vector));

/** The BFGS update of an inverse Hessian, after a `step` that changed the gradient by `change`. */
function learnCurvature(inverse: readonly Float64Array[], step: Float64Array, change: Float64Array): void {
  const curvature = weightedSum(step, change);
  if (!(curvature > 0)) return;
  const bent = times(inverse, change);
  const scale = 1 + weightedSum(change, bent) / curvature;
  inverse.forEach((row, i) => {
    for (let j = 0; j < row.length; j++)
      row[j] += (scale * step[i] * step[j] - bent[i] * step[j] - step[i] * bent[j]) / curvature;
  });
}

/**
 * Logistic regression for a run of similar problems on one table. Each starts from the last one's coefficients
 * and curvature, and so takes a few passes over the rows where a fresh fit would factorise Hessians.
 * A problem is a weight for each row, whose sign is its label. No row's `mass` may be 0.
 */
export async function logisticRefitter(table: Table, mass: Float64Array | undefined, job: Job) {
  const training = { task: 'binary', target: new Float64Array(table.rowCount), weights: mass } as const;
  const examples = gatherExamples(table, training);
  const design = await buildDesign(table, examples, job);
  const { terms, width, entryTerms, entryValues } = design;
  const squares = new Float64Array(terms.length + 1);
  for (let at = 0; at < entryTerms.length; at++)
    squares[entryTerms[at]] += examples.weights[Math.floor(at / width)] * entryValues[at] ** 2;
  const inverse = Array.from(squares, (sum, term) =>
    new Float64Array(squares.length).fill(1 / (USUAL_CURVATURE * sum + L2), term, term + 1),
  );
  let coefficients = new Float64Array(squares.length);

  return async (signed: Float64Array): Promise<{ model: LearnedModel; margins: Float64Array }> => {
    const margins = new Float64Array(signed.length);
    let gradient = gradientAt(design, coefficients, signed, margins);
    for (let round = 0, length = 1; round < MOST_STEPS; round++) {
      const step = times(inverse, gradient).map((value) => -length * value);
      const promised = -weightedSum(step, gradient);
      if (length === 1 && promised < TOLERANCE * examples.totalWeight) break;
      const trial = coefficients.map((value, term) => value + step[term]);
      const next = gradientAt(design, trial, signed, margins);
      // The loss is convex, so the slope at the step's end tells whether it went too far.
      const slope = weightedSum(step, next);
      if (slope > promised / 2) length *= promised / (promised + slope);
      else {
        learnCurvature(
          inverse,
          step,
          next.map((value, term) => value - gradient[term]),
        );
        [coefficients, gradient, length] = [trial, next, 1];
      }
      await job.checkpoint();
    }
    return { model: linearModel(table, training, terms, coefficients), margins };
  };
}
