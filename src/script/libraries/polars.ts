import { asColumn, computed, obscure } from '../frames/compute';
import { concatenate } from '../frames/concat';
import {
  isSingle,
  mapColumns,
  singleColumn,
  transformed,
  withRows,
  type Column,
  type Data,
} from '../frames/data';
import { oneHot } from '../frames/encode';
import { filterRows, selectRows } from '../frames/rows';
import {
  dropColumns,
  requireColumn,
  selectColumns,
  someColumns,
  spanOf,
  widenData,
  withNames,
} from '../frames/select';
import { setColumn } from '../frames/set-item';
import { aliases, type Call, type Functions, type Methods } from '../run/call';
import type { Machine } from '../run/machine';
import { callMethod, getAttribute } from '../run/members';
import { operate } from '../run/operators';
import {
  External,
  Frame,
  oneOrMany,
  PyObject,
  reasonOf,
  Slice,
  Text,
  textOf,
  type Value,
  List,
} from '../run/values';
import { selectTypes } from './dtypes';

/** An expression waits for a frame, and then does to its columns what the same pandas code would. */
class Expression extends PyObject {
  constructor(
    readonly on: (data: Data) => Value,
    /** The `when(…).then(…)` pairs so far, tests and outcomes in turn. */
    private readonly cases: readonly Value[] = [],
  ) {
    super();
  }

  override attribute(name: string, machine: Machine): Value {
    return new Expression((data) => getAttribute(machine, this.on(data), new Text(name)));
  }

  override operate(operator: string, left: Value, right: Value, machine: Machine): Value {
    return new Expression((data) => operate(machine, operator, resolve(left, data), resolve(right, data)));
  }

  override method(name: string, call: Call): Value {
    if (['when', 'then', 'otherwise'].includes(name))
      return conditional(call.machine, [...this.cases, call.args[0] ?? null]);
    return new Expression((data) => {
      const keywords = new Map([...call.keywords].map(([keyword, value]) => [keyword, resolve(value, data)]));
      return callMethod(
        this.on(data),
        call.with(
          call.args.map((value) => resolve(value, data)),
          keywords,
        ),
      );
    });
  }
}

const resolve = (value: Value, data: Data): Value => (value instanceof Expression ? value.on(data) : value);

/** Where polars takes an expression, a bare text names a column. */
const resolveNames = (machine: Machine, value: Value, data: Data): Value =>
  value instanceof Text
    ? machine.frame(singleColumn(data, { ...requireColumn(machine, data, value), span: value.span }))
    : resolve(value, data);

function conditional(machine: Machine, cases: readonly Value[]): Expression {
  const from = (data: Data, [test, outcome, ...rest]: readonly Value[]): Value => {
    if (outcome === undefined) return resolveNames(machine, test ?? null, data);
    return computed(machine, 'where', [
      resolve(test, data),
      resolveNames(machine, outcome, data),
      from(data, rest),
    ]);
  };
  return new Expression((data) => from(data, cases), cases);
}

/** The columns that the arguments of `select` or `with_columns` give. */
function evaluated(data: Data, call: Call): Pick<Data, 'columns' | 'rest'> {
  const { machine } = call;
  let rest: Data['rest'] = call.incomplete ? { reason: machine.cannotFollow(`${call.name}()`) } : undefined;
  const columns = call.args.flatMap(oneOrMany).flatMap((item): readonly Column[] => {
    const value = resolveNames(machine, item, data);
    rest ??=
      value instanceof Frame ? value.data.rest : { reason: reasonOf(machine, value, `${call.name}()`) };
    return value instanceof Frame ? value.data.columns : [];
  });
  const named = [...call.keywords]
    .filter(([name]) => name !== 'strict')
    .map(([name, value]) => ({ ...asColumn(machine, resolveNames(machine, value, data)), name }));
  return { columns: [...columns, ...named], rest };
}

function columnsOf(machine: Machine, data: Data, keys: readonly Value[]): Data {
  if (textOf(keys[0]) === '*') return data;
  if (keys.some((key) => /^\^.*\$$/.test(textOf(key) ?? '')))
    return someColumns(data, machine.cannotFollow('the pattern'));
  return keys[0] instanceof External
    ? selectTypes(machine, data, machine.list(keys), undefined)
    : selectColumns(machine, data, machine.list(keys));
}

const without = (data: Data, { machine, args }: Call) =>
  dropColumns(machine, data, machine.list(args.flatMap(oneOrMany)), false);
const selector = (choose: (data: Data, call: Call) => Data) => (call: Call) =>
  new Expression((data) => call.machine.frame(choose(data, call)));
