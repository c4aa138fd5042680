// Which reader serves which estimator, and the estimators that only wrap another.
import { eachMargin } from '../../../core/model/link';
import { withFinalLink } from '../../../core/model/rescore';
import { checkNesting } from '../../pickle/limits';
import type { PyObject, PyValue } from '../../pickle/values';
import { feed } from '../feed';
import { rawFrame } from '../frame';
import { readerFor, readersByKind, unsupportedOption } from '../objects';
import { columnsEntering, stepsOf, transformInTurn } from '../transformers';
import { knownFunction } from '../transformers/functions';
import { readVoting } from './averaging';
import { readLightgbmBooster, readLightgbmWrapper, readXgboostBooster, readXgboostWrapper } from './boosters';
import { readCalibratedClassifier } from './calibration';
import { readFixedThreshold, readTunedThreshold } from './decision-threshold';
import { forestReader } from './forest';
import { readGradientBoosting } from './gradient-boosting';
import { readHistGradientBoosting } from './hist-gradient-boosting';
import * as linear from './linear';
import { readPerceptronNetwork } from './perceptron';
import { withDecisionFunction, type Context, type EstimatorReader, type Reading } from './reading';

const readPipeline: EstimatorReader = (pipeline, context) => {
  const steps = stepsOf(pipeline);
  const estimator = steps.pop() ?? null;
  const names = columnsEntering(steps);
  if (!names) return context.read(estimator);
  const frame = transformInTurn(steps, { ...rawFrame(names), sparse: context.sparse });
  const { model, response } = context.read(estimator, { sparse: frame.sparse });
  return { model: feed(names, frame.lanes, model), response };
};

const readTransformedTarget: EstimatorReader = (owner, context) => {
  const transformer = owner.object('transformer_');
  if (transformer.type.kind !== 'sklearn.FunctionTransformer') throw unsupportedOption(owner, 'transformer');
  const inverse = knownFunction(transformer, 'inverse_func', 'inv_kw_args');
  const reading = context.read(owner.require('regressor_'));
  return inverse ? { ...reading, model: withFinalLink(reading.model, eachMargin(inverse)) } : reading;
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
  ['DecisionTreeClassifier DecisionTreeRegressor', forestReader(3)],
  ['RandomForestClassifier RandomForestRegressor imblearn.BalancedRandomForestClassifier', forestReader(4)],
  ['ExtraTreeClassifier ExtraTreeRegressor ExtraTreesClassifier ExtraTreesRegressor', forestReader(6)],
  ['GradientBoostingClassifier GradientBoostingRegressor', withDecisionFunction(readGradientBoosting)],
  [
    'HistGradientBoostingClassifier HistGradientBoostingRegressor',
    withDecisionFunction(readHistGradientBoosting),
  ],
  ['MLPClassifier MLPRegressor', readPerceptronNetwork],
  [
    'xgboost.XGBClassifier xgboost.XGBRegressor xgboost.XGBRFClassifier xgboost.XGBRFRegressor',
    readXgboostWrapper,
  ],
  ['xgboost.Booster', readXgboostBooster],
  ['lightgbm.LGBMClassifier lightgbm.LGBMRegressor', readLightgbmWrapper],
  ['lightgbm.Booster', readLightgbmBooster],
]);

export const isKnownEstimator = (object: PyObject): boolean => READERS.has(object.type.kind);

function readAt(depth: number, estimator: PyValue, { sparse, prefer }: Omit<Context, 'read'>): Reading {
  checkNesting(depth);
  const [object, read] = readerFor(READERS, estimator);
  return read(object, {
    sparse,
    prefer,
    read: (inner, changes) => readAt(depth + 1, inner, { sparse, prefer, ...changes }),
  });
}

/** `sparse` says whether the steps before it hand it a sparse matrix. */
export const readEstimator = (estimator: PyValue, sparse: boolean): Reading =>
  readAt(0, estimator, { sparse, prefer: 'probability' });
