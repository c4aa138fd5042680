import type { Literal } from '../../core/prepare/recipe';
import {
  asColumn,
  asOperand,
  combine,
  compute,
  constant,
  derive,
  obscure,
  statistic,
} from '../frames/compute';
import { concatenate } from '../frames/concat';
import {
  ALL_ROWS,
  asArray,
  hasRows,
  isSingle,
  isWide,
  singleColumn,
  transformed,
  WILDCARD,
  withColumns,
  type Column,
  type Data,
} from '../frames/data';
import { labelCodes, lookUp, oneHot } from '../frames/encode';
import { labelOf, selectColumns, spanOf, widenData, withNames } from '../frames/select';
import { aliases, Call, type Functions } from '../run/call';
import { callMethod } from '../run/members';
import {
  allKnown,
  entriesOf,
  Frame,
  itemsOf,
  literalOf,
  oneOrMany,
  Text,
  textOf,
  type Value,
} from '../run/values';
import { merge } from './column-methods';
import { Dtype, hasAnyType, selectTypes } from './dtypes';

/** A function whose first argument must be data that we follow. */
const onData =
  (handler: (data: Data, call: Call) => Data | undefined) =>
  (call: Call): Value | undefined => {
    const first = call.get(0, 'data', 'x', 'arg', 'values');
    const result =
      first instanceof Frame && first.data.form !== 'index' ? handler(first.data, call) : undefined;
    return result && call.machine.frame(result);
  };

/** A function that changes each column by itself, in a way that we do not replay. */
export const columnwise = onData((data, call) =>
  call.acrossColumns() ? undefined : obscure(call.machine, data, `${call.name}()`),
);

const asMethod =
  (name: string) =>
  (call: Call): Value | undefined =>
    call.args[0] instanceof Frame
      ? callMethod(call.args[0], new Call(call.machine, name, call.args.slice(1), call.keywords))
      : undefined;

function dummies(data: Data, call: Call): Data {
  const { machine } = call;
  const [named, prefixes, dropFirst] = [
    call.option('columns'),
    call.get(1, 'prefix'),
    call.flag('drop_first'),
  ];
  const textual = machine.list([new Text('object'), new Text('category')]);
  const chosen = isSingle(data)
    ? data
    : named === undefined
      ? selectTypes(machine, data, textual, undefined)
      : selectColumns(machine, data, named);
  const type = call.keywords.has('dtype') ? 'number' : 'bool';
  const encoded = chosen.columns.flatMap((column, i) => {
    const given =
      entriesOf(prefixes)?.find(([name]) => textOf(name) === column.name)?.[1] ??
      itemsOf(prefixes)?.[i] ??
      prefixes;
    const stem = textOf(given) ?? (isSingle(data) ? undefined : column.name);
    const prefix = stem === undefined ? '' : stem + (call.text(-1, 'prefix_sep') ?? '_');
    const own = data.columns.find(({ name }) => name === column.name) ?? column;
    if (column.maybe !== own.maybe || dropFirst === undefined) {
      // Encoded or not, it carries the same raw column. It stays under its name, with a stand-in for its levels.
      return [
        derive(machine.opaque('get_dummies()'), [own], { name: prefix + WILDCARD, maybe: column.maybe }),
      ];
    }
    const options = {
      drop: dropFirst ? 'first' : undefined,
      missing: call.flag('dummy_na') ? 'always' : undefined,
      levels: column.categories,
    } as const;
    return oneHot(column, { column, rows: data.rows }, prefix, options, type);
  });
  const untouched = data.columns.flatMap((column) => {
    const match = chosen.columns.find(({ name }) => name === column.name);
    if (!match) return [column];
    return match.maybe === column.maybe ? [] : [{ ...column, value: machine.opaque('get_dummies()') }];
  });
  return { ...transformed(data, [...untouched, ...encoded]), form: 'frame' };
}

function binned(
  data: Data,
  call: Call,
  edges: readonly Column[] | undefined,
  lowest: boolean | undefined,
): Data {
  const { machine } = call;
  const [column] = data.columns;
  const [labels, right] = [call.option('labels'), call.flag('right', true)];
  const names = allKnown(itemsOf(labels)?.map(literalOf));
  if (
    !isSingle(data) ||
    !edges ||
    right === undefined ||
    lowest === undefined ||
    call.keywords.has('duplicates') ||
    (labels && !names)
  ) {
    return withColumns(
      data,
      obscure(machine, data, `${call.name}()`).columns.map((cut) => ({
        ...cut,
        type: labels === false ? 'number' : 'category',
      })),
    );
  }
  const bin = combine('bin', [column, constant(Number(right)), constant(Number(lowest)), ...edges]);
  if (labels === false) return withColumns(data, [bin]);
  // Without labels the categories are intervals, which only their order stands for.
  const categories: Literal[] = names ?? edges.slice(1).map((_, i) => i);
  const named = lookUp(
    bin,
    categories.map((name, i) => [i, name]),
    constant(null),
  );
  return withColumns(data, [{ ...named, type: 'category', categories }]);
}

