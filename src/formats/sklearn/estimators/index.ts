// Which reader serves which estimator, and the estimators that only wrap another.
import { eachMargin } from '../../../core/model/link';
import { withFinalLink } from '../../../core/model/rescore';
import { seeing } from '../../../core/model/witness';
import { checkNesting } from '../../pickle/limits';
import type { PyObject, PyValue } from '../../pickle/values';
import type { Handed } from '../../xgboost/inputs';
import { feed } from '../feed';
import { rawFrame } from '../frame';
import { readerFor, readersByKind, savedSince, unsupportedOption } from '../objects';
import { readStatsmodels, STATSMODELS_RESULTS } from '../statsmodels/results';
import { columnsEntering, passesThrough, stepsOf, transformInTurn } from '../transformers';
import { knownFunction } from '../transformers/functions';
import { withLaterWitnesses } from '../transformers/index';
import { readAdaBoostClassifier, readAdaBoostRegressor } from './adaboost';
import { readVoting } from './averaging';
import { readBagging } from './bagging';
import { readCategoricalBayes, readCountingBayes, readGaussianBayes } from './naive-bayes';
import { readNeighbours } from './neighbours';
import { readStacking } from './stacking';
import { readSupportVectors } from './support-vectors';
import {
  readCatboostWrapper,
  readLightgbmBooster,
  readLightgbmWrapper,
  readXgboostBooster,
  readXgboostWrapper,
} from './boosters';
import { readCalibratedClassifier } from './calibration';
import { readFixedThreshold, readTunedThreshold } from './decision-threshold';
import { forestReader } from './forest';
import { readGradientBoosting } from './gradient-boosting';
import { readHistGradientBoosting } from './hist-gradient-boosting';
import * as linear from './linear';
import { readPerceptronNetwork } from './perceptron';
import { asChoices, withDecisionFunction, type Context, type EstimatorReader, type Reading } from './reading';

const readPipeline: EstimatorReader = (pipeline, context) => {
  const steps = stepsOf(pipeline);
  const estimator = steps.pop() ?? null;
  if (steps.every(passesThrough) && !columnsEntering(steps)) return context.read(estimator);
  const names = columnsEntering(steps) ?? context.read(estimator).model.inputs.map(({ name }) => name);
  const frame = transformInTurn(steps, { ...rawFrame(names, context.isFloat32), sparse: context.sparse });
  const { model, response } = context.read(estimator, { sparse: frame.sparse });
  const fed = feed(names, frame.lanes, model);
  return { model: { ...fed, witnesses: withLaterWitnesses(fed.witnesses ?? [], frame) }, response };
};

const readTransformedTarget: EstimatorReader = (owner, context) => {
  const transformer = owner.object('transformer_');
  if (transformer.type.kind !== 'sklearn.FunctionTransformer') throw unsupportedOption(owner, 'transformer');
  const inverse = knownFunction(transformer, 'inverse_func', 'inv_kw_args');
  const reading = context.read(owner.require('regressor_'));
  if (!inverse) return reading;
  const witnesses = seeing(reading.model.witnesses, (rows) => ({ ...rows, target: undefined }));
  return { ...reading, model: withFinalLink({ ...reading.model, witnesses }, eachMargin(inverse)) };
};

const wrapperOf =
  (attribute: string): EstimatorReader =>
  (owner, context) =>
    context.read(owner.require(attribute));

