import { noteRanking } from '../decisions/cutoffs';
import { constant } from '../frames/combine';
import { asColumn, compute, obscure } from '../frames/compute';
import { concatenate } from '../frames/concat';
import {
  ALL_ROWS,
  asArray,
  hasRows,
  isSingle,
  isWide,
  mapColumns,
  singleColumn,
  WILDCARD,
  withColumns,
  withNewIndex,
  type Column,
  type Data,
} from '../frames/data';
import { lookUp } from '../frames/encode';
import { labelOf, selectColumns, spanOf, widenData, withNames } from '../frames/select';
import { aliases, Call, type Functions } from '../run/call';
import { callMethod } from '../run/members';
import { inertCall } from '../run/unknown';
import { allKnown, entriesOf, Frame, literalOf, oneOrMany, Text, textOf, type Value } from '../run/values';
import { Trials } from './arrays';
import { cut, quantileCut } from './binning';
import { DATES } from './dates';
import { convertColumn, Dtype, hasAnyType } from './dtypes';
import { dummies, factorize } from './dummies';
import { merge } from './merge';
import { fetchedTable, Records } from './reading';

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

/** An index that is not the values' own rows' leaves their labels unknown. */
function withIndex(values: Data, index: Value | undefined): Data {
  const data = withNewIndex(values);
  if (index === undefined) return data;
  const isOwn = index instanceof Frame && index.data.rows === data.rows && !index.data.index;
  return isOwn
    ? { ...data, gapped: index.data.gapped, numbered: index.data.numbered }
    : { ...data, gapped: true, numbered: undefined };
}

function dataFrame(call: Call): Value | undefined {
  const { machine } = call;
  const [content, names, index] = [call.get(0, 'data'), call.option('columns'), call.get(1, 'index')];
  if (content === undefined)
    return names === undefined ? machine.frame({ form: 'frame', columns: [], rows: ALL_ROWS }) : undefined;
  if (content instanceof Records) return fetchedTable(call);
  if (content instanceof Frame && hasRows(content.data)) {
    const { data } = content;
    if (data.form === 'frame')
      return machine.frame(withNewIndex(names === undefined ? data : selectColumns(machine, data, names)));
    const framed: Data = { ...withIndex(data, index), form: 'frame' };
    if (names !== undefined) return machine.frame(withNames(machine, framed, names));
    if (data.form === 'series') return machine.frame(framed);
    // Past a column of unknown width, we cannot count.
    const counted = data.columns.findIndex(isWide);
    const nameAt = (i: number) => (counted < 0 || i < counted ? String(i) : `${i}:${WILDCARD}`);
    return machine.frame(mapColumns(framed, (column, i) => ({ ...column, name: nameAt(i) })));
  }
  const trials = Trials.of(machine, content);
  if (trials) return trials;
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
  return machine.frame({ ...withNewIndex(like.data), form: 'frame', columns, rest: undefined });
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

/** `pd.Series(True, index=df.index)`, as the start of a mask or a sum. */
function constantSeries(call: Call): Value | undefined {
  const [given, index] = [call.get(0, 'data'), call.get(1, 'index')];
  if (
    !['number', 'boolean'].includes(typeof given) ||
    !(index instanceof Frame) ||
    index.data.form !== 'index'
  )
    return undefined;
  const type = typeof given === 'boolean' ? 'bool' : 'number';
  return call.machine.frame({
    ...index.data,
    form: 'series',
    columns: [{ ...constant(Number(given)), type }],
  });
}

export const PANDAS: Functions = {
  DataFrame: dataFrame,
  set_option({ machine, args: [name, value] }) {
    if (textOf(name) === 'future.no_silent_downcasting') machine.findings.keepsObjects = value === true;
    return null;
  },
  Series: (call) =>
    constantSeries(call) ??
    onData((data, call) =>
      isSingle(data)
        ? {
            ...singleColumn(withIndex(data, call.get(1, 'index')), {
              ...data.columns[0],
              name: call.text(-1, 'name') ?? data.columns[0].name,
            }),
            form: 'series',
          }
        : undefined,
    )(call),
  concat(call) {
    const joined = concatenate(call.machine, call.get(0, 'objs'), call.acrossColumns(1));
    const keepsLabels = call.only('objs', 'axis', 'join', 'sort', 'copy') && call.args.length <= 2;
    return joined && !keepsLabels ? call.machine.frame(withNewIndex(joined.data)) : joined;
  },
  merge: (call) =>
    call.args[0] instanceof Frame ? merge(call.args[0], call.with(call.args.slice(1))) : undefined,
  get_dummies: onData((data, call) =>
    call.incomplete
      ? widenData(call.machine, data, call.machine.cannotFollow('get_dummies()'))
      : dummies(data, call),
  ),
  cut: onData(
    (data, call) => (noteRanking(call.machine, data.columns[0] ?? constant(null)), cut(data, call)),
  ),
  qcut: onData(quantileCut),
  factorize,
  Categorical: onData((data, call) => {
    const given = call.get(1, 'categories');
    const categories = given === undefined ? undefined : allKnown(oneOrMany(given).map(literalOf));
    const { columns } =
      given !== undefined && !categories ? obscure(call.machine, data, 'Categorical()') : data;
    // What is not among the categories becomes a gap.
    const among = (column: Column): Column =>
      categories
        ? {
            ...lookUp(
              column,
              categories.map((each) => [each, each]),
              constant(null),
            ),
            type: 'category',
            categories,
          }
        : convertColumn(call.machine, column, 'category', data.rows);
    return asArray(withColumns(data, columns.map(among)));
  }),
  to_numeric: onData((data, call) => {
    const [{ type, levels } = {}] = data.columns;
    // Words raise an error, which a script that goes on has caught or turned off.
    const hasWords = levels?.some((level) => typeof level === 'string' && !/\d|^\s*$|^nan$/i.test(level));
    const isKept = type === 'number' || (hasWords === true && call.text(1, 'errors') !== 'coerce');
    return isKept && data.form === 'series'
      ? data
      : compute(call.machine, 'number', [call.machine.frame(data)]);
  }),
  ...DATES,
  ...aliases('isna isnull', asMethod('isna')),
  ...aliases('notna notnull', asMethod('notna')),
  ...aliases('crosstab pivot_table unique value_counts scatter_matrix', inertCall),
  is_numeric_dtype: typeTest('number', 'bool'),
  ...aliases('is_object_dtype is_string_dtype', typeTest('object')),
};
