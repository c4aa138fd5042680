import { concatenate } from '../frames/concat';
import { withRows, type Column } from '../frames/data';
import { selectColumns } from '../frames/select';
import type { Call } from '../run/call';
import { reasonOf } from '../run/unknown';
import { Frame, type Value } from '../run/values';

/** Columns of a second table come in by a match that we do not replay. */
export function merge({ data }: Frame, call: Call): Value | undefined {
  const { machine } = call;
  const other = call.get(0, 'right', 'other');
  const keys = call.option('on', 'left_on') ?? (call.name === 'merge' ? call.args[2] : undefined);
  if (!(other instanceof Frame))
    return machine.frame({
      ...data,
      rest: { reason: reasonOf(machine, other, `${call.name}()`) },
      rows: machine.opaque(`${call.name}()`),
    });
  const sameRows = other.data.source === data.source && (call.name === 'join' || call.flag('left_index'));
  if (sameRows && keys === undefined)
    return concatenate(machine, machine.list([machine.frame(data), other]), true);
  const value = machine.opaque(`${call.name}()`);
  const keyNames =
    keys === undefined ? undefined : selectColumns(machine, data, keys).columns.map(({ name }) => name);
  const shared = (column: Column) => data.columns.some(({ name }) => name === column.name);
  const clash =
    keyNames && other.data.columns.some((column) => shared(column) && !keyNames.includes(column.name));
  const added = other.data.columns
    .filter((column) => !shared(column))
    .map((column) => ({ ...column, value }));
  const reason =
    other.data.rest?.reason ?? (clash ? machine.cannotFollow('the suffixes') : data.rest?.reason);
  return machine.frame({
    ...withRows(data, value),
    columns: [...data.columns, ...added],
    rest: reason === undefined ? undefined : { reason },
  });
}
