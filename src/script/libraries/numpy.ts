import { noteRanking } from '../decisions/cutoffs';
import { unlessGaps } from '../frames/combine';
import { computed, scalarTerm, type compute } from '../frames/compute';
import { concatenate } from '../frames/concat';
import { asArray, filterColumns, isSingle, withColumns } from '../frames/data';
import { positionsOf, sliceIndices, someColumns } from '../frames/select';
import { aliases, Call, type Functions } from '../run/call';
import { LONGEST_LIST, type Machine } from '../run/machine';
import { callMethod } from '../run/members';
import { inertCall, unknownCall } from '../run/unknown';
import { allKnown, Frame, itemsOf, oneOrMany, PyObject, Slice, type Value } from '../run/values';
import { asNumbers, Numbers } from './arrays';
import { LONGEST_RANGE, range, rounded } from './builtins';
import { DATES } from './dates';
import { convert, Dtype, hasAnyType, typeName } from './dtypes';
import { withInverse } from './dummies';
import { distinctValues } from './learnt-maps';
import { columnwise } from './pandas';
import { countedRows, noise } from './random';

const method = (name: string) => (call: Call) => {
  const [first, ...rest] = call.args;
  if (name === 'round' && !(first instanceof Frame)) return rounded(call);
  if (!(first instanceof Frame)) return undefined;
  // numpy's standard deviation divides by n whatever it is given.
  const keywords = name === 'std' ? new Map<string, Value>([['ddof', 0], ...call.keywords]) : call.keywords;
  const result = callMethod(first, new Call(call.machine, name, rest, keywords));
  const { form, columns, rows } = first.data;
  // A Series is left to measure itself, and skips its gaps, except by the functions that are not its methods.
  const seesGaps =
    !call.name.startsWith('nan') &&
    (form === 'vector' || (form === 'series' && /median|quantile/.test(name)));
  return seesGaps && result instanceof Frame && result.data.form === 'statistic' && !columns[0].scorer
    ? call.machine.frame(withColumns(result.data, [unlessGaps(result.data.columns[0], columns[0], rows)]))
    : result;
};

const cellwise =
  (name: Parameters<typeof compute>[1], count: number) =>
  ({ machine, args }: Call) =>
    args.length === count && args.some((value) => value instanceof Frame)
      ? computed(machine, name, args)
      : undefined;

function stack(machine: Machine, parts: Value | undefined, across: boolean): Value | undefined {
  const joined = concatenate(machine, parts, across);
  return joined && machine.frame(asArray(joined.data));
}

/** `np.c_[a, b]`. */
export class ColumnStack extends PyObject {
  override item(key: Value, machine: Machine): Value | undefined {
    return stack(machine, key, true);
  }
}

/** A grid of thresholds, each number as numpy makes it. */
function grid(call: Call): Value | undefined {
  const [start, stop] = [call.get(0, 'start'), call.get(1, 'stop')];
  const third = call.name === 'arange' ? call.get(2, 'step') : (call.get(2, 'num') ?? 50);
  if (
    typeof start !== 'number' ||
    typeof stop !== 'number' ||
    typeof third !== 'number' ||
    !call.only('start', 'stop', 'step', 'num')
  )
    return undefined;
  const [length, step] =
    call.name === 'arange'
      ? [Math.ceil((stop - start) / third), start + third - start]
      : [third, (stop - start) / (third - 1)];
  const numberAt = (at: number) => (call.name === 'linspace' && at === length - 1 ? stop : start + at * step);
  return length <= LONGEST_RANGE
    ? call.machine.index(Array.from({ length }, (_, at) => numberAt(at)))
    : undefined;
}

const ranking = (call: Call) => {
  if (call.args[0] instanceof Frame && isSingle(call.args[0].data))
    noteRanking(call.machine, call.args[0].data.columns[0]);
  return call.name === 'digitize' ? columnwise(call) : call.machine.inert(`${call.name}()`);
};

/** `np.r_[1:5, 9]`, as positions. */
export class Ranges extends PyObject {
  override item(key: Value, machine: Machine): Value | undefined {
    const parts = oneOrMany(key).map((part) =>
      part instanceof Slice && typeof part.stop === 'number' && part.stop > 0 && part.stop <= LONGEST_LIST
        ? sliceIndices(part.stop, part)
        : typeof part === 'number'
          ? [part]
          : undefined,
    );
    const positions = allKnown(parts)?.flat();
    return positions && machine.index(positions);
  }
}

