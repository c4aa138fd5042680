import { constant } from '../frames/combine';
import { asOperand } from '../frames/compute';
import { isSingle, withColumns, type Column } from '../frames/data';
import { lookUp } from '../frames/encode';
import { sliceIndices } from '../frames/select';
import { aliases, Call, entry, type Methods } from '../run/call';
import type { Machine } from '../run/machine';
import { callMethod } from '../run/members';
import { widen } from '../run/unknown';
import {
  allKnown,
  Dict,
  entriesOf,
  Frame,
  itemsOf,
  keyOf,
  keyPair,
  List,
  literalOf,
  maybeOf,
  PyObject,
  Slice,
  Text,
  textKeyed,
  truthOf,
  Unknown,
  type Value,
} from '../run/values';
import { LIST_METHODS } from './lists';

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
class EachText extends PyObject {
  constructor(private readonly items: readonly Value[]) {
    super();
  }

  override method(name: string, call: Call): Value {
    return call.machine.index(
      this.items.map((item) =>
        callMethod(item, new Call(call.machine, `str.${name}`, call.args, call.keywords)),
      ),
    );
  }
}

export function collectionAttribute(machine: Machine, owner: List | Dict, name: string): Value | undefined {
  const items = itemsOf(owner);
  if (!items) return undefined;
  // Settings libraries give a dictionary's entries as attributes.
  const setting =
    owner instanceof Dict && !owner.series ? collectionItem(machine, owner, new Text(name)) : undefined;
  if (setting !== undefined) return setting;
  if (name === 'index' && owner instanceof Dict) return machine.index(entriesOf(owner)!.map(([key]) => key));
  if (name === 'values') return machine.index(items);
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
  // A confusion matrix's `[1, 0]`.
  const [row, column] = keyPair(key) ?? [];
  if (typeof row === 'number' && typeof column === 'number') return itemsOf(items.at(row))?.at(column);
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

const pairsOf = (dict: Dict) => entriesOf(dict)!;

const DICT_METHODS: Methods<Dict> = {
  keys: (dict, { machine }) => machine.list(pairsOf(dict).map(([key]) => key)),
  values: (dict, { machine }) => machine.list(pairsOf(dict).map(([, value]) => value)),
  items: (dict, { machine }) => machine.list(pairsOf(dict).map((pair) => machine.tuple(pair))),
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
    const more = args.length > 0 ? entriesOf(args[0]) : textKeyed(keywords);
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
