import type { CellFunction } from '../../core/prepare/recipe';
import { isScore } from '../decisions/cutoffs';
import { combine } from '../frames/combine';
import { asOperand, carriedBy, compute, computed, gapsFilled, obscure } from '../frames/compute';
import { isSingle, mapColumns, transformEach, withColumns, type Column, type Data } from '../frames/data';
import { aliases, type Call, type Methods } from '../run/call';
import { Frame, itemsOf, type Value } from '../run/values';
import { convert, convertColumn, typeName } from './dtypes';
import { among, Distinct } from './learnt-maps';
import { apply, map, perColumn, replace } from './value-maps';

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

function fromNeighbours({ data }: Frame, call: Call): Value | undefined {
  const { machine, name } = call;
  if (call.acrossColumns()) return undefined;
  return machine.frame(
    transformEach(data, (column) => ({ ...column, value: gapsFilled(machine, column, `${name}()`) })),
  );
}

/** Ranks are not replayed, but those of a model's scores say how many the script selects. */
export function ranked(data: Data, call: Call, keys: readonly Column[] = []): Value {
  const obscured = obscure(call.machine, data, 'rank()', keys);
  const [isAscending, isShare] = [call.flag('ascending', true), call.flag('pct')];
  const isPlain =
    isSingle(data) &&
    !data.polars &&
    isScore(data.columns[0]) &&
    keys.length < 2 &&
    keys.every(({ value }) => value.op === 'column');
  if (!isPlain || isAscending === undefined || isShare === undefined) return call.machine.frame(obscured);
  const rank = { isDescending: !isAscending, isShare, within: keys[0]?.from[0] };
  return call.machine.frame(withColumns(obscured, [{ ...obscured.columns[0], rank }]));
}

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
      perColumn(machine, data, type, (column, own) =>
        convertColumn(machine, column, typeName(own), data.rows),
      ) ?? convert(machine, data, typeName(type)),
    );
  }),
  ...aliases('fillna fill_null', (frame: Frame, call: Call) => {
    const { machine } = call;
    if (call.option('method')) return fromNeighbours(frame, call);
    const named = perColumn(machine, frame.data, call.get(0, 'value') ?? null, (column, value) =>
      combine('fill', [column, asOperand(machine, value)]),
    );
    const filled = named ?? fill(frame, call).data;
    // Numbers held as objects turn back into numbers in pandas 2, unless the script forbids it.
    const isObject = (at: number) => machine.findings.keepsObjects && frame.data.columns[at]?.type === 'text';
    return machine.frame(
      mapColumns(filled, (column, at) => (isObject(at) ? { ...column, type: 'text' } : column)),
    );
  }),
  ...aliases('replace replace_strict', replace),
  ...aliases('map applymap map_elements', map),
  ...aliases('apply progress_apply transform', apply),
  ...aliases('isna isnull is_null', isMissing),
  ...aliases('notna notnull is_not_null', (frame: Frame, call: Call) =>
    cellwise('not')(isMissing(frame, call), call),
  ),
  ...aliases('isin is_in', (frame: Frame, call: Call) => {
    const given = call.args[0] instanceof Distinct ? call.args[0].asFrame() : call.args[0];
    if (!(given instanceof Frame) || !isSingle(given.data) || !isSingle(frame.data))
      return cellwise('in', (_, { args }) => itemsOf(args[0]) && [frame, ...itemsOf(args[0])!])(frame, call);
    return call.machine.frame(among(frame.data, given.data));
  }),
  ...aliases('between is_between', (frame: Frame, call: Call) => {
    const { machine, args } = call;
    if (args.length !== 2 || !call.only()) return undefined;
    const sides = (['>=', '<='] as const).map((name, i) => computed(machine, name, [frame, args[i]]));
    return computed(machine, 'and', sides);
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
  ...aliases('ffill bfill interpolate', fromNeighbours),
  ...aliases('shift diff cumsum pct_change fill_nan to_physical', ({ data }: Frame, call: Call) =>
    call.acrossColumns() ? undefined : call.machine.frame(obscure(call.machine, data, `${call.name}()`)),
  ),
  rank: ({ data }, call) => (call.acrossColumns() ? undefined : ranked(data, call)),
};
