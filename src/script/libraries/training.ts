import { combine, constant, derive, statistic } from '../frames/combine';
import { asArray, isArray, isSingle, withColumns } from '../frames/data';
import { inSparseMatrix } from '../frames/encode';
import { aliases, type Call, type Functions } from '../run/call';
import { loseCount } from '../run/unknown';
import { entriesOf, Frame, itemsOf, PyObject, textOf, type Value } from '../run/values';
import { trainEstimator } from './estimator-methods';
import { Estimator } from './estimators';
import { Dataset, trainingData } from './fits';
import { formulaData } from './formula';

const fresh = (name: string, call: Call) => new Estimator(name, call.with([], new Map()));

/** A statsmodels model takes its data first and is fitted later. */
class Specified extends PyObject {
  constructor(
    private readonly name: string,
    private readonly features: Value | undefined,
    private readonly label: Value | undefined,
  ) {
    super();
  }

  override method(name: string, call: Call): Value | undefined {
    return name.startsWith('fit')
      ? trainEstimator(fresh(this.name, call), call, this.features, this.label)
      : undefined;
  }
}

const booster = (name: string, position: number) => (call: Call) => {
  const [features, label] = trainingData(call.get(position, 'dtrain', 'train_set', 'pool'), undefined);
  const settings = new Map(
    entriesOf(call.get(1 - position, 'params'))?.map(([key, value]) => [textOf(key) ?? '', value]),
  );
  const rounds = call.get(2, 'num_boost_round') ?? (name === 'XGBoost' ? 10 : undefined);
  if (rounds !== undefined) settings.set('num_boost_round', rounds);
  const model = trainEstimator(new Estimator(name, call.with([], settings)), call, features, label);
  return call.name === 'cv' ? call.machine.inert('cv()') : model;
};

function crossValidate(call: Call): Value {
  const given = call.get(0, 'estimator');
  const model = given instanceof Estimator ? given.copy(call.machine, false) : fresh('', call);
  loseCount(call.machine, call.machine.random);
  trainEstimator(model, call, call.get(1, 'X'), call.get(2, 'y'));
  return call.name === 'cross_val_predict'
    ? call.machine.unknown('cross_val_predict()')
    : call.machine.inert(`${call.name}()`);
}

const statsmodels = (names: string) => names.replace(/\w+/g, 'statsmodels.$&');

/** Training that does not go through an estimator's own `fit(X, y)`. */
export const TRAINING: Functions = {
  ...aliases(
    'xgboost.DMatrix xgboost.QuantileDMatrix lightgbm.Dataset catboost.Pool',
    (call: Call) =>
      new Dataset(
        call.get(0, 'data'),
        call.get(1, 'label'),
        call.option('weight', 'base_margin', 'init_score', 'baseline'),
      ),
  ),
  'tensorflow.from_tensor_slices': ({ args }) =>
    itemsOf(args[0])?.length === 2 ? new Dataset(itemsOf(args[0])![0], itemsOf(args[0])![1]) : undefined,
  ...aliases('xgboost.train xgboost.cv', booster('XGBoost', 1)),
  ...aliases('lightgbm.train lightgbm.cv', booster('LightGBM', 1)),
  ...aliases('catboost.train catboost.cv', booster('CatBoost', 0)),
  ...aliases(
    'sklearn.cross_val_score sklearn.cross_validate sklearn.cross_val_predict sklearn.learning_curve sklearn.validation_curve',
    crossValidate,
  ),
  ...aliases(
    statsmodels('OLS WLS GLS GLM RLM Logit Probit MNLogit Poisson'),
    (call: Call) => new Specified(call.name, call.get(1, 'exog'), call.get(0, 'endog')),
  ),
  ...aliases(
    statsmodels('ols wls gls glm rlm logit probit mnlogit poisson from_formula'),
    (call: Call) => new Specified(call.name, ...formulaData(call)),
  ),
  'sklearn.compute_sample_weight'(call) {
    const labels = call.get(1, 'y');
    if (call.text(0, 'class_weight') !== 'balanced' || !(labels instanceof Frame) || !isSingle(labels.data))
      return undefined;
    const { rows, columns } = labels.data;
    const [{ value }] = columns;
    const inverse = combine('/', [
      constant(1),
      derive({ op: 'grouped', name: 'size', args: [value, value, value, rows] }, columns, { type: 'number' }),
    ]);
    return call.machine.frame(
      asArray(withColumns(labels.data, [combine('/', [inverse, statistic(inverse, rows, 'mean')])])),
    );
  },
  'statsmodels.add_constant'(call) {
    const [frame] = call.args;
    if (!(frame instanceof Frame)) return undefined;
    const { data } = frame;
    const one = { ...constant(1), name: 'const' };
    const form = isArray(data) ? 'array' : 'frame';
    return call.machine.frame({
      ...withColumns(data, call.flag('prepend', true) ? [one, ...data.columns] : [...data.columns, one]),
      form,
    });
  },
  ...aliases(
    'keras.to_categorical tensorflow.to_categorical tensorflow.convert_to_tensor tensorflow.constant',
    ({ args }: Call) => args[0],
  ),
  'scipy.csr_matrix': ({ machine, args: [frame] }) =>
    frame instanceof Frame
      ? machine.frame(withColumns(frame.data, inSparseMatrix(frame.data.columns)))
      : frame,
};
