import { asArray, hasRows } from '../frames/data';
import type { Machine } from './machine';
import { getAttribute, getItem } from './members';
import {
  Dict,
  Frame,
  itemsOf,
  List,
  maybeOf,
  PyObject,
  Text,
  Unknown,
  type Fork,
  type Value,
} from './values';

export function either(machine: Machine, fork: Fork, taken: () => boolean, other: () => boolean): boolean {
  const ending = (run: () => boolean) => () => (run() ? null : undefined);
  return machine.branch(fork, ending(taken), ending(other)) !== undefined;
}

/** What a loop over the value yields. Over a DataFrame that is its column names. */
export function listed(machine: Machine, value: Value | undefined): readonly Value[] | undefined {
  return itemsOf(
    value instanceof Frame && value.data.form === 'frame'
      ? getAttribute(machine, value, new Text('columns'))
      : value,
  );
}

/** An item of something that we cannot list. */
export function elementOf(machine: Machine, over: Value): Value {
  if (over instanceof PyObject && over.element) return over.element(machine);
  if (
    over instanceof Frame &&
    over.data.columns.length > 0 &&
    over.data.columns.every(({ scorer }) => scorer)
  )
    return getItem(machine, machine.frame(asArray(over.data)), 0);
  if (over instanceof Frame)
    return new Unknown(machine.cannotFollow('the loop'), !hasRows(over.data), over.data, over);
  const content = over instanceof List || over instanceof Dict ? over.box.value : over;
  return content instanceof Unknown ? content : machine.unknown('the loop');
}

const LOOP_BUDGET = 10_000;

/** Gives `turn` each item of a loop. Unknown items get two turns, so that one can feed the next. */
export function eachItem(machine: Machine, over: Value, body: (item: Value) => boolean): boolean {
  const turn = (item: Value) => {
    machine.loopItems.push(item);
    const goesOn = body(item);
    machine.loopItems.pop();
    return goesOn;
  };
  const items = listed(machine, over);
  const perhaps = (reason: string, item: Value) =>
    either(
      machine,
      { reason },
      () => turn(item),
      () => true,
    );
  const limit = machine.steps + LOOP_BUDGET;
  // Nested searches over numbers would use up the script's budget, so the rest of one is followed as unknown.
  const tooLong = (item: Value) => typeof item === 'number' && machine.steps > limit;
  for (const item of items ?? []) {
    if (tooLong(item)) break;
    if (!(maybeOf(item) ? perhaps(maybeOf(item)!, item) : turn(item))) return false;
  }
  if (items && !items.some(tooLong)) return true;
  const reason = `depends on the loop on ${machine.place()}`;
  const element = elementOf(machine, over);
  return perhaps(reason, element) && perhaps(reason, element);
}
