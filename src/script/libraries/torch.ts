// PyTorch has no call that fits. A loop trains where a loss, made of a network's output and a label, is sent backward.
import { asArray, hasRows } from '../frames/data';
import { someRows } from '../frames/rows';
import { aliases, Call, words, type Functions } from '../run/call';
import { Instance } from '../run/definitions';
import { spanKey } from '../run/findings';
import type { Machine } from '../run/machine';
import { callMethod } from '../run/members';
import { Frame, itemsOf, partsOf, PyObject, Slice, type Value } from '../run/values';
import { trainEstimator } from './estimator-methods';
import { Estimator } from './estimators';

const NETWORK = '__network__';

/** A network's output for some rows and, once that is set against a label, its loss. All that is made of it is the same to us. */
class Forward extends PyObject {
  constructor(
    readonly network: Estimator,
    readonly input: Value,
    readonly label?: Value,
  ) {
    super();
  }

  override attribute = (): Value => this;
  override item = (): Value => this;
  override operate = (): Value => this;

  override method(name: string, { machine }: Call): Value {
    if (/^(item|numpy|tolist)$/.test(name)) return machine.inert(`${name}()`);
    const { network, input, label } = this;
    // Every epoch is the same fit.
    const isKnown = network.fits.value.some(({ span }) => spanKey(span) === spanKey(machine.here()));
    if (name === 'backward' && label !== undefined && !isKnown)
      trainEstimator(network, new Call(machine, 'fit', []), input, label);
    return this;
  }
}

/** A dataset or its loader. To us, one batch holds all the rows. */
class Batches extends PyObject {
  constructor(private readonly batch: Value) {
    super();
  }

  override element = (): Value => this.batch;
  override parts = (): Value[] => [this.batch];
}

export const enumeratedBatches = (machine: Machine, loader: Value | undefined): Value | undefined =>
  loader instanceof Batches
    ? new Batches(machine.tuple([machine.inert('the count'), loader.element()]))
    : undefined;

const isRows = (value: Value) => value instanceof Frame && hasRows(value.data);

/** The network that a value is: one of PyTorch's own, or an object of the script's subclass of `nn.Module`. */
function networkOf(machine: Machine, value: Value): Estimator | undefined {
  if (value instanceof Estimator) return value.path.startsWith('torch.nn.') ? value : undefined;
  if (!(value instanceof Instance) || !value.type?.attribute('forward')) return undefined;
  if (value.scope.own(NETWORK) === undefined)
    value.scope.set(NETWORK, new Estimator(value.type.name, new Call(machine, '', []), 'torch.nn.Module'));
  return value.scope.own(NETWORK) as Estimator;
}

/** What any function or layer of PyTorch makes of a network's output. */
export function onForward(call: Call): Value | undefined {
  const forward = call.values().find((value) => value instanceof Forward);
  return forward && new Forward(forward.network, forward.input, forward.label ?? call.values().find(isRows));
}

export function callNetwork(callee: Value, call: Call): Value | undefined {
  const network = networkOf(call.machine, callee);
  if (!network) return undefined;
  const tables = partsOf(call.values()).filter(isRows);
  // Of several inputs we cannot tell the order.
  const input = tables.length === 1 ? tables[0] : call.machine.unknown("the network's inputs");
  return onForward(call) ?? new Forward(network, input);
}

const SAME_NETWORK = words('to cuda cpu train eval double float half state_dict zero_grad');

export function networkMethod(owner: Value, call: Call): Value | undefined {
  const isOwn = owner instanceof Instance && owner.type?.attribute(call.name) !== undefined;
  if (call.name === 'forward') return callNetwork(owner, call);
  return !isOwn && SAME_NETWORK.has(call.name) && networkOf(call.machine, owner) ? owner : undefined;
}

const SAME_TENSOR = words('to cuda cpu float double long type unsqueeze view detach contiguous numpy');

export const isSameTensor = ({ data }: Frame, name: string): boolean =>
  (data.form === 'array' || data.form === 'vector') && SAME_TENSOR.has(name);

export const TORCH: Functions = {
  ...aliases(
    'tensor from_numpy as_tensor Tensor FloatTensor DoubleTensor LongTensor Variable'.replace(
      /\w+/g,
      'torch.$&',
    ),
    ({ machine, args: [value] }: Call) =>
      value instanceof Frame ? machine.frame(asArray(value.data)) : value,
  ),
  'torch.TensorDataset': ({ machine, args }) => new Batches(machine.tuple(args)),
  'torch.DataLoader'(call) {
    const dataset = call.get(0, 'dataset');
    if (!(dataset instanceof Instance)) return dataset instanceof Batches ? dataset : undefined;
    const all = new Call(call.machine, '__getitem__', [new Slice(null, null, null)]);
    return new Batches(callMethod(dataset, all));
  },
  'torch.random_split'(call) {
    const [dataset] = call.args;
    const batches = TORCH['torch.DataLoader'](call.with([dataset]));
    const parts = batches instanceof Batches ? itemsOf(batches.element()) : undefined;
    const some = () =>
      parts!.map((part) =>
        part instanceof Frame
          ? call.machine.frame(someRows(call.machine, part.data, 'random_split cannot be repeated'))
          : part,
      );
    const shares = itemsOf(call.get(1, 'lengths'));
    return parts && shares && call.machine.list(shares.map(() => new Batches(call.machine.tuple(some()))));
  },
};
