import { constant, derive } from '../frames/combine';
import {
  asArray,
  isSingle,
  transformed,
  WILDCARD,
  withColumns,
  type Column,
  type Data,
} from '../frames/data';
import { labelCodes, lookUp, oneHot } from '../frames/encode';
import { selectColumns } from '../frames/select';
import type { Call } from '../run/call';
import { entriesOf, Frame, itemsOf, Text, textOf, type Value } from '../run/values';
import { selectTypes } from './dtypes';

/** Beside a level for gaps, pandas writes the ends of intervals as floats. */
function withFloatEnds(column: Column): Column {
  if (!column.sortKey || !column.categories) return column;
  const pairs = column.categories.map(
    (name) => [name, typeof name === 'string' ? name.replace(/\d+/g, '$&.0') : name] as const,
  );
  return { ...lookUp(column, pairs, constant(null)), categories: pairs.map(([, name]) => name) };
}

export function dummies(data: Data, call: Call): Data {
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
  // Where an earlier step has lost a column's type, that step is the cause.
  const lost = ({ value }: Column) =>
    value.op === 'opaque' && value.args.length === 0 ? value : machine.opaque('get_dummies()');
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
      return [derive(lost(own), [own], { name: prefix + WILDCARD, maybe: column.maybe })];
    }
    const spelt = call.flag('dummy_na') ? withFloatEnds(column) : column;
    const options = {
      drop: dropFirst ? 'first' : undefined,
      missing: call.flag('dummy_na') ? 'always' : undefined,
      levels: spelt.categories,
    } as const;
    return oneHot(spelt, { column: spelt, rows: column.categoryRows ?? data.rows }, prefix, options, type);
  });
  const untouched = data.columns.flatMap((column) => {
    const match = chosen.columns.find(({ name }) => name === column.name);
    if (!match) return [column];
    return match.maybe === column.maybe ? [] : [{ ...column, value: lost(column) }];
  });
  return { ...transformed(data, [...untouched, ...encoded]), form: 'frame' };
}

export function factorize(call: Call, first = call.args[0], isSorted = call.flag('sort')): Value | undefined {
  if (!(first instanceof Frame) || !isSingle(first.data)) return undefined;
  const { machine } = call;
  const {
    columns: [column],
    rows,
  } = first.data;
  const codes = labelCodes(column, { column, rows }, { order: isSorted ? 'sorted' : 'seen', missing: -1 });
  return machine.tuple([
    machine.frame(asArray(withColumns(first.data, [codes]))),
    machine.inert('factorize()'),
  ]);
}

/** `np.unique(values, return_inverse=True)` */
export function withInverse(call: Call): Value | undefined {
  const isAsked = call.values().length === 2 && call.flag('return_inverse');
  const parts = isAsked ? itemsOf(factorize(call, call.args[0], true)) : undefined;
  return parts && call.machine.tuple(parts.toReversed());
}