const ofType = (type: string) =>
  selector((data, { machine }) => selectTypes(machine, data, new Text(type), undefined));

export const POLARS: Functions = {
  ...aliases(
    'col by_name by_dtype',
    selector((data, { machine, args }) => {
      const chosen = columnsOf(machine, data, args.flatMap(oneOrMany));
      return args.length === 1 && args[0] instanceof Text && chosen.columns.length === 1
        ? singleColumn(data, chosen.columns[0])
        : chosen;
    }),
  ),
  all: selector((data) => data),
  exclude: selector(without),
  numeric: ofType('number'),
  string: ofType('string'),
  lit: ({ machine, args }) =>
    new Expression((data) =>
      machine.frame({
        ...singleColumn(data, { ...asColumn(machine, args[0] ?? null), name: 'literal' }),
        form: 'statistic',
      }),
    ),
  when: ({ machine, args }) => conditional(machine, args.slice(0, 1)),
  concat: (call) => concatenate(call.machine, call.args[0], call.text(-1, 'how') === 'horizontal'),
  ...aliases('from_pandas DataFrame', (call: Call) => {
    const [{ machine }, [frame], names] = [call, call.args, call.get(1, 'schema')];
    if (!(frame instanceof Frame)) return undefined;
    const data: Data = { ...frame.data, form: 'frame', polars: true };
    return machine.frame(names instanceof List ? withNames(machine, data, names) : data);
  }),
};

const onFrame =
  (step: (data: Data, call: Call) => Data) =>
  ({ data }: Frame, call: Call) =>
    data.form === 'frame' ? call.machine.frame(step(data, call)) : undefined;

/** Where polars differs from pandas. */
export const POLARS_METHODS: Methods<Frame> = {
  select: onFrame((data, call) => ({ ...data, ...evaluated(data, call) })),
  with_columns: onFrame((data, call) => {
    const { columns, rest } = evaluated(data, call);
    // A column that may not have been chosen is there all the same, changed or not.
    const settled = columns.map((column) =>
      column.maybe ? { ...column, value: call.machine.opaque('with_columns()'), maybe: undefined } : column,
    );
    const result = settled.reduce(setColumn, data);
    return rest && !data.rest ? widenData(call.machine, result, rest.reason) : result;
  }),
  drop: onFrame((data, call) => {
    const { columns, rest } = evaluated(data, call);
    return dropColumns(call.machine, data, call.machine.frame({ ...data, columns, rest }));
  }),
  exclude: onFrame(without),
  slice: onFrame((data, { machine, args: [start = null, length = null] }) =>
    selectRows(
      machine,
      data,
      new Slice(start, length === null ? null : operate(machine, '+', start, length), null),
      true,
    ),
  ),
  filter: onFrame((data, call) => {
    const { columns, rest } = evaluated(data, call);
    return rest || !call.only()
      ? withRows(data, call.machine.opaque('filter()'))
      : columns.reduce(filterRows, data);
  }),
  unique: onFrame((data, { machine }) => withRows(data, machine.opaque('unique()'))),
  alias: ({ data }, { machine, args: [name = null] }) =>
    machine.frame(
      mapColumns(data, (column) => ({ ...column, name: textOf(name) ?? column.name, span: spanOf(name) })),
    ),
  over: ({ data }, { machine }) =>
    machine.frame({
      ...widenData(machine, obscure(machine, data, 'over()'), machine.cannotFollow('over()')),
      rest: undefined,
    }),
  hstack: (frame, { machine, args }) =>
    concatenate(machine, machine.list([frame, ...oneOrMany(args[0] ?? null)]), true),
  to_dummies({ data }, call) {
    const { machine } = call;
    const named = call.get(0, 'columns');
    const chosen =
      named === undefined || isSingle(data) ? data : evaluated(data, call.with([named], new Map()));
    const encode = (column: Column) =>
      oneHot(
        column,
        { column, rows: data.rows },
        `${column.name}${call.text(-1, 'separator') ?? '_'}`,
        {},
        'number',
      );
    const encoded = transformed(
      data,
      data.columns.flatMap((column) =>
        chosen.columns.some(({ name }) => name === column.name) ? encode(column) : [column],
      ),
    );
    // polars drops the level that it meets first, which is not the first in order.
    const exact =
      call.flag('drop_first') === false && !chosen.rest && !chosen.columns.some(({ maybe }) => maybe);
    return machine.frame({ ...(exact ? encoded : obscure(machine, encoded, 'to_dummies()')), form: 'frame' });
  },
};
