import { asData } from '../run/assumed';
import { Call, entry, words, type Functions } from '../run/call';
import { callMethod } from '../run/members';
import { harmlessCall, loseCount, mentionArguments, unknownCall } from '../run/unknown';
import { External, Frame, Text, type Value } from '../run/values';
import { tuningNumbers } from './arrays';
import { BUILTINS } from './builtins';
import { COMMAND_LINE } from './command-line';
import { COMPOSITION } from './composition';
import { CALENDAR } from './dates';
import { construct } from './estimators';
import { METRICS } from './metrics';
import { ColumnStack, NUMPY, Ranges } from './numpy';
import { PANDAS } from './pandas';
import { PATHS } from './paths';
import { POLARS } from './polars';
import { LOADING } from './predictions';
import { callRandom, streamOf } from './random';
import { READERS } from './reading';
import { SAVING } from './saving';
import { SETTINGS } from './settings';
import { SPLITTING } from './splitting';
import { STANDARD } from './standard';
import { HYDRA } from './hydra';
import { DATABASES } from './sql';
import { enumeratedBatches, onForward, TORCH } from './torch';
import { TRAINING } from './training';
import { UPLOADS } from './uploads';
import { ARRAY_FILES } from './written-tables';

/** Their calls give pictures, scores or nothing, and never rows. */
const OBSERVERS =
  /^(matplotlib|seaborn|plotly|pylab|altair|missingno|logging|loguru|warnings|shap|lime|fairlearn\.metrics|sklearn\.(metrics|inspection|tree\.(plot|export)\w*)|IPython|rich|pprint|wandb|streamlit|time|datetime|ydata_profiling|pandas_profiling|sweetviz|yellowbrick|scikitplot|eli5)\b/;

/** Their functions may draw from numpy's random stream. */
const MAY_DRAW =
  /^(seaborn\.(strip|cat)plot|shap|lime|\w+_profiling|(sklearn\.(?!metrics|preprocessing)|imblearn|scipy)[\w.]*\.[a-z]\w*$)/;

/** Given a pandas object, they may return a bare array, though we keep its column names. */
const MAY_GIVE_ARRAY =
  /^(numpy|scipy|keras|tensorflow|torch|sklearn\.preprocessing)\.|^builtins\.(map|\w*scale)$/;

/** We never look for these beside the script, and trust them not to change their arguments. */
const KNOWN_PACKAGES =
  words(`builtins __future__ abc argparse collections copy csv dataclasses datetime enum functools gc
  glob gzip io itertools json logging math operator os pathlib pickle pprint random re shutil string sys tempfile time toml tomli tomllib typing warnings
  altair catboost category_encoders click cloudpickle dill fairlearn feature_engine imblearn IPython joblib keras lightgbm lime
  loguru matplotlib missingno mlflow numpy onnx onnxmltools onnxruntime optuna pandas pandas_profiling plotly polars pylab rich
  scipy seaborn shap skl2onnx sklearn skops statsmodels streamlit sweetviz tensorflow torch tqdm typer wandb xgboost yaml ydata_profiling
  box contextlib easydict from_root google hydra munch omegaconf pyprojroot pyrootutils rootutils sqlalchemy sqlite3 tomlkit`);

const packageOf = (path: string) => (path.includes('.') ? path.slice(0, path.indexOf('.')) : path);

export const isKnownPackage = (path: string): boolean => KNOWN_PACKAGES.has(packageOf(path));

const prefixed = (prefix: string, table: Functions) =>
  Object.entries(table).map(([key, handler]) => [`${prefix}.${key}`, handler] as const);

/** Keyed `package.name`, whatever submodules lie between. */
const FUNCTIONS: Functions = {
  ...Object.fromEntries([
    ...prefixed('builtins', BUILTINS),
    ...prefixed('pandas', PANDAS),
    ...prefixed('numpy', NUMPY),
    ...prefixed('math', NUMPY),
    ...prefixed('polars', POLARS),
  ]),
  ...ARRAY_FILES,
  ...DATABASES,
  ...HYDRA,
  ...TORCH,
  ...UPLOADS,
  ...COMMAND_LINE,
  ...COMPOSITION,
  ...CALENDAR,
  ...LOADING,
  ...METRICS,
  ...PATHS,
  ...READERS,
  ...SAVING,
  ...SETTINGS,
  ...SPLITTING,
  ...STANDARD,
  ...TRAINING,
};

function handlerOf({ path, name }: External) {
  // A bare name that nothing defines comes from `import *` or from a cell that we have not seen.
  const undefinedName = path.startsWith('builtins.') ? entry(FUNCTIONS, `sklearn.${name}`) : undefined;
  return entry(FUNCTIONS, path) ?? entry(FUNCTIONS, `${packageOf(path)}.${name}`) ?? undefinedName;
}

export function callExternal(callee: External, call: Call): Value {
  if (callee.path.startsWith('builtins.str.'))
    return callMethod(call.args[0] ?? null, new Call(call.machine, callee.name, call.args.slice(1)));
  if (/^sklearn\.datasets\.(load|make)_/.test(callee.path)) call.machine.findings.hasToyData = true;
  const forward = callee.path.startsWith('torch.') ? onForward(call) : undefined;
  if (forward) return forward;
  const batches =
    callee.path === 'builtins.enumerate' ? enumeratedBatches(call.machine, call.args[0]) : undefined;
  if (batches) return batches;
  const isNumeric = /^(numpy|builtins)\./.test(callee.path) && call.args.length === 1 && call.only();
  const tuned = isNumeric ? tuningNumbers(call.args[0])?.method(callee.name, call) : undefined;
  const onData =
    callee.path.startsWith('builtins.') && entry(BUILTINS, callee.name)
      ? call
      : call.mapValues((value) => asData(call.machine, value));
  const result =
    tuned ??
    (callee.path.startsWith('numpy.random.') ? callRandom(callee, call) : handlerOf(callee)?.(onData));
  if (result instanceof Frame && result.data.indexId && MAY_GIVE_ARRAY.test(callee.path))
    return call.machine.frame({ ...result.data, indexId: undefined }, result.writeBack);
  if (result !== undefined) return result;
  if (MAY_DRAW.test(callee.path)) loseCount(call.machine, streamOf(call));
  if (OBSERVERS.test(callee.path)) {
    mentionArguments(call);
    return call.machine.inert(`${call.name}()`);
  }
  const builtin = callee.path.startsWith('builtins.');
  const trusted = builtin ? entry(BUILTINS, callee.name) !== undefined : isKnownPackage(callee.path);
  return construct(callee, call) ?? (trusted ? harmlessCall(call) : unknownCall(call));
}

const CONSTANTS = new Map<string, Value>([
  ...['numpy.nan', 'numpy.NaN', 'numpy.NAN', 'math.nan', 'pandas.NA'].map((path) => [path, NaN] as const),
  ...['numpy.inf', 'numpy.Inf', 'math.inf'].map((path) => [path, Infinity] as const),
  ['os.sep', new Text('/')],
  ['os.pardir', new Text('..')],
]);

/** A cell may use the customary aliases before, or without, the cell that imports them. */
const CUSTOMARY = new Map(
  Object.entries({ pd: 'pandas', np: 'numpy', pl: 'polars', plt: 'matplotlib.pyplot', sns: 'seaborn' }).map(
    ([alias, path]) => [`builtins.${alias}`, path],
  ),
);

export function externalValue(path: string): Value {
  if (path === 'numpy.c_') return new ColumnStack();
  if (path === 'numpy.r_') return new Ranges();
  return CONSTANTS.get(path) ?? new External(CUSTOMARY.get(path) ?? path);
}
