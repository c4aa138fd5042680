import { aliases, type Call, type Methods } from '../run/call';
import { listed } from '../run/loops';
import { callValue } from '../run/members';
import { isSubset, operate, setOperation } from '../run/operators';
import { allKnown, Frame, keyOf, literalOf, maybeOf, oneOrMany, type List, type Value } from '../run/values';
import { Numbers, tuningNumbers } from './arrays';
import { rounded, sortedItems } from './builtins';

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

export const LIST_METHODS: Methods<Listing> = {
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
  ...aliases('index get_loc', ({ list, items }: Listing, call: Call) => {
    const { args } = call;
    // `scores.index(max(scores))`
    const matches = args[0] instanceof Frame ? tuningNumbers(list)?.operate('==', list, args[0]) : undefined;
    if (matches instanceof Numbers) return matches.method('argmax', call);
    const at = items.findIndex((item) => maybeOf(item) !== undefined || keyOf(item) === keyOf(args[0]));
    return at < 0 || maybeOf(items[at]) ? undefined : at;
  }),
  ...aliases('ravel flatten', ({ items }: Listing, { machine }: Call) =>
    machine.index(items.flatMap(oneOrMany)),
  ),
  ...aliases('argmax argmin max min', ({ list }: Listing, call: Call) =>
    tuningNumbers(list)?.method(call.name, call),
  ),
  round: ({ list }, call) => rounded(call.with([list, ...call.args])),
  issubset({ items }, call) {
    const others = listed(call.machine, call.args[0]);
    return others && isSubset(items, others);
  },
  drop: combined('-', false),
  difference: combined('-', true),
  intersection: combined('&', false),
  union: combined('|', true),
  isin: ({ items }, { machine, args }) =>
    machine.index(items.map((item) => operate(machine, 'in', item, args[0] ?? null))),
  map: ({ items }, call) =>
    call.machine.index(items.map((item) => callValue(call.args[0] ?? null, call.with([item])))),
};
