import { assumedData } from './assumed';
import { Call } from './call';
import type { Machine } from './machine';
import { harmlessCall, unknownCall, vagueResult } from './unknown';
import {
  Dict,
  Either,
  External,
  Frame,
  List,
  Loaded,
  NativeFunction,
  PyObject,
  Unknown,
  Text,
  type Value,
} from './values';

/** Does something to each option. None is skipped, since it would end the script. */
function forEachOption(machine: Machine, { options, reason }: Either, work: (option: Value) => Value): Value {
  const run = ([first, ...rest]: Value[]): Value =>
    rest.length === 0
      ? work(first)
      : (machine.branch(
          { reason },
          () => work(first),
          () => run(rest),
        ) ?? null);
  return run(options.filter((option) => option !== null));
}

const isUserDefined = (value: Value) => value instanceof PyObject && value.isUserDefined === true;

export function getAttribute(machine: Machine, owner: Value, name: Text): Value {
  if (owner instanceof Either)
    return forEachOption(machine, owner, (option) => getAttribute(machine, option, name));
  if (owner instanceof Unknown) {
    const data = assumedData(machine, owner);
    return (data && machine.libraries.attribute(machine, data, name)) ?? owner;
  }
  const value = machine.libraries.attribute(machine, owner, name);
  if (value !== undefined) return value;
  if (owner instanceof Dict || owner instanceof List)
    return new NativeFunction((call) =>
      callMethod(owner, new Call(machine, name.value, call.args, call.keywords)),
    );
  return isUserDefined(owner)
    ? machine.unknown(`"${name.value}"`)
    : vagueResult(machine, `"${name.value}"`, [owner]);
}

export function getItem(machine: Machine, owner: Value, key: Value): Value {
  if (owner instanceof Either)
    return forEachOption(machine, owner, (option) => getItem(machine, option, key));
  // A table takes the options of a key as one selection.
  if (key instanceof Either && !(owner instanceof Frame || owner instanceof Loaded))
    return forEachOption(machine, key, (option) => getItem(machine, owner, option));
  const data = assumedData(machine, owner);
  // What is asked for another key may be a tuple or a dictionary of tables.
  const picksData =
    key instanceof Text
      ? data?.data.columns.some(({ name }) => name === key.value)
      : key instanceof List || key instanceof Frame;
  const item = machine.libraries.item(machine, data && picksData ? data : owner, key);
  return item === undefined ? vagueResult(machine, 'the lookup', [owner, key]) : item;
}

export function callMethod(owner: Value, call: Call): Value {
  const { machine } = call;
  machine.step();
  if (owner instanceof Either) return forEachOption(machine, owner, (option) => callMethod(option, call));
  const result = machine.libraries.method(owner, call);
  if (result !== undefined) return result;
  const mayChange =
    isUserDefined(owner) || owner instanceof External || (owner instanceof Unknown && !owner.inert);
  return mayChange ? unknownCall(call, owner) : harmlessCall(call.with([owner, ...call.args]));
}

export function callValue(callee: Value, call: Call): Value {
  if (callee instanceof Either)
    return forEachOption(call.machine, callee, (option) => callValue(option, call));
  if (callee instanceof External) return call.machine.libraries.call(callee, call);
  const result =
    call.machine.libraries.callObject(callee, call) ??
    (callee instanceof PyObject ? callee.call?.(call) : undefined);
  if (result !== undefined) return result;
  return callee instanceof Unknown && callee.inert ? harmlessCall(call) : unknownCall(call);
}

/** Calls a function that a library was handed, without the keywords of the library's own call. */
export const callBack = (callee: Value, call: Call, ...args: Value[]): Value =>
  callValue(callee, call.with(args, new Map()));
