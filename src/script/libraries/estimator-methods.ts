import { hasRows, isWide, type Data } from '../frames/data';
import type { Call } from '../run/call';
import type { Instance } from '../run/definitions';
import { harmlessCall, inertCall, loseCount, unknownCall } from '../run/unknown';
import { Frame, itemsOf, partsOf, type Value } from '../run/values';
import { throughSteps } from './composition';
import { Estimator, SAME_MODEL, stepsOf } from './estimators';
import { recordFit, trainingData } from './fits';
import { samplerBehind } from './learners';
import { fileOf, PREDICTING, prediction, scorerOfFile } from './predictions';
import { streamOf } from './random';
import { save } from './saving';
import { folds, resample } from './splitting';
import { isTransformer, transformerMethod } from './transformers';

/** Fitting these draws no random numbers. */
const DETERMINISTIC = /(Scaler|Encoder|SimpleImputer)$/;

export function estimatorMethod(estimator: Estimator, call: Call): Value | undefined {
  const { machine, name } = call;
  if (name === 'set_output') estimator.settings.set('output', call.option('transform') ?? null);
  if (name === 'set_params')
    call.keywords.forEach((value, parameter) => estimator.settings.set(parameter, value));
  if (SAME_MODEL.has(name) || name === 'set_params') return estimator;
  if (name === 'save' || name === 'save_model')
    return save(machine, estimator, call.get(0, 'fname', 'filename', 'filepath'));
  if (name === 'load_model') {
    estimator.settings.set('model_file', call.get(0, 'fname') ?? null);
    return estimator;
  }
  if (name.includes('fit') && !DETERMINISTIC.test(estimator.name))
    loseCount(machine, streamOf(estimator.parameters));
  if (name === 'split') return folds(estimator.name, estimator.parameters, call);
  if (name === 'fit_resample' || name === 'fit_sample') return resample(call, estimator);
  if (PREDICTING.has(name)) return predict(estimator, call);
  if (isTransformer(estimator) || name.endsWith('transform')) return transformerMethod(estimator, call);
  if (!['fit', 'partial_fit', 'fit_predict'].includes(name)) return otherMethod(estimator, call);
  const [features, label] = trainingData(call.get(0, 'X', 'x'), call.get(1, 'y', 'Y'));
  trainEstimator(estimator, call, features, label);
  for (const callback of itemsOf(call.option('callbacks')) ?? [call.option('callbacks')])
    if (
      callback instanceof Estimator &&
      callback.name === 'ModelCheckpoint' &&
      !callback.parameters.flag('save_weights_only')
    )
      save(machine, estimator, callback.parameters.get(0, 'filepath'));
  return name === 'fit_predict' ? predict(estimator, call) : estimator;
}

/** A method that is handed rows gives something made from them, and one of a class that we do not know may change them. */
function otherMethod({ path }: Estimator, call: Call): Value {
  const isGivenRows = partsOf(call.values()).some((part) => part instanceof Frame && hasRows(part.data));
  if (!isGivenRows) return inertCall(call);
  return path === '' || call.machine.libraries.isKnownPackage(path) ? harmlessCall(call) : unknownCall(call);
}

/** The fitted models that a training call builds on rather than replaces. */
function foundations(estimator: Estimator, call: Call): (Value | undefined)[] {
  const { parameters } = estimator;
  const inner = parameters.get(0, 'estimator', 'base_estimator');
  const continues =
    call.name === 'partial_fit' || parameters.flag('warm_start') !== false || /keras/.test(estimator.path);
  return [
    continues ? estimator : undefined,
    call.option('xgb_model', 'init_model'),
    parameters.text(-1, 'cv') === 'prefit' ? inner : undefined,
    inner instanceof Estimator && inner.name === 'FrozenEstimator'
      ? inner.parameters.get(0, 'estimator')
      : undefined,
  ];
}

export function trainEstimator(
  estimator: Estimator,
  call: Call,
  features: Value | undefined,
  label: Value | undefined,
): Estimator {
  const { heap } = call.machine;
  const rows = features instanceof Frame ? features.data.rows : call.machine.opaque('the earlier training');
  const earlier = foundations(estimator, call)
    .flatMap((model) =>
      model instanceof Estimator
        ? model.learnt.value
        : model
          ? [call.machine.opaque('the earlier training')]
          : [],
    )
    .filter((other) => other !== rows);
  heap.write(estimator.learnt, [...new Set([...earlier, rows])]);
  // A baseline or a survival curve decides nothing about anyone.
  const learners = throughSteps(call, estimator, features, label).filter(
    ({ name }) => !/^(Dummy|KaplanMeier|NelsonAalen)/.test(name),
  );
  const fits = learners.map(({ name, reached, stepPath, learner }) =>
    Object.assign(recordFit(call, name, features, reached, label, earlier), {
      stepPath,
      learner: learner && { sampler: samplerBehind(rows), ...learner },
    }),
  );
  heap.write(estimator.fits, fits);
  const last = estimator.name === 'Pipeline' ? stepsOf(estimator)?.at(-1)?.value : undefined;
  if (last instanceof Estimator) heap.write(last.fitsAsStep, fits);
  heap.write(estimator.seen, features instanceof Frame ? features.data : undefined);
  return estimator;
}

function predict(estimator: Estimator, call: Call): Value {
  const [rows] = trainingData(call.get(0, 'X', 'x'), undefined);
  const width = (of: Data | undefined) => of?.columns.filter((column) => !isWide(column)).length;
  if (rows instanceof Frame && hasRows(rows.data) && width(rows.data) !== width(estimator.seen.value))
    call.machine.findings.faults++;
  const file = fileOf(estimator.parameters.option('model_file'));
  const isLoaded = file !== undefined && estimator.fits.value.length === 0;
  return prediction(call, isLoaded ? scorerOfFile(call, file) : estimator.fits.value, estimator.name);
}

/** A class of the project's that learns by itself, as one written from scratch does, is a model like any other. */
export function ownModelMethod(model: Instance, call: Call): Value | undefined {
  const { findings } = call.machine;
  const [count, result] = [findings.fits.length, model.method(call.name, call)];
  const isGivenData = call.args.length >= 2 && call.args.slice(0, 2).every((value) => value instanceof Frame);
  if (isGivenData && findings.fits.length === count && model.type?.attribute('predict'))
    trainEstimator(
      new Estimator(model.type.name, call.with([], new Map())),
      call,
      call.args[0],
      call.args[1],
    );
  return result;
}

/** `fit(X, y)` on something that we know nothing of, such as a function's argument, is still a fit. */
export function fitUnknownEstimator(call: Call): Value | undefined {
  const isFit = call.name === 'fit' && call.get(1, 'y') !== undefined;
  return isFit ? estimatorMethod(new Estimator('', call.with([], new Map())), call) : undefined;
}
