import type { LinearForm } from '../../core/model/linear';
import { sigmoid, softmaxLink } from '../../core/model/link';
import { fittedOn, type Witness } from '../../core/model/witness';
import { linearWitness, type LinearRecord } from '../../core/proof/linear';
import { categoryWitness, statisticWitness } from '../../core/proof/statistics';
import { NdArray } from '../pickle/ndarray';
import { asArray, asNumber, type PyObject } from '../pickle/values';
import { asCell, readersByKind, savedSince } from './objects';
import { countedCategories, MEAN_ENCODERS } from './transformers/category-encoders';

// What fitted objects other than trees recorded of their training.

/** A parameter on its way out holds the word "deprecated". */
function optionalNumber(object: PyObject, attribute: string): number | undefined {
  const value = object.get(attribute);
  return typeof value === 'number' ? value : value instanceof NdArray ? value.numbers().at(0) : undefined;
}

/** With gaps or weights, it is not a count of rows. */
function rowsSeen(scaler: PyObject): number | undefined {
  const seen = scaler.get('n_samples_seen_') ? scaler.numbers('n_samples_seen_') : [];
  return seen.length === 1 && scaler.get('feature_range') ? seen[0] : undefined;
}

const statistic = (name: Parameters<typeof statisticWitness>[0], object: PyObject, attribute: string) =>
  object.get(attribute)
    ? [fittedOn(rowsSeen(object), statisticWitness(name, object.numbers(attribute), object.type.name))]
    : [];

const learntCategories = (encoder: PyObject) =>
  encoder.get('categories') === 'auto'
    ? [
        categoryWitness(
          encoder.list('categories_').map((known) => asArray(known).items().map(asCell)),
          encoder.type.name,
        ),
      ]
    : [];

const STEP_RECORDS = readersByKind<(step: PyObject) => Witness[]>([
  ['StandardScaler', (scaler) => statistic('mean', scaler, 'mean_')],
  ['RobustScaler', (scaler) => statistic('median', scaler, 'center_')],
  [
    'MinMaxScaler',
    (scaler) => [...statistic('minimum', scaler, 'data_min_'), ...statistic('maximum', scaler, 'data_max_')],
  ],
  [
    'SimpleImputer',
    (imputer) => {
      const [strategy, mark] = [imputer.get('strategy'), imputer.get('missing_values')];
      return (strategy === 'mean' || strategy === 'median') && Number.isNaN(mark)
        ? statistic(strategy, imputer, 'statistics_')
        : [];
    },
  ],
  ['OneHotEncoder OrdinalEncoder', learntCategories],
  [MEAN_ENCODERS, countedCategories],
]);

export const stepWitnesses = (step: PyObject): Witness[] => STEP_RECORDS.get(step.type.kind)?.(step) ?? [];

function classWeightsOf(estimator: PyObject): LinearRecord['classWeights'] {
  const given = estimator.get('class_weight');
  if (!(given instanceof Map)) return given === 'balanced' ? given : undefined;
  const byLabel = new Map([...given].map(([label, weight]) => [String(asCell(label)), asNumber(weight)]));
  return estimator.list('classes_').map((label) => byLabel.get(String(asCell(label))) ?? 1);
}

/** Before scikit-learn 1.8 `penalty` chose, and since then `l1_ratio` does. */
function l1Share(estimator: PyObject): number | undefined {
  const penalty = estimator.get('penalty');
  if (penalty === 'l1' || penalty === 'l2') return Number(penalty === 'l1');
  return penalty === 'none' || (penalty === undefined && !savedSince(estimator, '1.10'))
    ? undefined
    : (optionalNumber(estimator, 'l1_ratio') ?? 0);
}

function logisticSlope(margins: Float64Array, target: number): number {
  if (margins.length === 1) return sigmoid(margins[0]) - target;
  const shares = new Float64Array(margins.length);
  softmaxLink(margins, shares);
  return shares[shares.length - 1] - Number(target === shares.length - 1);
}

export function logisticWitnesses(estimator: PyObject, form: LinearForm): Witness[] {
  const [inverse, alpha, stop, rounds, mostRounds] = ['C', 'alpha', 'tol', 'n_iter_', 'max_iter'].map(
    (name) => optionalNumber(estimator, name),
  );
  // scikit-learn 1.10 has `alpha` in place of `C`.
  const strength = inverse === undefined ? alpha : 1 / inverse;
  if (strength === undefined || stop === undefined || rounds === undefined || mostRounds === undefined)
    return [];
  const [solver, share] = [estimator.get('solver_') ?? estimator.get('solver'), l1Share(estimator)];
  const isLiblinear = solver === 'liblinear';
  const isStochastic = solver === 'sag' || solver === 'saga';
  if (
    isLiblinear &&
    (estimator.get('dual') === true || (optionalNumber(estimator, 'intercept_scaling') ?? 1) !== 1)
  )
    return [];
  // The other solvers also stop when the loss stalls: in float32, and before scikit-learn 1.4.
  const mayStall = !savedSince(estimator, '1.4') || form.isFloat32;
  const isExact = rounds < mostRounds && (isLiblinear || !mayStall);
  const record: LinearRecord = {
    form,
    slope: logisticSlope,
    penalties: () =>
      share === undefined ? { l1: 0, l2: 0 } : { l1: share * strength, l2: (1 - share) * strength },
    interceptPenalty: !estimator.get('fit_intercept') ? undefined : isLiblinear ? strength : 0,
    classWeights: classWeightsOf(estimator),
    tolerance: stop,
    relativeTo: isLiblinear ? 'classes' : undefined,
    leastGain: solver === 'lbfgs' ? 64 * Number.EPSILON : undefined,
    fit: isStochastic || share ? 'unknown' : isExact ? 'exact' : 'rough',
  };
  return [linearWitness(record)];
}

export function leastSquaresWitnesses(estimator: PyObject, form: LinearForm): Witness[] {
  const family = /^(LinearRegression|Ridge|Lasso|ElasticNet)(CV)?$/.exec(estimator.type.name)?.[1];
  // `normalize` penalised the weights of rescaled columns.
  const isRescaled = estimator.get('normalize') === true && family !== 'LinearRegression';
  if (!family || estimator.get('positive') || isRescaled) return [];
  const alpha = optionalNumber(estimator, 'alpha_') ?? optionalNumber(estimator, 'alpha') ?? 0;
  const share = optionalNumber(estimator, 'l1_ratio_') ?? optionalNumber(estimator, 'l1_ratio') ?? 1;
  const isDescended = family === 'Lasso' || family === 'ElasticNet';
  // A sparse matrix is solved by iteration, and only conjugate gradients stop at a known slope.
  const isConjugate = estimator.get('solver_') === 'sparse_cg' && estimator.get('max_iter') === undefined;
  const isDirect =
    estimator.get('singular_') !== undefined ||
    ['cholesky', 'svd'].some((name) => name === estimator.get('solver_'));
  const record: LinearRecord = {
    form,
    slope: ([prediction], target) => prediction - target,
    penalties: (total) =>
      isDescended ? { l1: total * alpha * share, l2: total * alpha * (1 - share) } : { l1: 0, l2: alpha },
    interceptPenalty: estimator.get('fit_intercept') ? 0 : undefined,
    tolerance: isConjugate ? estimator.number('tol') : 0,
    relativeTo: 'target',
    fit: (isDirect || isConjugate) && !form.isFloat32 ? 'exact' : 'rough',
  };
  return [linearWitness(record)];
}
