import { derive } from '../frames/combine';
import { compute } from '../frames/compute';
import { concatenate } from '../frames/concat';
import { ALL_ROWS, asArray, isSingle, withColumns } from '../frames/data';
import { reorderRows } from '../frames/rows';
import { positionsOf, someColumns } from '../frames/select';
import { aliases, Call, type Functions } from '../run/call';
import type { Machine } from '../run/machine';
import { callMethod } from '../run/members';
import { unknownCall } from '../run/unknown';
import { Frame, itemsOf, Thing, type Value } from '../run/values';
import { range } from './builtins';
import { convert, Dtype, hasAnyType, typeName } from './dtypes';
import { distinctValues } from './learnt-maps';
import { columnwise } from './pandas';

const method = (name: string) => (call: Call) => {
  const [first, ...rest] = call.args;
  if (!(first instanceof Frame)) return undefined;
  // numpy's standard deviation divides by n whatever it is given.
  const keywords = name === 'std' ? new Map<string, Value>([['ddof', 0], ...call.keywords]) : call.keywords;
  return callMethod(first, new Call(call.machine, name, rest, keywords));
};

const cellwise =
  (name: Parameters<typeof compute>[1], count: number) =>
  ({ machine, args }: Call) =>
    args.length === count && args.some((value) => value instanceof Frame)
      ? machine.frame(compute(machine, name, args))
      : undefined;

function stack(machine: Machine, parts: Value | undefined, across: boolean): Value | undefined {
  const joined = concatenate(machine, parts, across);
  return joined && machine.frame(asArray(joined.data));
}

/** `np.c_[a, b]`. */
export class ColumnStack extends Thing {
  override item(key: Value, machine: Machine): Value | undefined {
    return stack(machine, key, true);
  }
}

/** Values that carry no column of the data. */
const noise = ({ machine, name }: Call) =>
  machine.frame({
    form: 'statistic',
    rows: ALL_ROWS,
    columns: [derive(machine.opaque(`${name}()`), [], { type: 'number' })],
  });

export const NUMPY: Functions = {
  ...Object.fromEntries(
    'mean median std min max sum quantile clip round isin ravel squeeze reshape any all copy'
      .split(' ')
      .map((name) => [name, method(name)]),
  ),
  ...Object.fromEntries(
    (['log', 'log1p', 'log2', 'log10', 'exp', 'sqrt', 'abs', 'floor', 'ceil'] as const).map((name) => [
      name,
      cellwise(name, 1),
    ]),
  ),
  issubdtype: ({ args: [type, general = null] }) =>
    type instanceof Dtype ? hasAnyType(type.column, general) : undefined,
  where: cellwise('where', 3),
  isnan: cellwise('isMissing', 1),
  minimum: cellwise('min', 2),
  maximum: cellwise('max', 2),
  power: cellwise('**', 2),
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
    return shares ? call.machine.list(shares.map(at), 'index') : at(call.args[1]);
  },
  select(call) {
    const [tests, choices] = [itemsOf(call.get(0, 'condlist')), itemsOf(call.get(1, 'choicelist'))];
    if (!tests || tests.length !== choices?.length) return undefined;
    return tests.reduceRight(
      (rest: Value, test, i) => call.machine.frame(compute(call.machine, 'where', [test, choices[i], rest])),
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
    return items?.every((item) => !(item instanceof Frame)) ? machine.list(items, 'index') : undefined;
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
    const gone = positionsOf(data, key);
    return machine.frame(
      gone
        ? withColumns(
            data,
            data.columns.filter((_, i) => !gone.includes(i)),
          )
        : someColumns(data, machine.cannotFollow('delete()')),
    );
  },
  arange(call) {
    const [count] = call.args;
    const counted =
      count instanceof Frame && call.args.length === 1 ? count.data.columns[0]?.value : undefined;
    if (!(count instanceof Frame) || counted?.op !== 'statistic' || counted.name !== 'size')
      return range(call);
    return call.machine.frame({
      ...noise(call).data,
      form: 'index',
      counted: true,
      source: count.data.source,
      rows: counted.args[1],
    });
  },
  shuffle({ machine, args: [array] }) {
    if (array instanceof Frame) machine.heap.write(array.box, reorderRows(array.data));
    return null;
  },
  ...aliases('put putmask place copyto put_along_axis fill_diagonal', (call: Call) => unknownCall(call)),
  ...aliases('sin cos tan tanh arcsinh sign cbrt expm1 digitize interp', columnwise),
  ...aliases('ones zeros full rand randn random normal uniform randint', noise),
  unique: (call) =>
    (call.values().length === 1 ? distinctValues(call.machine, call.args[0], 'sorted') : undefined) ??
    call.machine.inert('unique()'),
  ...aliases('bincount corrcoef argsort histogram save savez savetxt', (call: Call) =>
    call.machine.inert(`${call.name}()`),
  ),
};