function cut(data: Data, call: Call): Data {
  const bins = call.get(1, 'bins');
  if (typeof bins !== 'number' || !(bins > 0 && bins <= 100) || !isSingle(data)) {
    return binned(
      data,
      call,
      itemsOf(bins)?.map((edge) => asOperand(call.machine, edge)),
      call.flag('include_lowest'),
    );
  }
  const [low, high] = [0, 1].map((at) => statistic(data.columns[0], data.rows, 'quantile', at));
  const width = combine('/', [combine('-', [high, low]), constant(bins)]);
  const inner = Array.from({ length: bins - 1 }, (_, i) =>
    combine('+', [combine('*', [width, constant(i + 1)]), low]),
  );
  return binned(data, call, [constant(-Infinity), ...inner, constant(Infinity)], false);
}

function quantileCut(data: Data, call: Call): Data {
  const parts = call.get(1, 'q');
  const shares =
    typeof parts === 'number' && parts > 0 && parts <= 100
      ? Array.from({ length: parts + 1 }, (_, i) => (i === parts ? 1 : i * (1 / parts)))
      : itemsOf(parts);
  const known = isSingle(data) && shares?.every((share) => typeof share === 'number') ? shares : undefined;
  return binned(
    data,
    call,
    known?.map((share) => statistic(data.columns[0], data.rows, 'quantile', share)),
    true,
  );
}

function dataFrame(call: Call): Value | undefined {
  const { machine } = call;
  const [content, names, index] = [call.get(0, 'data'), call.option('columns'), call.get(1, 'index')];
  if (content === undefined)
    return names === undefined ? machine.frame({ form: 'frame', columns: [], rows: ALL_ROWS }) : undefined;
  if (content instanceof Frame && hasRows(content.data)) {
    const { data } = content;
    if (data.form === 'frame')
      return machine.frame(names === undefined ? data : selectColumns(machine, data, names));
    const framed: Data = {
      ...data,
      form: 'frame',
      gapped: index instanceof Frame ? index.data.gapped : data.gapped,
    };
    if (names !== undefined) return machine.frame(withNames(machine, framed, names));
    if (data.form === 'series') return machine.frame(framed);
    // Past a column of unknown width, we cannot count.
    const counted = data.columns.findIndex(isWide);
    return machine.frame(
      withColumns(
        framed,
        data.columns.map((column, i) => ({
          ...column,
          name: counted < 0 || i < counted ? String(i) : `${i}:${WILDCARD}`,
        })),
      ),
    );
  }
  const entries = entriesOf(content);
  const like = entries
    ?.map(([, value]) => value)
    .find((value) => value instanceof Frame && hasRows(value.data));
  if (!entries || !(like instanceof Frame)) return undefined;
  const columns = entries.map(([name, value]) => ({
    ...asColumn(machine, value),
    name: labelOf(name) ?? '',
    span: spanOf(name),
  }));
  return machine.frame({ ...like.data, form: 'frame', columns, rest: undefined });
}

export function factorize(call: Call, first = call.args[0]): Value | undefined {
  if (!(first instanceof Frame) || !isSingle(first.data)) return undefined;
  const { machine } = call;
  const {
    columns: [column],
    rows,
  } = first.data;
  const codes = labelCodes(
    column,
    { column, rows },
    { order: call.flag('sort') ? 'sorted' : 'seen', missing: -1 },
  );
  return machine.list(
    [machine.frame(asArray(withColumns(first.data, [codes]))), machine.inert('factorize()')],
    'tuple',
  );
}

const typeTest =
  (...types: string[]) =>
  ({ machine, args: [value] }: Call) => {
    const column =
      value instanceof Dtype
        ? value.column
        : value instanceof Frame && isSingle(value.data)
          ? value.data.columns[0]
          : undefined;
    return column && hasAnyType(column, machine.list(types.map((type) => new Text(type))));
  };

export const PANDAS: Functions = {
  DataFrame: dataFrame,
  Series: onData((data, call) =>
    isSingle(data)
      ? {
          ...singleColumn(data, { ...data.columns[0], name: call.text(-1, 'name') ?? data.columns[0].name }),
          form: 'series',
        }
      : undefined,
  ),
  concat: (call) => concatenate(call.machine, call.get(0, 'objs'), call.acrossColumns(1)),
  merge: (call) =>
    call.args[0] instanceof Frame ? merge(call.args[0], call.with(call.args.slice(1))) : undefined,
  get_dummies: onData((data, call) =>
    call.incomplete
      ? widenData(call.machine, data, call.machine.cannotFollow('get_dummies()'))
      : dummies(data, call),
  ),
  cut: onData(cut),
  qcut: onData(quantileCut),
  factorize: (call) => factorize(call),
  Categorical: onData((data, call) => {
    const given = call.get(1, 'categories');
    const categories = given === undefined ? undefined : allKnown(oneOrMany(given).map(literalOf));
    const { columns } =
      given !== undefined && !categories ? obscure(call.machine, data, 'Categorical()') : data;
    return withColumns(
      data,
      columns.map((column) => ({ ...column, type: 'category', categories })),
    );
  }),
  to_numeric: onData((data, { machine }) => compute(machine, 'number', [machine.frame(data)])),
  to_datetime: onData((data, { machine }) =>
    withColumns(
      data,
      obscure(machine, data, 'dates').columns.map((column) => ({ ...column, type: 'date' })),
    ),
  ),
  ...aliases('isna isnull', asMethod('isna')),
  ...aliases('notna notnull', asMethod('notna')),
  ...aliases('crosstab pivot_table unique value_counts scatter_matrix', (call: Call) =>
    call.machine.inert(`${call.name}()`),
  ),
  is_numeric_dtype: typeTest('number', 'bool'),
  ...aliases('is_object_dtype is_string_dtype', typeTest('object')),
};
