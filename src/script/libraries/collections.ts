import { asOperand, constant } from '../frames/compute';
import { lookUp } from '../frames/encode';
import { sliceIndices } from '../frames/select';
import { isSingle, withColumns, type Column } from '../frames/data';
import { aliases, Call, entry, type Methods } from '../run/call';
import type { Machine } from '../run/machine';
import { callMethod, callValue } from '../run/members';
import { operate, setOperation } from '../run/operators';
import { widen } from '../run/unknown';
import {
  allKnown,
  Dict,
  entriesOf,
  Frame,
  itemsOf,
  keyOf,
  List,
  literalOf,
  maybeOf,
  oneOrMany,
  Slice,
  Text,
  Thing,
  truthOf,
  Unknown,
  type Value,
} from '../run/values';
import { listed, sortedItems } from './builtins';

/** A dictionary of literals as the pairs of a value map. */
export const literalPairs = (mapping: Value | undefined) =>
  allKnown(
    entriesOf(mapping)?.map((pair) =>
      maybeOf(pair[0]) ? undefined : (allKnown(pair.map(literalOf)) as [string, string] | undefined),
    ),
  );

function lookUpCell(machine: Machine, dict: Dict, { data }: Frame, otherwise: Column): Value | undefined {
  const pairs = literalPairs(dict);
  return pairs && isSingle(data)
    ? machine.frame(withColumns(data, [lookUp(data.columns[0], pairs, otherwise)]))
    : undefined;
}

/** `columns.str`: a text method applied to each name. */
class EachText extends Thing {
  constructor(private readonly items: readonly Value[]) {
    super();
  }

  override method(name: string, call: Call): Value {
    return call.machine.list(
      this.items.map((item) =>
        callMethod(item, new Call(call.machine, `str.${name}`, call.args, call.keywords)),
      ),
      'index',
    );
  }
}

export function collectionAttribute(machine: Machine, owner: List | Dict, name: string): Value | undefined {
  const items = itemsOf(owner);
  if (!items) return undefined;
  if (name === 'index' && owner instanceof Dict)
    return machine.list(
      entriesOf(owner)!.map(([key]) => key),
      'index',
    );
  if (name === 'values') return machine.list(items, 'index');
  return name === 'str' ? new EachText(items) : undefined;
}

/** The items that a mask keeps. A name whose test we cannot decide may or may not be kept. */
function masked(machine: Machine, items: readonly Value[], mask: readonly Value[]): (Value | undefined)[] {
  return items.map((item, i) => {
    const truth = truthOf(mask[i]);
    if (truth !== undefined) return truth ? item : undefined;
    return item instanceof Text
      ? new Text(item.value, item.span, machine.forkOn(mask[i]).reason)
      : machine.unknown('the mask');
  });
}

export function collectionItem(machine: Machine, owner: Value, key: Value): Value | undefined {
  if (owner instanceof Text && key instanceof Slice) {
    const characters = sliceIndices(owner.value.length, key)?.map((i) => owner.value[i]);
    return characters && new Text(characters.join(''));
  }
  const [items, keys] = [itemsOf(owner), itemsOf(key)];
  if (!items) return undefined;
  if (owner instanceof Dict) {
    const entries = entriesOf(owner)!;
    if (key instanceof Frame) return lookUpCell(machine, owner, key, constant(null));
    if (!owner.series || keys?.length !== entries.length)
      return entries.find(([own]) => keyOf(own) === keyOf(key))?.[1];
    const kept = masked(
      machine,
      entries.map(([name]) => name),
      keys,
    );
    return machine.dict(
      kept.flatMap((name, i) => (name === undefined ? [] : [[name, items[i]] as const])),
      true,
    );
  }
  const { flavor } = owner as List;
  const isMask = keys?.length === items.length && keys.every((item) => typeof item !== 'number');
  if (isMask)
    return machine.list(
      masked(machine, items, keys).filter((item) => item !== undefined),
      flavor,
    );
  if (items.some((item) => maybeOf(item))) return undefined;
  if (typeof key === 'number') return items.at(key);
  const indices = key instanceof Slice ? sliceIndices(items.length, key) : keys;
  const picked = allKnown(indices?.map((i) => (typeof i === 'number' ? items.at(i) : undefined)));
  return picked && machine.list(picked, flavor);
}

interface Listing {
  readonly list: List;
  readonly items: readonly Value[];
}

function store({ list }: Listing, { machine, name }: Call, items: readonly Value[] | undefined): null {
  machine.heap.write(list.box, machine.bounded(items ?? machine.unknown(`${name}()`), list.flavor));
  return null;
}

/** The items of a list argument, or the one name given, provided that we know each. */
function literalsOf({ machine, args }: Call): readonly Value[] | undefined {
  const items = listed(machine, args[0]) ?? oneOrMany(args[0] ?? null);
  return allKnown(items.map(literalOf)) && items;
}

