import { readsOutputs } from '../decisions/cutoffs';
import { combine } from '../frames/combine';
import { choose, scalarTerm } from '../frames/compute';
import { joinData } from '../frames/join';
import type { Machine } from './machine';
import {
  allKnown,
  Either,
  Frame,
  itemsOf,
  keyOf,
  List,
  Loaded,
  Text,
  Unknown,
  type Entries,
  type Fork,
  type Value,
} from './values';

const MOST_OPTIONS = 32;

/** A value that covers both `a`, which holds when the fork's condition does, and `b`. */
export function joinValues(machine: Machine, a: Value, b: Value, fork: Fork): Value {
  if (keyOf(a) === keyOf(b)) return a;
  if (fork.test?.form === 'cell') return machine.frame(choose(machine, fork.test, a, b));
  const isTuning = fork.test && readsOutputs(fork.test.columns[0].value);
  // As in `0 if isnan(median) else median`.
  const isMeasured =
    fork.test?.form === 'statistic' &&
    [a, b].some((value) => value instanceof Frame) &&
    a !== null &&
    b !== null;
  if (fork.test && (isTuning || isMeasured) && [a, b].every((value) => value === null || scalarTerm(value)))
    return machine.frame(choose(machine, fork.test, a, b));
  if (a instanceof Frame && b instanceof Frame) return machine.frame(joinData(machine, a.data, b.data, fork));
  // A loader that returns None on failure: the script cannot go on with that.
  if (a instanceof Frame && b === null) return a;
  if (b instanceof Frame && a === null) return b;
  if (a instanceof Unknown && b instanceof Unknown)
    return a.inert && !(a instanceof Loaded && b.inert) ? b : a;
  if (a instanceof List && b instanceof List) {
    return machine.list(joinItems(machine, a.box.value, b.box.value, fork), a.flavor);
  }
  const options = new Set([a, b].flatMap((value) => (value instanceof Either ? value.options : [value])));
  return options.size > MOST_OPTIONS ? new Unknown(fork.reason) : new Either([...options], fork.reason);
}

type Items = readonly Value[] | Unknown;

export function joinItems(machine: Machine, a: Items, b: Items, fork: Fork): Items {
  if (a instanceof Unknown) return a;
  if (b instanceof Unknown) return b;
  machine.step((a.length + b.length) >> 3);
  if (!fork.test || fork.test.form !== 'cell') {
    const names = [...a, ...b];
    if (names.every((item) => item instanceof Text)) {
      const [inA, inB] = [a, b].map((items) => new Map((items as Text[]).map((item) => [item.value, item])));
      const all = new Map([...(a.length > b.length ? inA : inB), ...inA, ...inB]);
      return [...all.values()].map(({ value, span }) => {
        const [first, second] = [inA.get(value), inB.get(value)];
        return new Text(value, span, first && second ? (first.maybe ?? second.maybe) : fork.reason);
      });
    }
  }
  // Lists of models or results that grow in a branch are taken at their longest.
  const [longer, shorter] = a.length > b.length ? [a, b] : [b, a];
  if (a.length !== b.length) {
    const grew = shorter.every((item, i) => item === longer[i]) && !longer.some(namesColumns);
    return grew ? longer : new Unknown(fork.reason);
  }
  return a.map((item, i) =>
    item instanceof List && item === b[i] ? item : joinValues(machine, item, b[i], fork),
  );
}

const namesColumns = (item: Value): boolean =>
  typeof item !== 'object' ||
  item instanceof Text ||
  item instanceof Frame ||
  (itemsOf(item)?.length ?? 0) > 2;

export function joinEntries(
  machine: Machine,
  a: Entries | Unknown,
  b: Entries | Unknown,
  fork: Fork,
): Entries | Unknown {
  if (a instanceof Unknown) return a;
  if (b instanceof Unknown) return b;
  machine.step((a.size + b.size) >> 3);
  const joined = new Map([...a, ...b]);
  for (const [id, [key, value]] of joined) {
    const [first, second] = [a.get(id), b.get(id)];
    if (first && second) joined.set(id, [key, joinValues(machine, first[1], second[1], fork)]);
    else if (key instanceof Text) joined.set(id, [new Text(key.value, key.span, fork.reason), value]);
    else return new Unknown(fork.reason);
  }
  return joined;
}

export function opposite({ reason, test }: Fork): Fork {
  return { reason, test: test && { ...test, columns: [combine('not', test.columns)] } };
}

/** The condition under which all of the nested forks are taken. */
export function allOf(forks: readonly Fork[]): Fork {
  const reason = forks.at(-1)?.reason ?? '';
  const tests = allKnown(forks.map(({ test }) => test));
  if (!tests?.length) return { reason };
  const like = tests.find(({ form }) => form === 'cell') ?? tests[0];
  return {
    reason,
    test: {
      ...like,
      columns: [
        combine(
          'and',
          tests.map(({ columns }) => columns[0]),
        ),
      ],
    },
  };
}
