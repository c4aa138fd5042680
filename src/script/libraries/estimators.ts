import type { Fit } from '../analysis';
import { hasRows, isWide, type Data, type Term } from '../frames/data';
import { Call, words } from '../run/call';
import { Bound } from '../run/definitions';
import type { Box } from '../run/heap';
import type { Machine } from '../run/machine';
import { callMethod } from '../run/members';
import { External, Frame, Text, textOf, Thing, Unknown, type Value } from '../run/values';
import { stepsOf, throughSteps } from './composition';
import { recordFit, trainingData } from './fits';
import { fileOf, PREDICTING, prediction, scorerOfFile } from './predictions';
import { loseCount, streamOf } from './random';
import { save } from './saving';
import { folds, resample } from './splitting';
import { isTransformer, transformerMethod } from './transformers';

const SAME_MODEL = words('best_estimator_ booster_ get_booster SerializeToString set_output compile');
/** Fitting these draws no random numbers. */
const DETERMINISTIC = /(Scaler|Encoder|SimpleImputer)$/;

/** An object of a library's class: a model, a transformer, a pipeline, a splitter. */
export class Estimator extends Thing {
  /** The fits that its present state may come from. */
  readonly fits: Box<readonly Fit[]>;
  /** What it was last fitted on. */
  readonly seen: Box<Data | undefined>;
  /** Every set of rows that its present state was learnt from. */
  private readonly learnt: Box<readonly Term[]>;
  readonly settings: Map<string, Value>;

  constructor(
    readonly name: string,
    /** The call that made it. */
    private readonly making: Call,
    /** The class's dotted path, where the script names one. */
    readonly path = '',
  ) {
    super();
    const { heap } = making.machine;
    this.fits = heap.box<readonly Fit[]>([], (a, b) => [...new Set([...a, ...b])]);
    this.seen = heap.box<Data | undefined>(undefined, (a, b) =>
      a && b ? { ...a, rows: making.machine.opaque('a branch') } : (a ?? b),
    );
    this.learnt = heap.box<readonly Term[]>([], (a, b) => [...new Set([...a, ...b])]);
    this.settings = new Map(making.keywords);
  }

  /** Its constructor's arguments, with later `set_params`. */
  get parameters(): Call {
    return this.making.with(this.making.args, this.settings);
  }

  copy(machine: Machine, fitted: boolean): Estimator {
    const copy = new Estimator(this.name, this.parameters, this.path);
    if (fitted) machine.heap.write(copy.fits, this.fits.value);
    if (fitted) machine.heap.write(copy.seen, this.seen.value);
    if (fitted) machine.heap.write(copy.learnt, this.learnt.value);
    return copy;
  }

  override attribute(name: string, machine: Machine): Value {
    if (SAME_MODEL.has(name) || name === '__class__') return this;
    if (name === '__name__') return new Text(this.name);
    if (name.endsWith('transform'))
      return new Bound((call) => callMethod(this, new Call(machine, name, call.args)));
    const steps = name === 'named_steps' ? stepsOf(this) : undefined;
    if (steps) return machine.dict(steps.map((step) => [new Text(step.name), step.value]));
    return name === 'steps' ? (this.parameters.get(0, 'steps') ?? null) : machine.inert(`"${name}"`);
  }

  override item(key: Value): Value | undefined {
    const steps = stepsOf(this);
    return (typeof key === 'number' ? steps?.at(key) : steps?.find(({ name }) => name === textOf(key)))
      ?.value;
  }

