// Which reader serves which transformer, and the transformers that only arrange others.
import { seeing, type TrainingRows, type Witness } from '../../../core/model/witness';
import { checkNesting, corrupt } from '../../pickle/limits';
import { asDict, asList, asNumber, asObject, asText, PyObject, type PyValue } from '../../pickle/values';
import { behindLanes } from '../feed';
import {
  checkWidth,
  computed,
  eachLane,
  fittedColumns,
  LANE_COST,
  laneAt,
  type Frame,
  type TransformerReader,
} from '../frame';
import { namedParts, readerFor, readersByKind } from '../objects';
import { stepWitnesses } from '../records';
import {
  CATEGORY_ENCODERS,
  categoryEncoderColumns,
  encodesTrainingApart,
  isCategoryEncoder,
} from './category-encoders';
import { readDictVectorizer, vectorizedColumns } from './dict-vectorizer';
import * as encoders from './encoders';
import { readFunctionTransformer } from './functions';
import { readMissingIndicator, readSimpleImputer } from './imputers';
import { readNormalizer, readPolynomialFeatures, readProjection } from './mixers';
import * as scalers from './scalers';
import * as selectors from './selectors';

/** Samplers act only during training. */
export const isSampler = (step: PyValue): boolean =>
  step instanceof PyObject &&
  /^imblearn\.(over_sampling|under_sampling|combine|base)\b/.test(step.type.module);

export const passesThrough = (step: PyValue) => step === null || step === 'passthrough' || isSampler(step);

function afterSampler({ type: { module } }: PyObject, frame: Frame): Frame {
  const [adds, removes] = [!module.includes('under_sampling'), !module.includes('over_sampling')];
  const resampled = (rows: TrainingRows): TrainingRows => ({
    ...rows,
    mayBeMore: rows.mayBeMore || adds,
    mayBeFewer: rows.mayBeFewer || removes,
  });
  const uncounted = (later: readonly Witness[]) =>
    seeing(later, resampled)!.map((each) => ({ ...each, rowCount: undefined }));
  return { ...frame, inTraining: frame.inTraining ? () => [] : uncounted };
}

/** The frame's witnesses, after those of what follows it. */
export const withLaterWitnesses = (
  later: readonly Witness[],
  { witnesses = [], inTraining }: Frame,
): Witness[] => [...(inTraining ? inTraining(later) : later), ...witnesses];

/** The columns that leave `transformer` when `frame` enters it. */
export function transform(transformer: PyValue, frame: Frame): Frame {
  if (isSampler(transformer)) return afterSampler(asObject(transformer), frame);
  if (passesThrough(transformer)) return frame;
  const [object, read] = readerFor(READERS, transformer);
  checkNesting(frame.depth);
  const width = object.get('n_features_in_');
  if (typeof width === 'number' && width !== frame.lanes.length) {
    throw corrupt(`${object.type.name} takes ${width} columns but is given ${frame.lanes.length}`);
  }
  const result = read(object, { ...frame, depth: frame.depth + 1 });
  object.allowance.spend((frame.lanes.length + checkWidth(result.lanes.length)) * LANE_COST);
  // A frozen step was fitted elsewhere.
  if (object.type.name === 'FrozenEstimator') return { ...result, witnesses: frame.witnesses };
  const witnesses = withLaterWitnesses(behindLanes(stepWitnesses(object), frame.lanes), result);
  // scikit-learn's TargetEncoder encodes its training rows by cross-fitting.
  const isApart = object.type.kind === 'sklearn.TargetEncoder' || encodesTrainingApart(object);
  return { ...result, witnesses, ...(isApart && { inTraining: () => [] }) };
}

export const transformInTurn = (steps: readonly PyValue[], frame: Frame): Frame =>
  steps.reduce((current: Frame, step) => transform(step, current), frame);

export const stepsOf = (pipeline: PyObject): PyValue[] =>
  namedParts(pipeline, 'steps').map(({ part }) => part);

export const isPipeline = (object: PyObject): boolean =>
  /^(sklearn|imblearn)\.Pipeline$/.test(object.type.kind);

const KEEPS_COLUMNS = /^(FunctionTransformer|Normalizer|Binarizer)$/;

/** The columns that a series of transformers was fitted on. Undefined when they all pass through. */
export function columnsEntering(steps: readonly PyValue[], depth = 0): (string | undefined)[] | undefined {
  checkNesting(depth);
  for (const step of steps) {
    if (step instanceof PyObject && isSampler(step) && step.get('n_features_in_')) return fittedColumns(step);
    if (passesThrough(step) || step === 'drop') continue;
    const [object] = readerFor(READERS, step);
    if (isCategoryEncoder(object)) return categoryEncoderColumns(object);
    if (object.type.name === 'DictVectorizer') return vectorizedColumns(object);
    const inner = innerSteps(object);
    // Earlier releases recorded nothing for a step that learns nothing, so the next one has to tell.
    if (KEEPS_COLUMNS.test(object.type.name) && !object.get('n_features_in_')) continue;
    const columns = inner ? columnsEntering(inner, depth + 1) : fittedColumns(object);
    if (columns) return columns;
  }
  return undefined;
}

