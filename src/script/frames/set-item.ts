import { noteName } from '../decisions/cutoffs';
import type { Machine } from '../run/machine';
import {
  allKnown,
  Frame,
  keyPair,
  maybeOf,
  oneOrMany,
  reasonOf,
  Slice,
  Text,
  type Value,
} from '../run/values';
import { alignedWith } from './align';
import { combine, constant, derive } from './combine';
import { asColumn, asOperand, compute } from './compute';
import {
  isSingle,
  isTable,
  isWide,
  WILDCARD,
  withColumns,
  withNewIndex,
  type Column,
  type Data,
} from './data';
import { findColumn, isWhole, nameIn, positionsOf, selectColumns, spanOf, widenData } from './select';

/** Replaces the column of the same name, or adds one at the end. */
export function setColumn(data: Data, column: Column): Data {
  const at = data.columns.findIndex(({ name }) => name === column.name);
  return withColumns(data, at < 0 ? [...data.columns, column] : data.columns.with(at, column));
}

/** What each of `count` columns is given. */
function spread(machine: Machine, value: Value, count: number): Column[] {
  if (
    value instanceof Frame &&
    isTable(value.data) &&
    value.data.columns.length === count &&
    !value.data.rest
  )
    return [...value.data.columns];
  return Array<Column>(count).fill(asColumn(machine, value));
}

/** `fresh` on the chosen rows, `old` on the others. */
function onRows(machine: Machine, rows: Value, fresh: Column, old: Column): Column {
  if (isWhole(rows)) return fresh;
  if (rows instanceof Frame && isSingle(rows.data))
    return combine('where', [rows.data.columns[0], fresh, old]);
  const doubt = rows instanceof Slice ? undefined : reasonOf(machine, rows, 'the rows assigned to');
  return derive(machine.opaque('an assignment to some rows'), [old, fresh, { ...old, doubt }]);
}

function setByName(machine: Machine, data: Data, rows: Value, key: Value, value: Value): Data | undefined {
  const keys = oneOrMany(key);
  const names =
    key instanceof Slice
      ? selectColumns(machine, data, key).columns.map(({ name }) => name)
      : allKnown(keys.map((item) => nameIn(data, item)));
  if (!names) return undefined;
  const values = spread(machine, value, names.length);
  machine.step((names.length * data.columns.length) >> 6);
  return names.reduce((result, name, i) => {
    const item = keys[i] ?? null;
    const old = findColumn(machine, { ...data, rest: isWhole(rows) ? undefined : data.rest }, item);
    const fresh = onRows(machine, rows, values[i], old ?? constant(null));
    const certain =
      keys.length > 1 && maybeOf(item) ? derive(machine.opaque('a branch'), [fresh, old ?? fresh]) : fresh;
    const renamedWide = isWide(fresh) && !name.endsWith(WILDCARD);
    const column = {
      ...certain,
      name,
      span: old?.span ?? spanOf(item),
      maybe: old ? old.maybe : maybeOf(item),
      ...(renamedWide && { value: machine.opaque('several columns as one') }),
    };
    machine.findings.mention(spanOf(item), column);
    return setColumn(result, column);
  }, data);
}

function setByPosition(
  machine: Machine,
  data: Data,
  rows: Value,
  key: Value,
  value: Value,
): Data | undefined {
  const positions = positionsOf(machine, data, key);
  if (!positions) return undefined;
  const columns = [...data.columns];
  spread(machine, value, positions.length).forEach((fresh, i) => {
    const old = columns[positions[i]];
    columns[positions[i]] = { ...onRows(machine, rows, fresh, old), name: old.name, span: old.span };
  });
  return withColumns(data, columns);
}

const WHOLE = new Slice(null, null, null);

/** Assignment to `loc[…]`, `iloc[…]` or an array's `[…]`. */
export function setLocated(
  machine: Machine,
  frame: Frame,
  key: Value,
  value: Value,
  positional: boolean,
): void {
  const { data } = frame;
  const [rows, columns] = keyPair(key) ?? [key, WHOLE];
  let result: Data | undefined;
  if (key instanceof Frame && isTable(key.data))
    result = { ...compute(machine, 'where', [key, value, frame]), form: data.form };
  else if (isSingle(data)) {
    const [old] = data.columns;
    result = withColumns(data, [
      { ...onRows(machine, rows, asOperand(machine, value), old), name: old.name },
    ]);
    frame.writeBack?.(result.columns[0]);
  } else {
    // A value for some of the rows need have no others.
    const placed = isWhole(rows) && !positional ? alignedWith(machine, data, value) : value;
    result = (positional ? setByPosition : setByName)(machine, data, rows, columns, placed);
  }
  machine.heap.write(frame.box, result ?? widenData(machine, data, reasonOf(machine, key, 'the assignment')));
}

export function setFrameItem(machine: Machine, frame: Frame, key: Value, value: Value): void {
  if (key instanceof Text) noteName(machine, key.value, value);
  const named = frame.data.form === 'frame' || frame.data.form === 'row';
  if (!named || key instanceof Frame || key instanceof Slice)
    return setLocated(machine, frame, key, value, true);
  // The first column of an empty DataFrame brings the rows.
  const starts = frame.data.columns.length === 0 && !frame.data.source && value instanceof Frame;
  if (starts)
    machine.heap.write(frame.box, {
      ...withNewIndex(value.data),
      form: 'frame',
      columns: [],
      rest: undefined,
    });
  setLocated(machine, frame, machine.tuple([WHOLE, key]), value, false);
}
