import { CELL_FUNCTIONS, compareCells } from '../../core/prepare/cell-functions';
import { constant, statistic } from '../frames/combine';
import { computed } from '../frames/compute';
import { isMode, asArray, hasRows, isSingle, WILDCARD, type Data } from '../frames/data';
import { aliases, type Call, type Functions } from '../run/call';
import { Instance } from '../run/definitions';
import { eachItem, elementOf, listed } from '../run/loops';
import type { Machine } from '../run/machine';
import { callBack, callMethod, callValue, getAttribute, getItem } from '../run/members';
import { formatValue, operate, setOperation } from '../run/operators';
import { inertCall, unknownCall, widen } from '../run/unknown';
import {
  allKnown,
  entriesOf,
  Frame,
  itemsOf,
  List,
  maybeOf,
  oneOrMany,
  PyObject,
  Slice,
  Text,
  textKeyed,
  textOf,
  truthOf,
  withOrder,
  type Dict,
  type Value,
} from '../run/values';
import { tuningNumbers } from './arrays';
import { convert, Dtype, typeName } from './dtypes';
import { anyModelOf, Estimator } from './estimators';
import { Counting, Distinct } from './learnt-maps';
import { Records } from './reading';
import { OpenFile } from './saving';

export const LONGEST_RANGE = 201;

/** For operations that count or pair items, which an item that may be absent would throw off. */
const exactly = (machine: Machine, value: Value | undefined) => {
  const items = listed(machine, value);
  return items?.some((item) => maybeOf(item)) ? undefined : items;
};

export const rowCount = (machine: Machine, data: Data): Frame =>
  machine.frame({
    ...data,
    form: 'statistic',
    rest: undefined,
    columns: [statistic(constant(0), data.rows, 'size')],
  });

export function sortedItems(
  items: readonly Value[] | undefined,
  by = (item: Value) => item,
): Value[] | undefined {
  const keys = allKnown(items?.map(by).map((key) => (typeof key === 'number' ? key : textOf(key))));
  return keys
    ?.map((key, at) => ({ key, item: withOrder(items![at], true) }))
    .sort((a, b) => compareCells(a.key, b.key))
    .map(({ item }) => item);
}

export function range({ machine, args }: Call): Value | undefined {
  const [last, first = 0] = args.toReversed();
  if (
    args.length <= 2 &&
    last instanceof Frame &&
    last.data.form === 'statistic' &&
    typeof first === 'number'
  )
    return new Counting(machine, first, last.data.columns[0]);
  if (args.length === 0 || !args.every((bound) => Number.isInteger(bound))) return undefined;
  const [start, stop, step = 1] = (args.length === 1 ? [0, ...args] : args) as number[];
  const length = Math.ceil((stop - start) / step);
  // Long counting loops, over epochs or trials, are followed like those of unknown length.
  return length <= LONGEST_RANGE
    ? machine.list(Array.from({ length }, (_, i) => start + i * step))
    : undefined;
}

const CONCRETE =
  /^(pipeline|(onehot|ordinal|label)encoder|(standard|minmax)scaler|(function|column)transformer)$/;

const collection = (flavor: List['flavor']) => (call: Call) => {
  const { machine, args } = call;
  if (flavor !== 'set' && [Distinct, Counting, Records].some((kind) => args[0] instanceof kind))
    return args[0];
  const levels = args[0] instanceof Distinct ? args[0].levels() : undefined;
  if (levels) return machine.list(levels, flavor);
  if (args[0] instanceof Frame && isSingle(args[0].data))
    return flavor === 'set' ? machine.inert('set()') : machine.frame(asArray(args[0].data));
  const items = args.length === 0 ? [] : listed(machine, args[0]);
  return items && machine.list(flavor === 'set' ? setOperation('|', items, []) : items, flavor);
};

const conversion = (type: string, plain: (value: Value) => Value | undefined) => (call: Call) => {
  const [given = null] = call.args;
  const value = given instanceof OpenFile ? (given.contents(call.machine) ?? given) : given;
  return value instanceof Frame ? call.machine.frame(convert(call.machine, value.data, type)) : plain(value);
};

function toNumber(value: Value): number | undefined {
  if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
  const text = textOf(value)?.replace(/^([+-]?)inf$/, '$1Infinity');
  return text === 'nan' || (text && !Number.isNaN(Number(text))) ? Number(text) : undefined;
}

