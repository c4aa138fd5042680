// What statsmodels' `fit` returns: coefficients, and the model with its training data unless that was removed.
import { InputError } from '../../../core/errors';
import type { LinearForm } from '../../../core/model/linear';
import { eachMargin, sigmoid } from '../../../core/model/link';
import { confirmingOnly, fittedOn, type Witness } from '../../../core/model/witness';
import { linearWitness } from '../../../core/proof/linear';
import { keptRowsWitness } from '../../../core/proof/statistics';
import { countTo } from '../../../core/stats/indices';
import { normalCdf } from '../../../core/stats/normal';
import { assembleModel, LOG_VALUE, LOGISTIC, SOFTMAX, VALUE, type Objective } from '../../booster/objective';
import { corrupt } from '../../pickle/limits';
import { pandasTable, textList } from '../../pickle/pandas';
import { asDict, asList, type PyObject } from '../../pickle/values';
import type { EstimatorReader } from '../estimators/reading';
import { feed } from '../feed';
import { checkWidth, LANE_COST } from '../frame';
import { asLabel, unsupported, unsupportedOption } from '../objects';
import { formulaLanes } from './formula';

const MOST_COMPARED_ROWS = 2000;

const inverted = (task: Objective['task'], inverse: (margin: number) => number): Objective => ({
  task,
  link: eachMargin(inverse),
  scale: 'margin',
});

const PROBIT = inverted('binary', normalCdf);

/** By class name in lower case, without underscores, which covers the old spellings too. */
const LINKS = new Map<string, Objective>([
  ['logit', LOGISTIC],
  ['probit', PROBIT],
  ['cloglog', inverted('binary', (margin) => -Math.expm1(-Math.exp(margin)))],
  ['loglog', inverted('binary', (margin) => Math.exp(-Math.exp(-margin)))],
  ['identity', VALUE],
  ['log', LOG_VALUE],
  ['sqrt', inverted('regression', (margin) => margin ** 2)],
  ['inversepower', inverted('regression', (margin) => 1 / margin)],
]);

const OBJECTIVES = new Map<string, Objective>([
  ['Logit', LOGISTIC],
  ['Probit', PROBIT],
  ['MNLogit', SOFTMAX],
  ['Poisson', LOG_VALUE],
  ...['OLS', 'WLS', 'GLS', 'RLM', 'QuantReg'].map((name) => [name, VALUE] as const),
]);

function objectiveOf(model: PyObject): Objective {
  if (!model.type.kind.startsWith('statsmodels.')) throw unsupported(model);
  if (model.type.name !== 'GLM') {
    const objective = OBJECTIVES.get(model.type.name);
    if (!objective) throw unsupported(model);
    return objective;
  }
  const family = model.object('family');
  const objective = LINKS.get(family.object('_link').type.name.toLowerCase().replaceAll('_', ''));
  if (!objective) throw unsupportedOption(model, 'link');
  return { ...objective, task: family.type.name === 'Binomial' ? 'binary' : 'regression' };
}

