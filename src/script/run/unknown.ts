import { derive } from '../frames/combine';
import { hasRows, isSingle, isTable, rawColumns, withNewIndex, type Data, type Term } from '../frames/data';
import { mentionNames, widenData } from '../frames/select';
import type { Call } from './call';
import type { Machine, Stream } from './machine';
import { Dict, Frame, List, partsOf, reachable, Unknown, type Value } from './values';

/** Forgets the contents of a value that code we cannot see may have changed. */
export function widen(machine: Machine, value: Value, reason: string, deep = true, cause?: Term): void {
  for (const part of deep ? reachable(value) : [value]) {
    if (part instanceof Frame && hasRows(part.data))
      machine.heap.write(part.box, withNewIndex(widenData(machine, part.data, reason, cause)));
    else if (part instanceof Dict || (part instanceof List && part.flavor !== 'tuple'))
      machine.heap.write<unknown>(part.box, new Unknown(reason));
  }
}

/** The first table, with the columns that only the others carry. */
function together([first, ...others]: readonly Data[]): Data {
  const columns = [...first.columns];
  for (const column of others.flatMap((data) => (hasRows(data) ? data.columns : []))) {
    const carried = new Set(rawColumns(columns));
    if (!column.from.every((name) => carried.has(name))) columns.push(column);
  }
  const isWider = columns.length > first.columns.length;
  return isWider ? { ...first, columns, form: isTable(first) ? first.form : 'frame' } : first;
}

/** The result of an operation that we do not follow but that changes none of its operands. */
export function vagueResult(machine: Machine, what: string, operands: readonly Value[]): Value {
  const parts = partsOf(operands);
  const unknown = parts.find((part) => part instanceof Unknown && !part.inert);
  if (unknown) return unknown;
  const frames = parts.flatMap((part) => (part instanceof Frame && hasRows(part.data) ? [part.data] : []));
  if (frames.length === 0) return machine.inert(what);
  if (!frames.every(isSingle)) return machine.unknown(what, together(frames));
  return machine.frame({
    ...frames[0],
    indexId: undefined,
    columns: [
      derive(
        machine.opaque(what),
        frames.flatMap(({ columns }) => columns),
      ),
    ],
  });
}

export const inertCall = ({ machine, name }: Call): Unknown => machine.inert(`${name}()`);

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
  const given = parts.flatMap((part) =>
    part instanceof Frame ? part.data : part instanceof Unknown ? (part.origin ?? []) : [],
  );
  const origin = given.length > 0 ? together(given.toSorted((a, b) => +hasRows(b) - +hasRows(a))) : undefined;
  const unknown = machine.unknown(`${call.name}()`, origin);
  loseCount(machine, machine.random);
  for (const operand of operands) widen(machine, operand, unknown.reason, true, unknown.cause);
  return receiver instanceof Unknown
    ? new Unknown(receiver.reason, false, origin, undefined, receiver.cause)
    : unknown;
}

/** Something may have drawn from the stream, we cannot tell how much. */
export function loseCount(machine: Machine, stream: Stream): void {
  if (stream.value) machine.heap.write(stream, undefined);
}