const quantifier = (settles: boolean) => (call: Call) => {
  const truths = itemsOf(call.args[0])?.map(truthOf);
  return truths?.includes(settles) ? settles : allKnown(truths) && !settles;
};

/** Of a number, or of each in an array. */
export function rounded(call: Call): Value | undefined {
  const [value, digits = 0] = call.args;
  const round = (item: Value) =>
    typeof item === 'number' && typeof digits === 'number'
      ? Number(CELL_FUNCTIONS.round(item, digits))
      : undefined;
  const items = allKnown(itemsOf(value)?.map(round));
  return items ? call.machine.index(items) : round(value);
}

/** `max(thresholds, key=merit)`, where the merit is measured on a model's outputs. */
function bestBy(call: Call): Value | undefined {
  const { machine } = call;
  const [over, key] = [call.args[0], call.option('key')];
  const merits: Value[] = [];
  if (key === undefined || !itemsOf(over)) return undefined;
  eachItem(machine, over, (item) => merits.push(callBack(key, call, item)) > 0);
  const best = tuningNumbers(machine.list(merits))?.method(`arg${call.name}`, call);
  return best && getItem(machine, over, best);
}

const cellwise = (name: 'min' | 'max' | 'abs' | 'round', least: number) => (call: Call) => {
  const { machine, args } = call;
  if (call.keywords.has('key')) return anyModelOf(machine, itemsOf(args[0])) ?? bestBy(call);
  if (name === 'round' && typeof args[0] === 'number') return rounded(call);
  if (args.length < least) return undefined;
  if (args.some((value) => value instanceof Frame)) {
    if (name === 'abs' || name === 'round') return computed(machine, name, args);
    // Python keeps the earlier argument unless a later one beats it, and nothing beats a gap or is beaten by one.
    return args.reduce((best, next) => {
      const isLost = computed(machine, 'isMissing', [next]);
      return computed(machine, 'where', [isLost, best, computed(machine, name, [best, next])]);
    });
  }
  return name !== 'round' && args.every((value) => typeof value === 'number')
    ? Math[name](...(args as [number]))
    : undefined;
};