function classesOf(model: PyObject, { task }: Objective): string[] | undefined {
  if (task === 'regression') return undefined;
  const outcomes = pandasTable(model.object('data').get('orig_endog'))?.names;
  const levels = textList(outcomes && [...outcomes])?.map((name) => /^[^[]*\[(.*)\]$/s.exec(name)?.[1]);
  // A formula turns a label of text or booleans into a column for each class, and a GLM predicts the first.
  if (levels && levels.length > 1 && levels.every((level) => level !== undefined))
    return task === 'binary' ? levels.toReversed() : levels;
  return task === 'multiclass'
    ? [...asDict(model.require('_ynames_map')).values()].map((name) => asLabel(name).replace(/\.0$/, ''))
    : undefined;
}

/** The training rows themselves where it keeps them, and otherwise the slope of its loss. */
function witnessesOf(results: PyObject, form: LinearForm, kept: readonly number[], width: number): Witness[] {
  const model = results.object('model');
  const hasDropped = asList(model.object('data').get('missing_row_idx') ?? []).length > 0;
  if (model.get('exog') && !hasDropped) {
    const design = model.numbers('exog');
    const rowCount = design.length / width;
    const step = Math.ceil(rowCount / MOST_COMPARED_ROWS);
    const places = countTo(Math.floor(rowCount / step) || 0).map((nth) => nth * step);
    const rows = Float64Array.from(
      [...places].flatMap((row) => kept.map((column) => design[row * width + column])),
    );
    return [fittedOn(rowCount, keptRowsWitness(rows, places))];
  }
  const isLogit = model.type.name === 'Logit';
  if (/^(L1|Regularized)/.test(results.type.name) || !(isLogit || model.type.name === 'OLS')) return [];
  const witness = linearWitness({
    form,
    slope: ([margin], target) => (isLogit ? sigmoid(margin) : margin) - target,
    penalties: () => ({ l1: 0, l2: 0 }),
    interceptPenalty: kept.length < width ? 0 : undefined,
    tolerance: 0,
    fit: 'rough',
  });
  return hasDropped ? confirmingOnly([witness])! : [witness];
}

export const readStatsmodels: EstimatorReader = (saved) => {
  // `fit` wraps its results, to label them. A watched run keeps what is inside.
  const results = saved.type.name.endsWith('Wrapper') ? saved.object('_results') : saved;
  const model = results.object('model');
  const [objective, data] = [objectiveOf(model), model.object('data')];
  if (model.get('offset') !== undefined || model.get('exposure') !== undefined)
    throw new InputError(
      `The ${model.type.name} was fitted with an offset or exposure, which the file does not keep for other rows. Save its predictions as a column.`,
    );
  // For several classes: a row for each column, and a column for each class but the first.
  const coefficients = results.numbers('params');
  const width = checkWidth(results.array('params').shape.at(0) ?? 0);
  saved.allowance.spend(width * LANE_COST);
  const design = pandasTable(data.get('orig_exog'))?.names;
  const names = textList(design && [...design]);
  const isFormula = data.get('formula') !== undefined;
  if (width === 0 || (names && names.length !== width) || (isFormula && !names))
    throw corrupt('its coefficients do not match its columns');

  // The data lacks a column of ones. Where columns go by position, the script has to hand one over.
  const named = names?.indexOf(isFormula ? 'Intercept' : 'const') ?? -1;
  const constant = isFormula || named === data.get('const_idx') ? named : -1;
  const kept = [...countTo(width)].filter((column) => column !== constant);
  const count = coefficients.length / width;
  const margins = [...(objective === SOFTMAX ? [-1] : []), ...countTo(count)];
  const coefficient = (column: number, margin: number) =>
    column < 0 || margin < 0 ? 0 : coefficients[column * count + margin];
  const predictor: LinearForm = {
    kind: 'linear',
    base: Float64Array.from(margins, (margin) => coefficient(constant, margin)),
    weights: margins.map((margin) => Float64Array.from(kept, (column) => coefficient(column, margin))),
  };
  if (kept.length === 0)
    throw new InputError(`The ${model.type.name} has only an intercept, and so reads no column.`);
  const classes = classesOf(model, objective);
  const linear = assembleModel(`statsmodels ${model.type.name}`, objective, {
    inputs: kept.map((column) => ({ name: names?.[column], type: 'number' })),
    classes: classes?.length === Math.max(2, margins.length) ? classes : undefined,
    witnesses: witnessesOf(results, predictor, kept, width),
    features: kept.map((_, input) => ({ input })),
    predictor,
  });
  const response = objective.task === 'regression' ? 'value' : 'probability';
  if (!isFormula) return { model: linear, response };
  const training = pandasTable(data.get('frame'));
  if (!training) throw unsupportedOption(model, 'kind of data');
  const formula = formulaLanes(
    model,
    kept.map((column) => names![column]),
    training,
  );
  return { model: feed(formula.names, formula.lanes, linear), response };
};

const WRAPPED = 'Binary L1Binary Multinomial L1Multinomial Poisson L1Poisson GLM Regression Regularized RLM';

export const STATSMODELS_RESULTS = [
  WRAPPED.replace(/\w+/g, 'statsmodels.$&ResultsWrapper'),
  `${WRAPPED} Logit Probit OLS QuantReg`.replace(/\w+/g, 'statsmodels.$&Results'),
].join(' ');
