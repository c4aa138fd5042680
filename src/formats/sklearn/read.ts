import { InputError, quoteList } from '../../core/errors';
import type { Model, ModelInput } from '../../core/model/model';
import { nativeOr } from '../needs-python';
import { NotAModel } from '../not-a-model';
import type { ByteSource } from '../pickle/byte-source';
import { NdArray } from '../pickle/ndarray';
import { readPythonObjects } from '../pickle/read';
import { startsAsZip } from '../pickle/signatures';
import { asBytes, asList, PyObject, type PyValue } from '../pickle/values';
import type { Handed } from '../xgboost/inputs';
import { ambiguous, withCompanions, withSavedThreshold } from './companions';
import { contentsOf, describeFound, type Contents, type Found } from './contents';
import { readEstimator } from './estimators';
import { describeInputs } from './feed';
import { expecting, rawFrame } from './frame';
import { readPreprocessor, type Preprocessor } from './preprocessor';
import { columnsEntering, isPipeline, isSampler, stepsOf, transform } from './transformers';

/** Runs the objects of this file that we cannot read. A route is as in `Found`. */
export interface Fallback {
  /** `inputs` is what we could tell from the steps that we can read. */
  model(this: void, route: readonly number[], inputs?: readonly ModelInput[]): Promise<Model>;
  /** Undefined when the object turns out to be neither a transformer nor a model. */
  preprocessor(route: readonly number[]): Promise<Preprocessor | undefined>;
}

export interface ReadOptions extends Handed {
  /** Leaves out the transformers and encoders that were saved beside the model. */
  readonly bare?: boolean;
  /** Has a classifier score 1 for the class that its `predict` chooses, and otherwise 0. */
  readonly decisions?: boolean;
  /** Reads the .keras archive that a pickled Keras model is. */
  readonly keras?: (archive: Uint8Array) => Promise<Model>;
  /** Without it, what we cannot read throws NeedsPython. */
  readonly fallback?: Fallback;
}

async function readSteps(
  found: readonly Found[],
  { sparse, fallback }: ReadOptions,
): Promise<Preprocessor[]> {
  const steps = [];
  for (const { value, route } of found) {
    steps.push(
      await nativeOr(() => readPreprocessor(value, sparse), fallback && (() => fallback.preprocessor(route))),
    );
  }
  return steps.filter((step) => step !== undefined);
}

/** The transformers of a pipeline, also of one that a search chose. */
function ownSteps(model: PyObject): PyValue[] {
  const chosen = model.get('best_estimator_') ?? model;
  if (!(chosen instanceof PyObject && isPipeline(chosen))) return [];
  return stepsOf(chosen)
    .slice(0, -1)
    .filter((step) => !isSampler(step));
}

/** What a black box's first step says of its inputs, so that binding can spell the data as it expects. */
function inputsOfFirstStep([step]: readonly PyValue[]): ModelInput[] | undefined {
  const names = step instanceof PyObject && columnsEntering([step]);
  if (!names) return undefined;
  const raw = rawFrame(names);
  // Any other step wants every column, even one that it goes on to drop.
  const unread = step.type.name === 'ColumnTransformer' ? [] : raw.lanes;
  const lanes = [...transform(step, raw).lanes, ...unread];
  return describeInputs(
    names,
    lanes.map((lane) => expecting(lane, { type: 'category' })),
  );
}

function chooseModel({ models, strangers, transformers, labelEncoders, textLists }: Contents): Found {
  const candidates = models.length > 0 ? models : strangers;
  if (candidates.length === 1) return candidates[0];
  if (candidates.length > 1) {
    throw new InputError(
      `The file holds several objects that could be the model (${quoteList(candidates.map(describeFound))}). Save the one to audit by itself.`,
    );
  }
  const steps = [...transformers, ...labelEncoders].map(describeFound);
  throw new NotAModel(
    steps.length > 0
      ? `The file holds no model, only ${quoteList(steps)}. List it under "preprocessors" to put it in front of one.`
      : 'The file holds data, not a model.',
    transformers.length > 0 ? 'transformer' : steps.length > 0 ? 'encoders' : textLists.at(0) && 'names',
  );
}

/** Keras pickles a model as a call with its archive, in Keras 3 inside a BytesIO. */
function kerasArchiveOf({ type, args: [first] }: PyObject): Uint8Array | undefined {
  const isBuffer = first instanceof PyObject && first.type.kind === '_io.BytesIO';
  if (!isBuffer && type.name !== 'deserialize_model_from_bytecode') return undefined;
  // Before 2.11 it is an array that holds a SavedModel, which only TensorFlow runs.
  if (first instanceof NdArray) return undefined;
  const bytes = asBytes(isBuffer ? asList(first.state)[0] : first);
  return startsAsZip(bytes) ? bytes : undefined;
}

/** The model in a pickle, joblib or skops file, with what was saved beside it. */
export async function readPickledModel(file: ByteSource, options: ReadOptions): Promise<Model> {
  // Where Python may run the project's own class, that is surer than taking it apart.
  const contents = contentsOf(await readPythonObjects(file), !options.fallback);
  const found = chooseModel(contents);
  const inside = ownSteps(found.value);
  const beside = [...contents.transformers, ...contents.strangers].filter(
    (other) => !options.bare && other !== found && !inside.includes(other.value),
  );
  const steps = await readSteps(beside, options);
  if (steps.length > 0 && inside.length > 0) {
    throw ambiguous(
      `The Pipeline has steps of its own, so ${quoteList(beside.map(describeFound))} may or may not precede it`,
    );
  }
  const { fallback } = options;
  const bridged = async ({ model: run }: Fallback): Promise<Model> =>
    run(
      found.route,
      await nativeOr(
        () => inputsOfFirstStep(inside),
        () => undefined,
      ),
    );
  const { isFloat32, isRounded, sparse } = options;
  const handed = { isFloat32, isRounded, sparse: steps.length > 0 ? steps[0].sparse : sparse };
  const archive = kerasArchiveOf(found.value);
  const model = await nativeOr(
    () =>
      (archive && options.keras?.(archive)) ?? readEstimator(found.value, handed, options.decisions).model,
    fallback && (() => bridged(fallback)),
  );
  return options.bare ? withSavedThreshold(model, contents) : withCompanions(model, contents, steps);
}

/** A file of fitted transformers, label encoders keyed by column, or column names. */
export async function readPickledPreprocessor(
  file: ByteSource,
  name: string,
  options: ReadOptions,
): Promise<Preprocessor> {
  const contents = { ...contentsOf(await readPythonObjects(file)), name };
  if (contents.models.length > 0) {
    throw new InputError(
      `The file holds a model (${describeFound(contents.models[0])}), not a preprocessor.`,
    );
  }
  const steps = await readSteps([...contents.transformers, ...contents.strangers], options);
  if (steps.length + contents.labelEncoders.length + contents.textLists.length === 0) {
    throw new InputError('The file holds no transformer, encoder or list of column names.');
  }
  return {
    sparse: steps.at(0)?.sparse ?? options.sparse,
    precede: (model) => withCompanions(model, contents, steps),
  };
}
