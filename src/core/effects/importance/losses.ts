import { InputError } from '../../errors';
import { weightedVariance } from '../../stats/sums';

export const METRICS = ['accuracy', 'log-loss', 'r2', 'change'] as const;
export type Metric = (typeof METRICS)[number];

/** What the scores from `at` cost, as the answer for `row`. */
export type Loss = (scores: Float64Array, at: number, row: number) => number;

const LEAST_CHANCE = Number.EPSILON;

/** `classes` holds each row's true output. A binary model decides for class 1 from `threshold`. */
export function errorLoss(classes: Float64Array, outputCount: number, threshold: number): Loss {
  if (outputCount === 1) return (scores, at, row) => +(+(scores[at] >= threshold) !== classes[row]);
  return (scores, at, row) => {
    let chosen = 0;
    for (let output = 1; output < outputCount; output++)
      if (scores[at + output] > scores[at + chosen]) chosen = output;
    return +(chosen !== classes[row]);
  };
}

export const logLoss =
  (classes: Float64Array, outputCount: number): Loss =>
  (scores, at, row) => {
    const chance = outputCount > 1 ? scores[at + classes[row]] : classes[row] ? scores[at] : 1 - scores[at];
    return -Math.log(Math.max(chance, LEAST_CHANCE));
  };

/** Its mean is 1 − R². */
export function unexplainedLoss(truth: Float64Array, weights: Float64Array): Loss {
  const variance = weightedVariance(truth, weights);
  if (!(variance > 0)) throw new InputError('The label is the same in every row, so R² is undefined.');
  return (scores, at, row) => (scores[at] - truth[row]) ** 2 / variance;
}

/** How far one output lies from the rows' own scores. It needs no label. */
export const changeLoss =
  (own: Float64Array, output: number): Loss =>
  (scores, at, row) =>
    Math.abs(scores[at + output] - own[row]);
