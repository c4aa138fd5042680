// Which reader serves which estimator, and the estimators that only wrap another.
import { eachMargin } from '../../../core/model/link';
import { withFinalLink } from '../../../core/model/rescore';
import { seeing } from '../../../core/model/witness';
import type { Model } from '../../../core/model/model';
import { checkNesting } from '../../pickle/limits';
import type { PyObject, PyValue } from '../../pickle/values';
import type { Handed } from '../../xgboost/inputs';
import { feed } from '../feed';
import { rawFrame } from '../frame';
import { readerFor, readersByKind, savedSince, unsupported, unsupportedOption } from '../objects';
import { UNREAD_RECORDS } from '../records';
import { columnsEntering, stepsOf, transformInTurn } from '../transformers';
import { knownFunction } from '../transformers/functions';
import { withLaterWitnesses } from '../transformers/index';
import { readVoting } from './averaging';
import { readLightgbmBooster, readLightgbmWrapper, readXgboostBooster, readXgboostWrapper } from './boosters';
import { readCalibratedClassifier } from './calibration';
import { readFixedThreshold, readTunedThreshold } from './decision-threshold';
import { forestReader } from './forest';
import { readGradientBoosting } from './gradient-boosting';
import { readHistGradientBoosting } from './hist-gradient-boosting';
import * as linear from './linear';
import { readPerceptronNetwork } from './perceptron';
import { outlineOf, withDecisionFunction, type Context, type EstimatorReader, type Reading } from './reading';

const readPipeline: EstimatorReader = (pipeline, context) => {
  const steps = stepsOf(pipeline);
  const estimator = steps.pop() ?? null;
  const names = columnsEntering(steps);
  if (!names) return context.read(estimator);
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

type Readers = typeof READERS;

function readAt(depth: number, estimator: PyValue, given: Omit<Context, 'read'>, readers: Readers): Reading {
  checkNesting(depth);
  const [object, read] = readerFor(readers, estimator);
  const { model, response } = read(object, {
    ...given,
    read: (inner, changes) => readAt(depth + 1, inner, { ...given, ...changes }, readers),
  });
  const seed = object.get('random_state');
  const scalesInFloat64 = object.type.kind.startsWith('sklearn.') && !savedSince(object, 8);
  return { model: { ...model, scalesInFloat64, ...(typeof seed === 'number' && { seed }) }, response };
}

export const readEstimator = (estimator: PyValue, handed: Handed): Reading =>
  readAt(0, estimator, { ...handed, prefer: 'probability' }, READERS);

/** These give a model that cannot score, for the sake of its record. */
const RECORD_READERS: Readers = new Map([
  ...READERS,
  ...[...UNREAD_RECORDS].map(([kind, recordsOf]): [string, EstimatorReader] => [
    kind,
    (estimator) => {
      const predict = () => Promise.reject(unsupported(estimator));
      return {
        model: { ...outlineOf(estimator), witnesses: recordsOf(estimator), predict },
        response: 'probability',
      };
    },
  ]),
]);

/** What an estimator that only Python can run has recorded, if it takes this many inputs. */
export function witnessesOfUnread(estimator: PyValue, inputCount: number): Model['witnesses'] {
  const { model } = readAt(0, estimator, { sparse: false, prefer: 'probability' }, RECORD_READERS);
  return model.inputs.length === inputCount ? model.witnesses : undefined;
}
