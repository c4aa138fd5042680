import type { Fit } from '../analysis';
import { hasRows, type Data, type Term } from '../frames/data';
import { Call, words } from '../run/call';
import type { Box } from '../run/heap';
import type { Machine } from '../run/machine';
import { callMethod } from '../run/members';
import {
  allKnown,
  Either,
  reachable,
  Frame,
  itemsOf,
  NativeFunction,
  PyObject,
  Text,
  textOf,
  type External,
  type Value,
} from '../run/values';
import { distinctValues } from './learnt-maps';

export const SAME_MODEL = words('best_estimator_ booster_ get_booster SerializeToString set_output compile');
/** An object of a library's class: a model, a transformer, a pipeline, a splitter. */
export class Estimator extends PyObject {
  /** The fits that its present state may come from. */
  readonly fits: Box<readonly Fit[]>;
  /** Those of the pipelines that it is the last step of. */
  readonly fitsAsStep: Box<readonly Fit[]>;
  /** What it was last fitted on. */
  readonly seen: Box<Data | undefined>;
  /** Every set of rows that its present state was learnt from. */
  readonly learnt: Box<readonly Term[]>;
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
    const someFits = () => heap.box<readonly Fit[]>([], (a, b) => [...new Set([...a, ...b])]);
    [this.fits, this.fitsAsStep] = [someFits(), someFits()];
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
      return new NativeFunction((call) => callMethod(this, new Call(machine, name, call.args)));
    const seen = name === 'classes_' && this.name === 'LabelEncoder' ? this.seen.value : undefined;
    const classes = seen && distinctValues(machine, machine.frame(seen), 'sorted');
    if (classes) return classes;
    const steps = name === 'named_steps' || name === 'named_transformers_' ? stepsOf(this) : undefined;
    if (steps) return machine.dict(steps.map((step) => [new Text(step.name), step.value]));
    if (name === 'transformers_') return this.parameters.get(0, 'transformers') ?? null;
    return name === 'steps' ? (this.parameters.get(0, 'steps') ?? null) : machine.inert(`"${name}"`);
  }

  override item(key: Value): Value | undefined {
    const steps = stepsOf(this);
    return (typeof key === 'number' ? steps?.at(key) : steps?.find(({ name }) => name === textOf(key)))
      ?.value;
  }
}

/** A class is told from a function by its capital. One that is handed data is not an estimator. */
export function construct(callee: External, call: Call): Value | undefined {
  const isClass = /^[A-Z]/.test(callee.name) && !/^(pandas|numpy|polars)\./.test(callee.path);
  const takesData = call.values().some((value) => value instanceof Frame && hasRows(value.data));
  return isClass && !takesData ? new Estimator(callee.name, call, callee.path) : undefined;
}

/** The best of some models, or of records that each hold one, may be any of them. */
export function anyModelOf(machine: Machine, options: readonly Value[] | undefined): Value | undefined {
  const holdsModel = (option: Value) => [...reachable(option)].some((part) => part instanceof Estimator);
  if (!options?.length || !options.every(holdsModel)) return undefined;
  const reason = `depends on which model is chosen on ${machine.place()}`;
  return options.length === 1 ? options[0] : new Either(options, reason);
}

/** A member of a pipeline or another composite. */
export interface NamedStep {
  readonly name: string;
  readonly value: Value;
  /** For a ColumnTransformer. */
  readonly columns?: Value;
}

export const STEP_LISTS = ['steps', 'transformers', 'transformer_list', 'estimators'];

/** The `(name, estimator[, columns])` tuples that a composite was given. */
export function stepsOf(composite: Estimator): NamedStep[] | undefined {
  const tuples = allKnown(itemsOf(composite.parameters.get(0, ...STEP_LISTS))?.map(itemsOf));
  return tuples?.map(([label, value = null, columns]) => {
    const name = textOf(label) ?? '';
    const replaced = composite.settings.get(name);
    return { name, value: replaced === undefined ? value : replaced, columns };
  });
}
