// People save a model alone, or in a tuple or dict with whatever else they need at prediction time.
import { InputError } from '../../core/errors';
import { checkNesting } from '../pickle/limits';
import { NdArray } from '../pickle/ndarray';
import { textList } from '../pickle/pandas';
import { PyName, PyObject, type PyValue } from '../pickle/values';
import { isKnownEstimator } from './estimators';
import { isPipeline, isSampler, stepsOf } from './transformers';
import { isKnownFunction } from './transformers/functions';

export interface Found<Value = PyObject> {
  readonly value: Value;
  /** Its key, when it is in a dict. */
  readonly key?: string;
  /** Its position in each container on the way to it, from the file inwards. */
  readonly route: readonly number[];
}

export interface Contents {
  /** The name of a file of steps, which is the key of whatever it holds by itself. */
  readonly name?: string;
  readonly models: Found[];
  readonly transformers: Found[];
  readonly labelEncoders: Found[];
  /** Of classes that only Python can tell apart: a model, a transformer, or neither. */
  readonly strangers: Found[];
  readonly textLists: Found<readonly string[]>[];
  readonly thresholds: Found<number>[];
  /** Functions and scaling statistics, which only the author's own code knows how to apply. */
  readonly looseSteps: Found<string>[];
}

type Role = 'models' | 'transformers' | 'labelEncoders' | 'strangers' | undefined;

const DATA_PACKAGES =
  /^(numpy|pandas|polars|pyarrow|scipy|matplotlib|datetime|decimal|uuid|pathlib|argparse|collections|builtins|__builtin__|shap|lime|optuna|hyperopt|torch\.torch_version)\b/;
const TRANSFORMER_MODULES =
  /^sklearn\.(preprocessing|impute|decomposition|feature_|kernel_approximation|random_projection|compose\._column|pipeline)|^(category_encoders|feature_engine)\./;
const HELPER_MODULES = /^sklearn\.(metrics|utils|model_selection\._split)/;
const MODEL_PACKAGES = /^(sklearn|imblearn|xgboost|lightgbm|catboost|keras)\b/;
const ABOUT_DECISIONS = `best opt optimal decision chosen classification selected tuned final operating model f1 youden
  probability prob proba prediction pred score pd risk default decline approval reject fraud churn`;

/** Not any threshold: one for variance or correlation prepares the data. */
export const THRESHOLD_KEY = new RegExp(
  `^((${ABOUT_DECISIONS.split(/\s+/).join('|')})[_ -]?){0,3}(threshold|thresh|cut[_-]?off)(_value)?$`,
  'i',
);
const STATISTIC_KEY = /^((x|train|feature|scaler)_?)?(mean|mu|std|sigma|scale)s?_?$/i;
const FUNCTION_KINDS = ['cloudpickle._make_function', 'functools.partial'];

const MAX_FOUND = 100_000;
const MAX_ARRAY_CONTAINER = 100;

function roleOf(object: PyObject, depth: number): Role {
  checkNesting(depth);
  const { module, kind } = object.type;
  const last = isPipeline(object)
    ? stepsOf(object).at(-1)
    : kind === 'sklearn.FrozenEstimator' && object.get('estimator');
  if (last instanceof PyObject) return roleOf(last, depth + 1);
  if (kind === 'sklearn.LabelEncoder') return 'labelEncoders';
  if (isSampler(object) || DATA_PACKAGES.test(module) || HELPER_MODULES.test(module)) return undefined;
  if (TRANSFORMER_MODULES.test(module)) return 'transformers';
  return isKnownEstimator(object) || MODEL_PACKAGES.test(module) ? 'models' : 'strangers';
}

function looseStepName(value: PyValue, key = ''): string | undefined {
  if (value instanceof PyName) {
    const isOwn =
      /^[a-z]/.test(value.name) && !DATA_PACKAGES.test(value.module) && !HELPER_MODULES.test(value.module);
    return isOwn || isKnownFunction(value) ? value.name : undefined;
  }
  if (value instanceof PyObject && FUNCTION_KINDS.includes(value.type.kind)) return 'a function';
  const isVector =
    value instanceof NdArray || (value instanceof PyObject && value.type.kind === 'pandas.Series');
  return isVector && STATISTIC_KEY.test(key) ? key : undefined;
}

function entriesOf(value: PyValue): Iterable<[key: PyValue, item: PyValue]> {
  if (value instanceof Map) return value;
  if (Array.isArray(value)) return value.entries();
  const mayHoldModels =
    value instanceof NdArray && value.dtype.kind === 'O' && value.length <= MAX_ARRAY_CONTAINER;
  return mayHoldModels ? value.items().entries() : [];
}

/** A class of the project's that holds a transformer and a model and nothing else, and so runs one after the other. */
function wrappedPair({ state }: PyObject): Map<PyValue, PyValue> | undefined {
  const parts = state instanceof Map && state.size === 2 ? [...state.values()] : [];
  const roles = parts.map((part) => part instanceof PyObject && roleOf(part, 0));
  return state instanceof Map && roles.includes('transformers') && roles.includes('models')
    ? state
    : undefined;
}

/** Sorts what a file holds, looking into its lists, tuples and dicts, and with `unwraps` into wrapped pairs. */
export function contentsOf(dumped: PyValue[], unwraps = false): Contents {
  const contents: Contents = {
    models: [],
    transformers: [],
    labelEncoders: [],
    strangers: [],
    textLists: [],
    thresholds: [],
    looseSteps: [],
  };
  const seen = new Set<PyValue>();
  const route: number[] = [];
  let foundCount = 0;

  const visit = (value: PyValue, key?: string): void => {
    const found = <Value>(what: Value): Found<Value> => {
      if (++foundCount > MAX_FOUND)
        throw new InputError(`The file holds over ${MAX_FOUND} separate objects.`);
      return { value: what, key, route: [...route] };
    };
    if (typeof value === 'number' && key && THRESHOLD_KEY.test(key)) contents.thresholds.push(found(value));
    if (typeof value !== 'object' || value === null || seen.has(value)) return;
    checkNesting(route.length);
    const looseStep = looseStepName(value, key);
    if (looseStep) return void contents.looseSteps.push(found(key ?? looseStep));
    const role = value instanceof PyObject && roleOf(value, 0);
    // One encoder may serve several columns.
    if (role !== 'labelEncoders') seen.add(value);
    const pair = unwraps && role === 'strangers' && value instanceof PyObject && wrappedPair(value);
    if (pair) return visit(pair);
    if (role) return void contents[role].push(found(value));
    const texts = route.length > 0 && textList(value);
    if (texts) return void contents.textLists.push(found(texts));
    const level = route.push(0) - 1;
    for (const [itemKey, item] of entriesOf(value)) {
      visit(item, typeof itemKey === 'string' ? itemKey : undefined);
      route[level]++;
    }
    route.pop();
  };
  visit(dumped);
  return contents;
}

export const describeFound = ({ value, key }: Found): string =>
  key ? `${key}: ${value.type.name}` : value.type.name;
