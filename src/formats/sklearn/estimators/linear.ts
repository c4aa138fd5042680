import type { LinearForm } from '../../../core/model/linear';
import {
  eachMargin,
  exponentialLink,
  identityLink,
  logisticLink,
  sigmoid,
  type Link,
} from '../../../core/model/link';
import type { Witness } from '../../../core/model/witness';
import { clamp } from '../../../core/stats/clamp';
import { corrupt } from '../../pickle/limits';
import { PyObject } from '../../pickle/values';
import { savedSince, unsupportedOption } from '../objects';
import { leastSquaresWitnesses, logisticWitnesses } from '../records';
import { plainFeatures } from './features';
import {
  asDecision,
  HALF_LOG_ODDS,
  logOddsOutput,
  normalised,
  outlineOf,
  PLAIN_VALUE,
  readingOf,
  severalTargets,
  type EstimatorReader,
  type Outline,
  type Output,
} from './reading';

/** `outputOf` gives undefined for a classifier that has no probabilities. */
const linearReader =
  (
    outputOf: (estimator: PyObject, outline: Outline) => Output | undefined,
    witnessesOf?: (estimator: PyObject, form: LinearForm) => Witness[],
  ): EstimatorReader =>
  (estimator) => {
    const outline = outlineOf(estimator);
    const { outputCount, inputs } = outline;
    if (estimator.get('coef_') instanceof PyObject) throw unsupportedOption(estimator, 'sparse coef_');
    if (estimator.array('coef_').length > outputCount * inputs.length) throw severalTargets(estimator);
    const coefficients = estimator.numbers('coef_', outputCount * inputs.length);
    // Without an intercept, some classes store a single zero.
    const intercepts = estimator.numbers('intercept_');
    const base = new Float64Array(outputCount).map(
      (_, margin) => intercepts[intercepts.length === 1 ? 0 : margin],
    );
    if (![coefficients, base].every((values) => values.every(Number.isFinite)))
      throw corrupt('a weight is no number');
    const weights = Array.from(base, (_, margin) =>
      coefficients.subarray(margin * inputs.length, (margin + 1) * inputs.length),
    );
    const output = outputOf(estimator, outline);
    const isFloat32 = estimator.array('coef_').dtype.size === 4;
    const predictor: LinearForm = { kind: 'linear', base, weights, isFloat32 };
    // Several classes set one against the rest, or two under a softmax, have another loss than the one that is tested.
    const witnesses =
      output === ONE_VERSUS_REST || output === HALF_LOG_ODDS
        ? undefined
        : witnessesOf?.(estimator, predictor);
    const reading = readingOf(
      { ...outline, witnesses },
      {
        features: plainFeatures(outline),
        predictor,
        ...(output ?? { link: identityLink, scale: 'margin' }),
      },
    );
    return output ? reading : asDecision(reading);
  };

const ONE_VERSUS_REST: Output = { link: normalised(logisticLink), scale: 'log-odds' };

export const readLinearRegressor = linearReader(() => PLAIN_VALUE, leastSquaresWitnesses);
export const readMarginClassifier = linearReader(() => undefined);
export const readDiscriminantAnalysis = linearReader((estimator, outline) =>
  outline.task === 'binary' || savedSince(estimator, '0.21') ? logOddsOutput(outline) : ONE_VERSUS_REST,
);

export const readLogisticRegression = linearReader((estimator, outline) => {
  const [scheme, solver] = [estimator.get('multi_class'), estimator.get('solver')];
  // A softmax over (-margin, margin).
  if (outline.task === 'binary')
    return scheme === 'multinomial' && savedSince(estimator, '0.20') ? HALF_LOG_ODDS : logOddsOutput(outline);
  const onlyBinarySolver =
    solver === 'liblinear' || (solver === 'newton-cholesky' && !savedSince(estimator, '1.6'));
  return scheme === 'ovr' || (scheme !== 'multinomial' && onlyBinarySolver)
    ? ONE_VERSUS_REST
    : logOddsOutput(outline);
}, logisticWitnesses);

const clippedShares = normalised(eachMargin((margin) => (clamp(margin, -1, 1) + 1) / 2));

/** Clipping often ties classes that `predict` tells apart, so a trace of each margin is kept. */
const huberLink: Link = (margins, scores) => {
  clippedShares(margins, scores);
  if (scores.length > 1) margins.forEach((margin, output) => (scores[output] += 1e-10 * sigmoid(margin)));
};

export const readSgdClassifier = linearReader((estimator) => {
  const loss = estimator.get('loss');
  if (loss === 'modified_huber') return { link: huberLink, scale: 'margin' };
  return loss === 'log_loss' || loss === 'log' ? ONE_VERSUS_REST : undefined;
});

/** Poisson and gamma regressors have neither attribute, and always use the logarithm. */
export const readGeneralisedLinear = linearReader((estimator) => {
  const link = estimator.get('link');
  const isIdentity = link === 'identity' || (link === 'auto' && estimator.number('power') <= 0);
  return isIdentity ? PLAIN_VALUE : { link: exponentialLink, scale: 'log-value' };
});
