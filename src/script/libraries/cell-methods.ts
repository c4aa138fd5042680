import type { CellFunction, Literal } from '../../core/prepare/recipe';
import { isMissingMark } from '../../core/table/cells';
import {
  asColumn,
  asOperand,
  carriedBy,
  combine,
  compute,
  constant,
  derive,
  mapCells,
  obscure,
} from '../frames/compute';
import {
  isSingle,
  isTable,
  singleColumn,
  transformed,
  WILDCARD,
  withColumns,
  type Column,
  type Data,
} from '../frames/data';
import { lookUp } from '../frames/encode';
import { findColumn } from '../frames/select';
import { aliases, type Call, type Methods } from '../run/call';
import type { Machine } from '../run/machine';
import { callValue } from '../run/members';
import {
  allKnown,
  Dict,
  entriesOf,
  Frame,
  itemsOf,
  literalOf,
  oneOrMany,
  Text,
  Thing,
  type Value,
} from '../run/values';
import { literalPairs } from './collections';
import { convert, convertColumn, typeName } from './dtypes';

const PLAIN_TEXT = /^[^\\^$.|?*+()[\]{}]*$/;
const STRING_FUNCTIONS: Record<string, CellFunction> = {
  ...Object.fromEntries(
    ['strip', 'lstrip', 'rstrip', 'lower', 'upper', 'replace', 'contains', 'startswith', 'endswith'].map(
      (name) => [name, name as CellFunction],
    ),
  ),
  strip_chars: 'strip',
  to_lowercase: 'lower',
  to_uppercase: 'upper',
  starts_with: 'startswith',
  ends_with: 'endswith',
};

export function stringMethod(frame: Frame, name: string, call: Call): Value {
  const { machine, args } = call;
  const isPattern =
    name === 'contains'
      ? call.flag('regex', true) !== false
      : call.flag('regex') !== false || (frame.data.polars && name === 'replace');
  const literal =
    args.every((arg) => arg instanceof Text) &&
    call.only('regex', 'na') &&
    (!isPattern || PLAIN_TEXT.test(call.text(0) ?? ''));
  if (literal && Object.hasOwn(STRING_FUNCTIONS, name))
    return machine.frame(compute(machine, STRING_FUNCTIONS[name], [frame, ...args]));
  const obscured = obscure(machine, frame.data, `${name}()`, carriedBy(call));
  // These may give several columns, whose names we cannot know.
  const spreads = name === 'get_dummies' || call.flag('expand');
  return machine.frame(
    spreads
      ? {
          ...obscured,
          form: 'frame',
          columns: obscured.columns.map((column) => ({ ...column, name: WILDCARD })),
        }
      : obscured,
  );
}

/** For `fillna({"age": 0})` and its like: a change to each column that the dictionary names. */
function perColumn(
  machine: Machine,
  data: Data,
  byName: Value,
  change: (column: Column, value: Value) => Column,
): Data | undefined {
  const entries = entriesOf(byName);
  if (!entries || isSingle(data)) return undefined;
  const changes = new Map(entries.map(([name, value]) => [findColumn(machine, data, name)?.name, value]));
  return withColumns(
    data,
    data.columns.map((column) =>
      changes.has(column.name) ? change(column, changes.get(column.name)!) : column,
    ),
  );
}

function replacementPairs(old: Value, fresh: Value | undefined): (readonly [Literal, Literal])[] | undefined {
  if (old instanceof Dict) return literalPairs(old);
  const olds = allKnown(oneOrMany(old).map(literalOf));
  return allKnown(
    olds?.map((level, i) => {
      const replacement = literalOf(itemsOf(fresh) ? itemsOf(fresh)![i] : fresh);
      return replacement === undefined ? undefined : ([level, replacement] as const);
    }),
  );
}

function replace({ data }: Frame, call: Call): Value {
  const { machine } = call;
  const old = call.get(0, 'to_replace', 'old') ?? null;
  const fresh = call.keywords.has('value')
    ? call.keywords.get('value')
    : (call.keywords.get('new') ?? call.args[1]);
  const replaced = (column: Column, from: Value, to = fresh): Column => {
    const pairs = call.flag('regex') === false ? replacementPairs(from, to) : undefined;
    const otherwise =
      call.name === 'replace_strict' ? asOperand(machine, call.option('default') ?? null) : column;
    if (
      pairs?.every(
        ([level, result]) => typeof level === 'string' && (result === null || !isMissingMark(level)),
      ) &&
      column.type === 'number' &&
      otherwise === column
    )
      return column;
    if (pairs) return { ...lookUp(column, pairs, otherwise), name: column.name };
    // `replace(0, df.age.median())`
    if (literalOf(from) === undefined || !(to instanceof Frame))
      return derive(machine.opaque('replace()'), [column]);
    return combine('lookup', [column, column, asOperand(machine, from), asOperand(machine, to)]);
  };
  const nested =
    entriesOf(old)?.some(([, value]) => value instanceof Dict) === true ||
    (old instanceof Dict && fresh !== undefined);
  return machine.frame(
    (nested && perColumn(machine, data, old, replaced)) ||
      transformed(
        data,
        data.columns.map((column) => replaced(column, old)),
      ),
  );
}

function map(frame: Frame, call: Call): Value {
  const { machine } = call;
  const { data } = frame;
  const mapper = call.get(0, 'arg', 'func', 'function') ?? null;
  const pairs = literalPairs(mapper);
  if (pairs)
    return machine.frame(
      transformed(
        data,
        data.columns.map((column) => lookUp(column, pairs, constant(null))),
      ),
    );
  if (!(mapper instanceof Thing) || call.option('na_action'))
    return machine.frame(obscure(machine, data, `${call.name}()`, carriedBy(call)));
  return machine.frame(mapCells(machine, data, (cell) => applyTo(mapper, cell, call)));
}