const combined =
  (operator: string, sorts: boolean) =>
  ({ list, items }: Listing, call: Call) => {
    const others = literalsOf(call);
    const result = others && setOperation(operator, items, others);
    const ordered =
      sorts && list.flavor === 'index' && call.flag('sort', true) ? sortedItems(result) : result;
    return ordered && call.machine.list(ordered, list.flavor);
  };

const LIST_METHODS: Methods<Listing> = {
  append(self, call) {
    if (self.list.flavor !== 'index') return store(self, call, [...self.items, call.args[0] ?? null]);
    return operate(call.machine, '+', self.list, call.args[0] ?? null);
  },
  add: (self, call) => store(self, call, setOperation('|', self.items, call.args)),
  ...aliases('extend update', (self: Listing, call: Call) => {
    const more = listed(call.machine, call.args[0]);
    return store(self, call, more && [...self.items, ...more]);
  }),
  insert: (self, call) =>
    store(
      self,
      call,
      typeof call.args[0] === 'number'
        ? self.items.toSpliced(call.args[0], 0, call.args[1] ?? null)
        : undefined,
    ),
  ...aliases('remove discard', (self: Listing, call: Call) => {
    const removed = literalsOf(call);
    if (removed && setOperation('&', self.items, removed).length === 0 && call.name === 'remove')
      call.machine.findings.faults++;
    return store(self, call, removed && setOperation('-', self.items, removed));
  }),
  pop(self, call) {
    const [at = -1] = call.args;
    if (typeof at !== 'number' || self.items.some((item) => maybeOf(item)))
      return store(self, call, undefined) ?? undefined;
    store(self, call, self.items.toSpliced(at, 1));
    return self.items.at(at);
  },
  sort: (self, call) => store(self, call, call.only() ? sortedItems(self.items) : undefined),
  reverse: (self, call) => store(self, call, self.items.toReversed()),
  clear: (self, call) => store(self, call, []),
  ...aliases('tolist to_list', ({ items }: Listing, { machine }: Call) => machine.list(items)),
  ...aliases('copy to_numpy astype unique', ({ list, items }: Listing, { machine }: Call) =>
    machine.list(items, list.flavor),
  ),
  ...aliases('index get_loc', ({ items }: Listing, { args }: Call) => {
    const at = items.findIndex((item) => maybeOf(item) !== undefined || keyOf(item) === keyOf(args[0]));
    return at < 0 || maybeOf(items[at]) ? undefined : at;
  }),
  drop: combined('-', false),
  difference: combined('-', true),
  intersection: combined('&', false),
  union: combined('|', true),
  isin: ({ items }, { machine, args }) =>
    machine.list(
      items.map((item) => operate(machine, 'in', item, args[0] ?? null)),
      'index',
    ),
  map: ({ items }, call) =>
    call.machine.list(
      items.map((item) => callValue(call.args[0] ?? null, call.with([item]))),
      'index',
    ),
};

const pairsOf = (dict: Dict) => entriesOf(dict)!;

const DICT_METHODS: Methods<Dict> = {
  keys: (dict, { machine }) => machine.list(pairsOf(dict).map(([key]) => key)),
  values: (dict, { machine }) => machine.list(pairsOf(dict).map(([, value]) => value)),
  items: (dict, { machine }) => machine.list(pairsOf(dict).map((pair) => machine.list(pair, 'tuple'))),
  ...aliases('copy to_dict', (dict: Dict, { machine }: Call) => machine.dict(pairsOf(dict))),
  get(dict, { machine, args: [key, otherwise = null] }) {
    if (key instanceof Frame) return lookUpCell(machine, dict, key, asOperand(machine, otherwise));
    if (literalOf(key) === undefined) return undefined;
    const found = collectionItem(machine, dict, key);
    return found === undefined ? otherwise : found;
  },
  pop(dict, call) {
    const value = DICT_METHODS.get(dict, call);
    const left =
      value === undefined
        ? call.machine.unknown('pop()')
        : pairsOf(dict).filter(([key]) => keyOf(key) !== keyOf(call.args[0]));
    call.machine.heap.write(dict.box, call.machine.dict(left).box.value);
    return value;
  },
  update(dict, { machine, args, keywords }) {
    const more =
      args.length > 0
        ? entriesOf(args[0])
        : [...keywords].map(([name, value]) => [new Text(name), value] as const);
    machine.heap.write(
      dict.box,
      machine.dict(more ? [...pairsOf(dict), ...more] : machine.unknown('update()')).box.value,
    );
    return null;
  },
};

export function collectionMethod(owner: List | Dict, call: Call): Value | undefined {
  const content = owner.box.value;
  if (content instanceof Unknown) return content;
  if (owner instanceof List)
    return entry(LIST_METHODS, call.name)?.({ list: owner, items: itemsOf(owner)! }, call);
  if (call.name === 'setdefault') widen(call.machine, owner, call.machine.cannotFollow('setdefault()'));
  return entry(DICT_METHODS, call.name)?.(owner, call);
}
