import { derive } from '../frames/combine';
import { asArray, hasRows, isSingle } from '../frames/data';
import { mentionNames, widenData } from '../frames/select';
import { loseCount } from '../libraries/random';
import type { Call } from './call';
import type { Machine } from './machine';
import { getItem } from './members';
import { Dict, Either, External, Frame, List, reachable, Thing, Unknown, type Value } from './values';

const partsOf = (values: readonly Value[]) => {
  const found = new Set<Value>();
  for (const value of values) reachable(value, found);
  return [...found].map((part) =>
    (part instanceof List || part instanceof Dict) && part.box.value instanceof Unknown
      ? part.box.value
      : part,
  );
};

/** Forgets the contents of a value that code we cannot see may have changed. */
export function widen(machine: Machine, value: Value, reason: string, deep = true): void {
  for (const part of deep ? reachable(value) : [value]) {
    if (part instanceof Frame && hasRows(part.data))
      machine.heap.write(part.box, widenData(machine, part.data, reason));
    else if (part instanceof Dict || (part instanceof List && part.flavor !== 'tuple'))
      machine.heap.write<unknown>(part.box, new Unknown(reason));
  }
}

/** The result of an operation that we do not follow but that changes none of its operands. */
export function vagueResult(machine: Machine, what: string, operands: readonly Value[]): Value {
  const parts = partsOf(operands);
  const unknown = parts.find((part) => part instanceof Unknown && !part.inert);
  if (unknown) return unknown;
  const frames = parts.flatMap((part) => (part instanceof Frame && hasRows(part.data) ? [part.data] : []));
  if (frames.length === 0) return machine.inert(what);
  if (!frames.every(isSingle)) return machine.unknown(what, frames[0]);
  return machine.frame({
    ...frames[0],
    columns: [
      derive(
        machine.opaque(what),
        frames.flatMap(({ columns }) => columns),
      ),
    ],
  });
}

/** A call into a package that is known to leave its arguments alone. */
export function harmlessCall(call: Call): Value {
  mentionArguments(call);
  return vagueResult(call.machine, `${call.name}()`, call.values());
}

/** `sns.countplot(x="sex", data=df)` names a column too. */
export function mentionArguments(
  call: Call,
  table = call.values().find((value) => value instanceof Frame),
): void {
  if (table) mentionNames(call.machine, table.data, call.values());
}

export function unknownCall(call: Call, receiver: Value = null): Unknown {
  const { machine } = call;
  const operands = [receiver, ...call.values()];
  const parts = partsOf(operands);
  const origin =
    parts.find((part) => part instanceof Frame)?.data ??
    parts.find((part) => part instanceof Unknown)?.origin;
  const unknown = machine.unknown(`${call.name}()`, origin);
  loseCount(machine, machine.random);
  for (const operand of operands) widen(machine, operand, unknown.reason);
  return receiver instanceof Unknown ? new Unknown(receiver.reason, false, origin) : unknown;
}

/** An item of something that we cannot list. */
export function elementOf(machine: Machine, over: Value): Value {
  if (over instanceof Thing && over.element) return over.element(machine);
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

/** Why a value is not the table or name that was needed. */
export function reasonOf(machine: Machine, value: Value | undefined, what: string): string {
  if (value instanceof External) return `can't tell what "${value.name}" is`;
  const vague = partsOf([value ?? null]).find((part) => part instanceof Unknown || part instanceof Either);
  return vague?.reason ?? machine.cannotFollow(what);
}