const READERS = readersByKind<EstimatorReader>([
  ['Pipeline imblearn.Pipeline', readPipeline],
  ['GridSearchCV RandomizedSearchCV HalvingGridSearchCV HalvingRandomSearchCV', wrapperOf('best_estimator_')],
  ['FrozenEstimator', wrapperOf('estimator')],
  ['TransformedTargetRegressor', readTransformedTarget],
  ['CalibratedClassifierCV', readCalibratedClassifier],
  ['FixedThresholdClassifier', readFixedThreshold],
  ['TunedThresholdClassifierCV', readTunedThreshold],
  ['VotingClassifier VotingRegressor', readVoting],
  ['StackingClassifier StackingRegressor', readStacking],
  ['BaggingClassifier BaggingRegressor', readBagging],
  ['AdaBoostClassifier', readAdaBoostClassifier],
  ['AdaBoostRegressor', readAdaBoostRegressor],
  ['SVC NuSVC SVR NuSVR', readSupportVectors],
  ['KNeighborsClassifier KNeighborsRegressor', readNeighbours],
  ['GaussianNB', readGaussianBayes],
  ['MultinomialNB ComplementNB BernoulliNB', readCountingBayes],
  ['CategoricalNB', readCategoricalBayes],
  ['LogisticRegression LogisticRegressionCV', withDecisionFunction(linear.readLogisticRegression)],
  ['SGDClassifier', withDecisionFunction(linear.readSgdClassifier)],
  ['LinearDiscriminantAnalysis', withDecisionFunction(linear.readDiscriminantAnalysis)],
  [
    'RidgeClassifier RidgeClassifierCV LinearSVC Perceptron PassiveAggressiveClassifier',
    linear.readMarginClassifier,
  ],
  [
    `LinearRegression Ridge RidgeCV Lasso LassoCV ElasticNet ElasticNetCV Lars LarsCV LassoLars LassoLarsCV
     LassoLarsIC OrthogonalMatchingPursuit OrthogonalMatchingPursuitCV BayesianRidge ARDRegression SGDRegressor
     HuberRegressor QuantileRegressor TheilSenRegressor PassiveAggressiveRegressor LinearSVR`,
    linear.readLinearRegressor,
  ],
  ['PoissonRegressor GammaRegressor TweedieRegressor', linear.readGeneralisedLinear],
  ['DecisionTreeClassifier DecisionTreeRegressor', forestReader('1.3')],
  [
    'RandomForestClassifier RandomForestRegressor imblearn.BalancedRandomForestClassifier',
    forestReader('1.4'),
  ],
  ['ExtraTreeClassifier ExtraTreeRegressor ExtraTreesClassifier ExtraTreesRegressor', forestReader('1.6')],
  ['GradientBoostingClassifier GradientBoostingRegressor', withDecisionFunction(readGradientBoosting)],
  [
    'HistGradientBoostingClassifier HistGradientBoostingRegressor',
    withDecisionFunction(readHistGradientBoosting),
  ],
  ['MLPClassifier MLPRegressor', readPerceptronNetwork],
  [
    'xgboost.XGBClassifier xgboost.XGBRegressor xgboost.XGBRFClassifier xgboost.XGBRFRegressor xgboost.XGBRanker',
    readXgboostWrapper,
  ],
  [STATSMODELS_RESULTS, readStatsmodels],
  ['xgboost.Booster', readXgboostBooster],
  ['lightgbm.LGBMClassifier lightgbm.LGBMRegressor lightgbm.LGBMRanker', readLightgbmWrapper],
  ['lightgbm.Booster', readLightgbmBooster],
  [
    'catboost.CatBoostClassifier catboost.CatBoostRegressor catboost.CatBoostRanker catboost.CatBoost',
    readCatboostWrapper,
  ],
]);

export const isKnownEstimator = (object: PyObject): boolean => READERS.has(object.type.kind);

function readAt(depth: number, estimator: PyValue, given: Omit<Context, 'read'>): Reading {
  checkNesting(depth);
  const [object, read] = readerFor(READERS, estimator);
  const { model, response } = read(object, {
    ...given,
    read: (inner, changes) => readAt(depth + 1, inner, { ...given, ...changes }),
  });
  const seed = object.get('random_state');
  const scalesInFloat64 = object.type.kind.startsWith('sklearn.') && !savedSince(object, '1.8');
  return { model: { ...model, scalesInFloat64, ...(typeof seed === 'number' && { seed }) }, response };
}

/** With `decisions`, a classifier scores 1 for the class that its `predict` chooses, and otherwise 0. */
export function readEstimator(estimator: PyValue, handed: Handed, decisions = false): Reading {
  const reading = readAt(0, estimator, { ...handed, prefer: decisions ? 'choice' : 'probability' });
  return decisions ? { ...reading, model: asChoices(reading.model) } : reading;
}