export const NUMPY: Functions = {
  ...Object.fromEntries(
    'mean median std min max argmax sum quantile clip round isin ravel squeeze reshape any all copy'
      .split(' ')
      .map((name) => [name, method(name)]),
  ),
  ...Object.fromEntries(
    (['log', 'log1p', 'log2', 'log10', 'exp', 'expm1', 'sqrt', 'abs', 'floor', 'ceil'] as const).map(
      (name) => [name, cellwise(name, 1)],
    ),
  ),
  ...Object.fromEntries(
    'mean median std min max sum quantile'.split(' ').map((name) => [`nan${name}`, method(name)]),
  ),
  issubdtype: ({ args: [type, general = null] }) =>
    type instanceof Dtype ? hasAnyType(type.column, general) : undefined,
  where(call) {
    const [test, ...choices] = call.args;
    if (!(test instanceof Numbers)) return cellwise('where', 3)(call);
    const terms = allKnown(choices.map((choice) => asNumbers(choice)?.term ?? scalarTerm(choice)));
    return terms && test.mapped('where', ...terms);
  },
  isnan: cellwise('isMissing', 1),
  minimum: cellwise('min', 2),
  maximum: cellwise('max', 2),
  add: cellwise('+', 2),
  subtract: cellwise('-', 2),
  multiply: cellwise('*', 2),
  divide: (call) => (call.only() ? cellwise('/', 2)(call) : undefined),
  power: cellwise('**', 2),
  greater: cellwise('>', 2),
  greater_equal: cellwise('>=', 2),
  less: cellwise('<', 2),
  less_equal: cellwise('<=', 2),
  logical_and: cellwise('and', 2),
  logical_or: cellwise('or', 2),
  logical_not: cellwise('not', 1),
  square: (call) => cellwise('**', 2)(call.with([...call.args, 2])),
  nan_to_num: (call) => (call.only() ? cellwise('fill', 2)(call.with([...call.args, 0])) : undefined),
  percentile(call) {
    const at = (share: Value | undefined) =>
      (typeof share === 'number' ? method('quantile')(call.with([call.args[0], share / 100])) : undefined) ??
      call.machine.inert('percentile()');
    const shares = itemsOf(call.args[1]);
    return shares ? call.machine.index(shares.map(at)) : at(call.args[1]);
  },
  select(call) {
    const [tests, choices] = [itemsOf(call.get(0, 'condlist')), itemsOf(call.get(1, 'choicelist'))];
    if (!tests || tests.length !== choices?.length) return undefined;
    return tests.reduceRight(
      (rest: Value, test, i) => computed(call.machine, 'where', [test, choices[i], rest]),
      call.get(2, 'default') ?? 0,
    );
  },
  ...aliases('array asarray ascontiguousarray', (call: Call) => {
    const { machine } = call;
    const [[value], type] = [call.args, call.get(1, 'dtype')];
    if (value instanceof Frame)
      return machine.frame(
        asArray(type === undefined ? value.data : convert(machine, value.data, typeName(type))),
      );
    const items = itemsOf(value);
    return items?.every((item) => !(item instanceof Frame)) ? machine.index(items) : undefined;
  }),
  column_stack: ({ machine, args }) => stack(machine, args[0], true),
  hstack: ({ machine, args }) =>
    stack(machine, args[0], !itemsOf(args[0])?.every((part) => part instanceof Frame && isSingle(part.data))),
  vstack: ({ machine, args }) =>
    itemsOf(args[0])?.some((part) => part instanceof Frame && isSingle(part.data))
      ? undefined
      : stack(machine, args[0], false),
  ...aliases('concatenate stack', (call: Call) =>
    call.name === 'stack' && !call.acrossColumns(1)
      ? undefined
      : stack(call.machine, call.args[0], call.acrossColumns(1)),
  ),
  append: (call) =>
    stack(
      call.machine,
      call.machine.list([call.get(0, 'arr') ?? null, call.get(1, 'values') ?? null]),
      call.acrossColumns(2),
    ),
  delete(call) {
    const { machine } = call;
    const [array, key = null] = call.args;
    if (!(array instanceof Frame) || !call.acrossColumns(2) || isSingle(array.data)) return undefined;
    const data = asArray(array.data);
    const gone = positionsOf(machine, data, key);
    return machine.frame(
      gone
        ? filterColumns(data, (_, i) => !gone.includes(i))
        : someColumns(data, machine.cannotFollow('delete()')),
    );
  },
  arange(call) {
    const counted = call.args.length === 1 ? countedRows(call.machine, call.args[0]) : undefined;
    return counted ? call.machine.frame(counted) : (range(call) ?? grid(call));
  },
  linspace: grid,
  ...aliases('argsort argpartition digitize', ranking),
  datetime64: (call) => DATES.Timestamp(call),
  ...aliases('put putmask place copyto put_along_axis fill_diagonal', (call: Call) => unknownCall(call)),
  ...aliases('sin cos tan tanh arcsinh sign cbrt interp', columnwise),
  ...aliases('ones zeros full', (call: Call) => noise(call)),
  unique: (call) =>
    withInverse(call) ??
    (call.values().length === 1 ? distinctValues(call.machine, call.args[0], 'sorted') : undefined) ??
    call.machine.inert('unique()'),
  ...aliases('bincount corrcoef histogram save savez savetxt', inertCall),
};