const OWN_KEYWORDS = ['func', 'arg', 'axis', 'args', 'return_dtype'];

function applyTo(mapper: Value, value: Value, call: Call): Value {
  const keywords = new Map([...call.keywords].filter(([name]) => !OWN_KEYWORDS.includes(name)));
  return callValue(mapper, call.with([value, ...(itemsOf(call.option('args')) ?? [])], keywords));
}

function apply(frame: Frame, call: Call): Value {
  const { machine } = call;
  const { data } = frame;
  if (!isTable(data)) return map(frame, call);
  const mapper = call.get(0, 'func') ?? null;
  if (call.acrossColumns(1)) {
    const result = applyTo(mapper, machine.frame({ ...data, form: 'row' }), call);
    if (result instanceof Frame && result.data.form === 'row')
      return machine.frame({ ...result.data, form: 'frame' });
    return machine.frame(singleColumn(data, asColumn(machine, result)));
  }
  const results = data.columns.map((column) =>
    applyTo(mapper, machine.frame(singleColumn(data, column)), call),
  );
  if (!results.every((result) => result instanceof Frame && isSingle(result.data)))
    return machine.unknown('apply()', data);
  return machine.frame(
    transformed(
      data,
      data.columns.map(({ name, maybe }, i) => ({ ...asColumn(machine, results[i]), name, maybe })),
    ),
  );
}

const cellwise =
  (
    name: CellFunction,
    operands: (frame: Frame, call: Call) => readonly Value[] | undefined = (frame, { args }) => [
      frame,
      ...args,
    ],
  ) =>
  (frame: Frame, call: Call) => {
    const given = operands(frame, call);
    return call.machine.frame(
      given
        ? compute(call.machine, name, given)
        : obscure(call.machine, frame.data, `${call.name}()`, carriedBy(call)),
    );
  };

const NAMED_OPERATORS = {
  eq: '==',
  ne: '!=',
  lt: '<',
  le: '<=',
  gt: '>',
  ge: '>=',
  add: '+',
  sub: '-',
  mul: '*',
  div: '/',
  divide: '/',
  truediv: '/',
  pow: '**',
  not_: 'not',
} as const;
const fill = cellwise('fill', (frame, call) =>
  call.get(0, 'value') === undefined || !call.only('value', 'inplace')
    ? undefined
    : [frame, call.get(0, 'value')!],
);
const isMissing = cellwise('isMissing');

/** Methods that change each cell by itself. */
export const CELL_METHODS: Methods<Frame> = {
  ...Object.fromEntries(Object.entries(NAMED_OPERATORS).map(([method, name]) => [method, cellwise(name)])),
  ...Object.fromEntries(
    (['abs', 'round', 'log', 'log1p', 'log10', 'sqrt', 'exp', 'floor', 'ceil'] as const).map((name) => [
      name,
      cellwise(name, (frame, call) => [frame, ...call.values()]),
    ]),
  ),
  ...aliases('astype cast', ({ data }: Frame, call: Call) => {
    const { machine } = call;
    const type = call.get(0, 'dtype') ?? null;
    return machine.frame(
      perColumn(machine, data, type, (column, own) => convertColumn(machine, column, typeName(own))) ??
        convert(machine, data, typeName(type)),
    );
  }),
  ...aliases('fillna fill_null', (frame: Frame, call: Call) => {
    const { machine } = call;
    const named = perColumn(machine, frame.data, call.get(0, 'value') ?? null, (column, value) =>
      combine('fill', [column, asOperand(machine, value)]),
    );
    return named ? machine.frame(named) : fill(frame, call);
  }),
  ...aliases('replace replace_strict', replace),
  ...aliases('map applymap map_elements', map),
  ...aliases('apply progress_apply transform', apply),
  ...aliases('isna isnull is_null', isMissing),
  ...aliases('notna notnull is_not_null', (frame: Frame, call: Call) =>
    cellwise('not')(isMissing(frame, call), call),
  ),
  ...aliases(
    'isin is_in',
    cellwise('in', (frame, { args }) => itemsOf(args[0]) && [frame, ...itemsOf(args[0])!]),
  ),
  ...aliases('between is_between', (frame: Frame, call: Call) => {
    const { machine, args } = call;
    if (args.length !== 2 || !call.only()) return undefined;
    const sides = (['>=', '<='] as const).map((name, i) =>
      machine.frame(compute(machine, name, [frame, args[i]])),
    );
    return machine.frame(compute(machine, 'and', sides));
  }),
  clip(frame, call) {
    const bound = (value: Frame, name: 'min' | 'max', limit: Value | undefined) =>
      call.machine.frame(limit === undefined ? value.data : compute(call.machine, name, [value, limit]));
    return bound(
      bound(frame, 'max', call.get(0, 'lower', 'min', 'a_min', 'lower_bound')),
      'min',
      call.get(1, 'upper', 'max', 'a_max', 'upper_bound'),
    );
  },
  where: cellwise('where', (frame, call) => [
    call.get(0, 'cond') ?? null,
    frame,
    call.get(1, 'other') ?? null,
  ]),
  mask: cellwise('where', (frame, call) => [
    call.get(0, 'cond') ?? null,
    call.get(1, 'other') ?? null,
    frame,
  ]),
  ...aliases(
    'ffill bfill interpolate rank shift diff cumsum pct_change fill_nan to_physical',
    ({ data }: Frame, call: Call) =>
      call.acrossColumns() ? undefined : call.machine.frame(obscure(call.machine, data, `${call.name}()`)),
  ),
};
