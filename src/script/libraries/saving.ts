import type { SavedTransformer } from '../../core/prepare/recipe';
import { SOME_NUMBER } from '../analysis';
import { isAllFloat32, type Data } from '../frames/data';
import { aliases, type Call, type Functions } from '../run/call';
import type { Machine } from '../run/machine';
import { locatePath } from '../run/paths';
import {
  entriesOf,
  Frame,
  itemsOf,
  Loaded,
  PyObject,
  reachable,
  Text,
  textOf,
  Unknown,
  type Value,
} from '../run/values';
import { Estimator, stepsOf } from './estimators';
import { isTransformer } from './transformers';

export class OpenFile extends PyObject {
  constructor(readonly path: string) {
    super();
  }

  /** Undefined for a file that is not at hand. */
  contents(machine: Machine): Text | undefined {
    const { path } = locatePath(this.path);
    const file = machine.environment.module(path.includes('/') ? path : `./${path}`);
    return file && new Text(file.cells[0]);
  }

  override method(name: string, { machine, args }: Call): Value | undefined {
    if (name === 'read' || name === 'readline' || name === 'strip') return this;
    return name === 'write' ? save(machine, args[0], this) : undefined;
  }
}

export const MODEL_NAME = /(model|pipeline|clf|classifier|regressor)(_?(v?\d+|best|final))?\.\w+$/i;
const DEEPEST_BUNDLE = 3;
const CROSS_FITTED = /^sklearn\.(.*\.)?TargetEncoder$|\.(LeaveOneOut|CatBoost)Encoder$/;

/** The fitted transformers in a value, which may be a list or dictionary of them. */
function transformersIn(
  value: Value,
  route: SavedTransformer['route'] = [],
): (Omit<SavedTransformer, 'path'> & { fitted: Data })[] {
  if (value instanceof Estimator)
    return value.seen.value && isTransformer(value)
      ? [
          {
            fitted: value.seen.value,
            route,
            type: value.name,
            ...(CROSS_FITTED.test(value.path) && { isCrossFitted: true }),
          },
        ]
      : [];
  const parts = entriesOf(value)?.map(([key, item]) => [textOf(key) ?? '', item] as const) ?? [
    ...(itemsOf(value)?.entries() ?? []),
  ];
  return route.length < DEEPEST_BUNDLE
    ? parts.flatMap(([key, item]) => transformersIn(item, [...route, key]))
    : [];
}

/** The fits in a pipeline that is put together from fitted steps, with what its first step takes. */
function assembled(pipeline: Estimator) {
  const steps = (pipeline.name === 'Pipeline' && stepsOf(pipeline)?.map(({ value }) => value)) || [];
  const inputs = steps[0] instanceof Estimator ? steps[0].seen.value : undefined;
  const last = inputs ? [...reachable(steps.at(-1)!)].filter((part) => part instanceof Estimator) : [];
  return last.flatMap(({ fits }) => fits.value).map((fit) => ({ fit, inputs: inputs! }));
}

/** Links a file to the fits of every model in the value, which may be a bundle. */
export function save(machine: Machine, value: Value | undefined, file: Value | undefined): null {
  const path = file instanceof OpenFile ? file.path : textOf(file);
  if (path === undefined || value === undefined) return null;
  const saved = locatePath(path).path;
  for (const { fitted, ...transformer } of transformersIn(value))
    machine.findings.savedSteps.noteSaved(fitted, {
      path: saved,
      ...transformer,
      isFloat32: isAllFloat32(fitted),
    });
  const estimators = [...reachable(value)].filter((part) => part instanceof Estimator);
  const held = estimators.flatMap(({ fits }) => fits.value);
  if (held.length === 0) {
    const { uses } = machine.findings;
    for (const fit of estimators.flatMap(({ fitsAsStep }) => fitsAsStep.value))
      uses.of(fit).savedBare.push(saved);
    for (const { fit, inputs } of estimators.flatMap(assembled))
      uses.of(fit).savedBehind.push({ path: saved, inputs });
    machine.handovers.write(path, value instanceof Frame ? machine.frame(value.data) : value);
  }
  // The choice of the best model may be lost to us. The file's class then tells which fit it was.
  const isLost = value instanceof Unknown && !(value instanceof Loaded) && MODEL_NAME.test(saved);
  const fits =
    isLost && !machine.isSpeculating
      ? machine.findings.fits.filter(({ savedTo }) => savedTo.length === 0)
      : held;
  // What is certain to be written replaces what was there.
  if (held.length > 0 && machine.forks.length === 0 && !machine.isSpeculating && !saved.includes(SOME_NUMBER))
    for (const fit of machine.findings.fits) fit.savedTo = fit.savedTo.filter((other) => other !== saved);
  for (const fit of fits) fit.savedTo.push(saved);
  return null;
}

export const SAVING: Functions = {
  ...aliases(
    'joblib.dump sklearn.dump pickle.dump cloudpickle.dump dill.dump skops.dump pandas.to_pickle onnx.save onnx.save_model onnxmltools.save_model mlflow.save_model keras.save_model tensorflow.save_model torch.save',
    (call: Call) =>
      save(
        call.machine,
        call.get(0, 'value', 'obj', 'model', 'proto', 'sk_model', 'xgb_model', 'lgb_model', 'cb_model'),
        call.get(1, 'filename', 'file', 'f', 'path', 'filepath'),
      ),
  ),
  // A converted or serialised model stands for the model itself.
  ...aliases(
    'pickle.dumps skl2onnx.to_onnx skl2onnx.convert_sklearn onnxmltools.convert_sklearn onnxmltools.convert_xgboost onnxmltools.convert_lightgbm onnxmltools.convert_catboost onnxmltools.convert_keras',
    (call: Call) => call.get(0, 'model'),
  ),
};