  override method(name: string, call: Call): Value | undefined {
    const { machine } = call;
    if (name === 'set_output') this.settings.set('output', call.option('transform') ?? null);
    if (name === 'set_params')
      call.keywords.forEach((value, parameter) => this.settings.set(parameter, value));
    if (SAME_MODEL.has(name) || name === 'set_params') return this;
    if (name === 'save' || name === 'save_model')
      return save(machine, this, call.get(0, 'fname', 'filename', 'filepath'));
    if (name === 'load_model') {
      this.settings.set('model_file', call.get(0, 'fname') ?? null);
      return this;
    }
    if (name.includes('fit') && !DETERMINISTIC.test(this.name)) loseCount(machine, streamOf(this.parameters));
    if (name === 'split') return folds(this.name, this.parameters, call);
    if (name === 'fit_resample' || name === 'fit_sample') return resample(call, this.path);
    if (PREDICTING.has(name)) return this.predict(call);
    if (isTransformer(this) || name.endsWith('transform')) return transformerMethod(this, call);
    if (!['fit', 'partial_fit', 'fit_predict'].includes(name)) return machine.inert(`${name}()`);
    const [features, label] = trainingData(call.get(0, 'X', 'x'), call.get(1, 'y', 'Y'));
    this.train(call, features, label);
    return name === 'fit_predict' ? this.predict(call) : this;
  }

  /** The fitted models that a training call builds on rather than replaces. */
  private foundations(call: Call): (Value | undefined)[] {
    const { parameters } = this;
    const inner = parameters.get(0, 'estimator', 'base_estimator');
    const continues =
      call.name === 'partial_fit' || parameters.flag('warm_start') !== false || /keras/.test(this.path);
    return [
      continues ? this : undefined,
      call.option('xgb_model', 'init_model'),
      parameters.text(-1, 'cv') === 'prefit' ? inner : undefined,
      inner instanceof Estimator && inner.name === 'FrozenEstimator'
        ? inner.parameters.get(0, 'estimator')
        : undefined,
    ];
  }

  train(call: Call, features: Value | undefined, label: Value | undefined): this {
    const { heap } = call.machine;
    const rows = features instanceof Frame ? features.data.rows : call.machine.opaque('the earlier training');
    const earlier = this.foundations(call)
      .flatMap((model) =>
        model instanceof Estimator
          ? model.learnt.value
          : model
            ? [call.machine.opaque('the earlier training')]
            : [],
      )
      .filter((other) => other !== rows);
    heap.write(this.learnt, [...new Set([...earlier, rows])]);
    const fits = throughSteps(call, this, features, label).map(({ name, reached, stepPath }) =>
      Object.assign(recordFit(call, name, features, reached, label, earlier), { stepPath }),
    );
    heap.write(this.fits, fits);
    heap.write(this.seen, features instanceof Frame ? features.data : undefined);
    return this;
  }

  private predict(call: Call): Value {
    const [rows] = trainingData(call.get(0, 'X', 'x'), undefined);
    const width = (of: Data | undefined) => of?.columns.filter((column) => !isWide(column)).length;
    if (rows instanceof Frame && hasRows(rows.data) && width(rows.data) !== width(this.seen.value))
      call.machine.findings.faults++;
    const file = fileOf(this.parameters.option('model_file'));
    const isLoaded = file !== undefined && this.fits.value.length === 0;
    return prediction(call, isLoaded ? scorerOfFile(call, file) : this.fits.value, this.name);
  }
}

/** A class is told from a function by its capital. One that is handed data is not an estimator. */
export function construct(callee: External, call: Call): Value | undefined {
  const isClass = /^[A-Z]/.test(callee.name) && !/^(pandas|numpy|polars)\./.test(callee.path);
  const takesData = call.values().some((value) => value instanceof Frame && hasRows(value.data));
  return isClass && !takesData ? new Estimator(callee.name, call, callee.path) : undefined;
}

/** `fit(X, y)` on something that we know nothing of, such as a function's argument, is still a fit. */
export function fitUnknownEstimator(owner: Value, call: Call): Value | undefined {
  const isFit =
    call.name === 'fit' &&
    call.get(1, 'y') !== undefined &&
    (owner instanceof Unknown || owner instanceof External);
  return isFit ? new Estimator('', call.with([], new Map())).method('fit', call) : undefined;
}