export const BUILTINS: Functions = {
  ...aliases('print display repr id hasattr format input help dir callable', inertCall),
  sum({ machine, args: [terms, start = 0] }) {
    const items = exactly(machine, terms instanceof List ? terms : undefined);
    const isOfColumns = items?.length && items.every((item) => item instanceof Frame && hasRows(item.data));
    return isOfColumns ? items.reduce((total, item) => operate(machine, '+', total, item), start) : undefined;
  },
  ...aliases('iter divmod pow super object exit quit', () => undefined),
  ...aliases('exec eval globals locals', (call: Call) => {
    for (const [, value] of call.machine.globals?.entries() ?? [])
      widen(call.machine, value, call.machine.cannotFollow(`${call.name}()`));
    return unknownCall(call);
  }),
  list: collection('list'),
  tuple: collection('tuple'),
  ...aliases('set frozenset', collection('set')),
  dict({ machine, args, keywords }) {
    if (args[0] instanceof Distinct && keywords.size === 0) return args[0].toMap();
    const pairs =
      args.length === 0
        ? []
        : (entriesOf(args[0]) ??
          allKnown(
            itemsOf(args[0])?.map((pair) =>
              itemsOf(pair)?.length === 2 ? (itemsOf(pair) as [Value, Value]) : undefined,
            ),
          ));
    return pairs && machine.dict([...pairs, ...textKeyed(keywords)]);
  },
  len({ machine, args: [value] }) {
    if (value instanceof Distinct) return value.count();
    if (value instanceof Frame && isMode(value.data)) return 1;
    if (value instanceof Frame)
      return hasRows(value.data) && value.data.form !== 'cell' ? rowCount(machine, value.data) : undefined;
    const items = exactly(machine, value);
    const countable = !items?.some((item) => item instanceof Text && item.value.endsWith(WILDCARD));
    return textOf(value)?.length ?? (countable ? items?.length : undefined) ?? machine.inert('len()');
  },
  range,
  sorted(call) {
    if (call.args[0] instanceof Distinct && call.only()) return call.args[0].sorted();
    const [given, key] = [listed(call.machine, call.args[0]), call.option('key')];
    const isReversed = call.flag('reverse');
    if (isReversed === undefined || !call.only('key', 'reverse')) return undefined;
    // Python keeps equal items in their order either way.
    const inOrder = isReversed ? given?.toReversed() : given;
    const items = sortedItems(inOrder, key === undefined ? undefined : (item) => callBack(key, call, item));
    return items && call.machine.list(isReversed ? items.toReversed() : items);
  },
  reversed: ({ machine, args }) =>
    itemsOf(args[0]) ? machine.list(itemsOf(args[0])!.toReversed()) : undefined,
  enumerate(call) {
    const { machine } = call;
    const [items, start] = [exactly(machine, call.args[0]), call.get(1, 'start') ?? 0];
    if (call.args[0] instanceof Distinct && typeof start === 'number') return call.args[0].enumerated(start);
    return items && typeof start === 'number'
      ? machine.list(items.map((item, i) => machine.tuple([start + i, item])))
      : undefined;
  },
  zip({ machine, args }) {
    if (args[0] instanceof Distinct && args.length === 2) return args[0].zipped(args[1]);
    const lists = allKnown(args.map((value) => exactly(machine, value)));
    if (!lists?.length) return undefined;
    const length = Math.min(...lists.map((items) => items.length));
    return machine.list(Array.from({ length }, (_, i) => machine.tuple(lists.map((items) => items[i]))));
  },
  map(call) {
    const [mapper, over] = call.args;
    if (over instanceof Frame && isSingle(over.data)) return callMethod(over, call.with([mapper]));
    const items = exactly(call.machine, over);
    return items && call.machine.list(items.map((item) => callValue(mapper, call.with([item]))));
  },
  filter(call) {
    const items = listed(call.machine, call.args[1]);
    const kept = allKnown(
      items?.map((item) =>
        truthOf(call.args[0] === null ? item : callValue(call.args[0], call.with([item]))),
      ),
    );
    return kept && call.machine.list(items!.filter((_, i) => kept[i]));
  },
  isinstance({ machine, args: [value, types = null] }) {
    const names = oneOrMany(types).map(typeName);
    if (names.includes('object')) return true;
    if (value instanceof Text) return names.includes('str') || undefined;
    if (value instanceof List && value.flavor === 'list') return names.includes('list');
    // A class that we cannot place may be a base of the estimator's.
    if (value instanceof Estimator && names.every((name) => name && CONCRETE.test(name)))
      return names.includes(value.name.toLowerCase());
    if (!(value instanceof Frame)) return machine.inert('isinstance()');
    const { form, columns } = value.data;
    if (form === 'frame') return names.includes('dataframe');
    const type = form === 'cell' && names.length === 1 && names[0] === 'str' ? columns[0].type : undefined;
    // A gap in a text column is not a text.
    return type === 'text' ? computed(machine, '==', [value, value]) : type === 'number' ? false : undefined;
  },
  type: ({ machine, args: [value] }) =>
    value instanceof Frame && value.data.form === 'cell'
      ? new Dtype(value.data.columns[0])
      : value instanceof PyObject
        ? getAttribute(machine, value, new Text('__class__'))
        : machine.inert('type()'),
  next: ({ machine, args: [over = null] }) => exactly(machine, over)?.at(0) ?? elementOf(machine, over),
  slice: ({ args }) =>
    args.length === 1
      ? new Slice(null, args[0], null)
      : new Slice(args[0] ?? null, args[1] ?? null, args[2] ?? null),
  any: quantifier(true),
  all: quantifier(false),
  min: cellwise('min', 2),
  max: cellwise('max', 2),
  abs: cellwise('abs', 1),
  round: cellwise('round', 1),
  int: conversion('int', (value) =>
    toNumber(value) === undefined ? undefined : Math.trunc(toNumber(value)!),
  ),
  float: conversion('float', toNumber),
  bool: conversion('bool', truthOf),
  str: conversion('str', (value) =>
    value instanceof Text
      ? value
      : formatValue(value) === undefined
        ? undefined
        : new Text(formatValue(value)!),
  ),
  getattr: ({ machine, args: [owner, name] }) =>
    name instanceof Text ? getAttribute(machine, owner, name) : undefined,
  vars: ({ machine, args: [owner] }): Dict | undefined =>
    owner instanceof Instance ? machine.dict(textKeyed(owner.scope.entries())) : undefined,
};