function innerSteps(object: PyObject): PyValue[] | undefined {
  if (isPipeline(object)) return stepsOf(object);
  if (object.type.name === 'FrozenEstimator') return [object.require('estimator')];
  return object.type.name === 'FeatureUnion'
    ? namedParts(object, 'transformer_list').map(({ part }) => part)
    : undefined;
}

/** Runs each part of a ColumnTransformer or FeatureUnion on its columns, and sets the results side by side. */
function sideBySide(
  owner: PyObject,
  attribute: string,
  frame: Frame,
  select: (name: PyValue) => Frame,
): Frame {
  const weights = asDict(owner.get('transformer_weights') ?? new Map());
  const isVerbose = owner.get('verbose_feature_names_out') !== false;
  let width = 0;
  const results = namedParts(owner, attribute).flatMap(({ name, part }) => {
    const selected = select(name);
    if (part === 'drop' || selected.lanes.length === 0) return [];
    const weight = weights.get(name);
    const result = transform(part, selected);
    checkWidth((width += result.lanes.length));
    return eachLane(result, (lane) => ({
      ...(weight === undefined ? lane : computed(lane, multiplier(asNumber(weight)))),
      name: isVerbose ? lane.name && `${asText(name)}__${lane.name}` : lane.name,
    }));
  });
  return {
    lanes: results.flatMap(({ lanes }) => lanes),
    sparse: results.some(({ sparse }) => sparse),
    witnesses: [...new Set(results.flatMap(({ witnesses = [] }) => witnesses))],
    inTraining:
      results.findLast(({ inTraining }) => inTraining !== frame.inTraining)?.inTraining ?? frame.inTraining,
    depth: results.reduce((deepest, { depth }) => Math.max(deepest, depth), frame.depth),
  };
}

const multiplier = (factor: number) => (value: number) => value * factor;

const readColumnTransformer: TransformerReader = (transformer, frame) => {
  // However the user chose the columns (names, masks, selectors), fitting resolved them to positions.
  const positions = asDict(transformer.require('_transformer_to_input_indices'));
  const joined = sideBySide(transformer, 'transformers_', frame, (name) => {
    const columns = asList(positions.get(name) ?? []);
    transformer.allowance.spend(columns.length);
    return { ...frame, lanes: columns.map((column) => laneAt(frame, asNumber(column))) };
  });
  return { ...joined, sparse: transformer.get('sparse_output_') === true };
};

const READERS = readersByKind<TransformerReader>([
  [
    'Pipeline imblearn.Pipeline FrozenEstimator',
    (owner, frame) => transformInTurn(innerSteps(owner)!, frame),
  ],
  ['ColumnTransformer', readColumnTransformer],
  ['FeatureUnion', (union, frame) => sideBySide(union, 'transformer_list', frame, () => frame)],
  ['FunctionTransformer', readFunctionTransformer],
  ['SimpleImputer', readSimpleImputer],
  ['MissingIndicator', readMissingIndicator],
  ['StandardScaler', scalers.readStandardScaler],
  ['RobustScaler', scalers.readRobustScaler],
  ['MinMaxScaler', scalers.readMinMaxScaler],
  ['MaxAbsScaler', scalers.readMaxAbsScaler],
  ['Binarizer', scalers.readBinarizer],
  ['PowerTransformer', scalers.readPowerTransformer],
  ['QuantileTransformer', scalers.readQuantileTransformer],
  ['OneHotEncoder', encoders.readOneHotEncoder],
  ['OrdinalEncoder', encoders.readOrdinalEncoder],
  ['TargetEncoder', encoders.readTargetEncoder],
  ['DictVectorizer', readDictVectorizer],
  ...CATEGORY_ENCODERS,
  ['KBinsDiscretizer', encoders.readKBinsDiscretizer],
  ['RFE RFECV SequentialFeatureSelector', selectors.readSupportMask],
  ['VarianceThreshold', selectors.readVarianceThreshold],
  ['SelectFpr', selectors.readSelectFpr],
  ['SelectFwe', selectors.readSelectFwe],
  ['SelectFdr', selectors.readSelectFdr],
  ['SelectKBest', selectors.readSelectKBest],
  ['SelectPercentile', selectors.readSelectPercentile],
  ['SelectFromModel', selectors.readSelectFromModel],
  ['PCA IncrementalPCA TruncatedSVD', readProjection],
  ['Normalizer', readNormalizer],
  ['PolynomialFeatures', readPolynomialFeatures],
]);
