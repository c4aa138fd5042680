import { logit } from '../../../core/model/link';
import { treeWitness } from '../../../core/proof/trees';
import { clamp } from '../../../core/stats/clamp';
import { sumOf } from '../../../core/stats/sums';
import { asObject, type PyObject } from '../../pickle/values';
import { savedSince, unsupportedOption } from '../objects';
import { gaplessFeatures } from './features';
import { countOfTrees } from './forest';
import {
  HALF_LOG_ODDS,
  logOddsOutput,
  outlineOf,
  PLAIN_VALUE,
  readingOf,
  type EstimatorReader,
  type Outline,
} from './reading';
import { readTrees } from './tree';

/** The margins before the first tree, which the file holds as a dummy estimator's mean or class shares. */
function initialMargins(estimator: PyObject, { classes, outputCount }: Outline): ArrayLike<number> {
  if (estimator.get('init_') === 'zero') return new Float64Array(outputCount);
  const init = estimator.object('init_');
  // Before scikit-learn 0.21 it had first guesses of its own. That of several classes held their plain shares.
  const guess =
    /^sklearn\.\w+Estimator$/.test(init.type.kind) &&
    ['prior', 'priors', 'mean', 'quantile'].find((name) => init.get(name) !== undefined);
  if (guess) return init.numbers(guess, outputCount);
  if (init.type.kind === 'sklearn.DummyRegressor' && !classes) return init.numbers('constant_', 1);
  if (init.type.kind !== 'sklearn.DummyClassifier' || init.get('strategy') !== 'prior') {
    throw unsupportedOption(estimator, 'init');
  }
  const priors = init
    .numbers('class_prior_', classes?.length)
    .map((prior) => clamp(prior, Number.EPSILON, 1 - Number.EPSILON));
  if (outputCount === 1) return [logit(priors[1]) * (estimator.get('loss') === 'exponential' ? 0.5 : 1)];
  const logarithms = priors.map(Math.log);
  const centre = savedSince(estimator, '1.4') ? sumOf(logarithms) / outputCount : 0;
  return logarithms.map((value) => value - centre);
}

export const readGradientBoosting: EstimatorReader = (estimator) => {
  const trees = estimator.list('estimators_').map(asObject);
  const outline = outlineOf(estimator, countOfTrees(trees.length));
  const { predictor, rowCounts } = readTrees(trees, {
    base: initialMargins(estimator, outline),
    featureCount: outline.inputs.length,
    factorOf: () => estimator.number('learning_rate'),
  });
  const classifierOutput = estimator.get('loss') === 'exponential' ? HALF_LOG_ODDS : logOddsOutput(outline);
  const output = outline.classes ? classifierOutput : PLAIN_VALUE;
  // Unlike the others, it gives a margin of exactly zero to the second class.
  const threshold = savedSince(estimator, '1.4') ? undefined : outline.threshold;
  const features = gaplessFeatures(estimator, outline);
  const isSubsampled = estimator.get('subsample') !== 1 || estimator.get('n_iter_no_change') !== undefined;
  const witnesses = [treeWitness({ features, trees: predictor, covers: rowCounts, isSubsampled })];
  return readingOf({ ...outline, threshold, witnesses }, { features, predictor, ...output });
};
