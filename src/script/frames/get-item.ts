import { Call } from '../run/call';
import { Closure } from '../run/definitions';
import type { Machine } from '../run/machine';
import { vagueResult, widen } from '../run/unknown';
import { Either, Frame, keyPair, oneOrMany, Slice, Text, Unknown, type Value } from '../run/values';
import { byPandas } from './combine';
import { computed, partOfSplit } from './compute';
import { hasRows, isArray, isSingle, isTable, singleColumn, withRows, type Data, type Term } from './data';
import { selectRows } from './rows';
import { labelOf, requireColumn, selectColumns, selectPositions } from './select';
import { setFrameItem } from './set-item';

/** pandas calls a function that is given as a key. */
const resolved = (machine: Machine, data: Data, key: Value): Value =>
  key instanceof Closure ? key.call(new Call(machine, 'the key', [machine.frame(data)])) : key;

function pickColumns(machine: Machine, data: Data, key: Value, positional: boolean): Data {
  if (labelOf(key) === undefined) return (positional ? selectPositions : selectColumns)(machine, data, key);
  if (!positional || typeof key !== 'number') return singleColumn(data, requireColumn(machine, data, key));
  const picked = selectPositions(machine, data, key);
  return picked.columns.length === 1 && !picked.rest ? singleColumn(data, picked.columns[0]) : picked;
}

const isScores = (data: Data) =>
  isArray(data) && data.columns.length > 0 && data.columns.every(({ scorer }) => scorer);

/** One person's scores are cut as everyone's would be. */
function scoresOfRow(machine: Machine, data: Data, key: Value | undefined): Value {
  const cells = data.columns.map((column) => machine.frame({ ...data, form: 'cell', columns: [column] }));
  if (isSingle(data) || typeof key === 'number')
    return cells.at(Number(key ?? 0)) ?? machine.unknown('a single row');

  return machine.tuple(cells);
}

/** `loc[…]`, `iloc[…]` and an array's `[…]`. */
export function locate(machine: Machine, data: Data, key: Value, positional: boolean): Value {
  if (data.form === 'statistics' || data.form === 'statistic')
    return key === 0 ? machine.frame(data) : getFrameItem(machine, machine.frame(data), key);
  const [rows, columns] = (keyPair(key) ?? [key]).map((part) => resolved(machine, data, part));
  if (labelOf(rows) !== undefined) {
    if (isScores(data)) return scoresOfRow(machine, data, columns);
    if (!isSingle(data)) return machine.unknown('a single row', data);
    const [column] = data.columns;
    return machine.frame({
      ...data,
      form: 'cell',
      columns: [{ ...column, value: machine.opaque('a single row') }],
    });
  }
  const chosen = selectRows(machine, data, rows, positional);
  if (columns === undefined) return machine.frame(chosen);
  if (isSingle(data))
    return machine.frame(isScores(data) && columns === 0 ? chosen : { ...chosen, form: 'array' });
  return machine.frame(
    pickColumns(machine, chosen, columns, positional && !(oneOrMany(columns)[0] instanceof Text)),
  );
}

export function getFrameItem(machine: Machine, frame: Frame, key: Value): Value {
  const { data } = frame;
  if (key instanceof Closure) return getFrameItem(machine, frame, resolved(machine, data, key));
  const part = data.form === 'cell' ? partOfSplit(data, key) : undefined;
  if (part) return machine.frame(part);
  if (data.form === 'cell' && data.columns[0].scorer && key === 0) return frame;
  if (data.form === 'array' && isScores(data) && (typeof key === 'number' || key instanceof Unknown))
    return scoresOfRow(machine, data, undefined);
  if (data.form === 'statistic') return key === 0 ? frame : machine.inert('the lookup');
  if (data.form === 'cell' || (data.form === 'index' && !(key instanceof Slice || key instanceof Frame)))
    return vagueResult(machine, 'the lookup', [frame, key]);
  if (data.form === 'array' && (typeof key === 'number' || key instanceof Unknown)) {
    const rows = locate(machine, data, key, true);
    return rows instanceof Frame
      ? new Frame(rows.box, undefined, frame)
      : new Unknown(machine.cannotFollow('a single row'), false, data, frame);
  }
  if (key instanceof Frame && isTable(key.data)) return computed(machine, 'where', [key, frame, null]);
  // scikit-learn can be set to give frames, so a name asked of what we took for an array is honoured.
  const named =
    ['frame', 'row', 'statistics'].includes(data.form) ||
    (data.form === 'array' && oneOrMany(key)[0] instanceof Text);
  if (
    !named ||
    (hasRows(data) && (key instanceof Frame || key instanceof Slice)) ||
    (data.polars && keyPair(key))
  ) {
    const located = locate(machine, data, key, true);
    const isColumn = data.form === 'array' && located instanceof Frame && isSingle(located.data);
    return isColumn
      ? new Frame(located.box, () => widen(machine, frame, machine.cannotFollow('the assignment')))
      : located;
  }
  const picked = pickColumns(machine, data, key, false);
  // An unknown key may as well be a mask of rows.
  if (key instanceof Unknown || key instanceof Either)
    return machine.frame({
      ...picked,
      rows: withRows(data, { ...machine.opaque('a choice of rows'), mayChangeNothing: true } as Term).rows,
    });
  // In pandas 3 a change to a column that was picked out leaves the table alone.
  return machine.frame(picked, (column) =>
    setFrameItem(
      machine,
      frame,
      key,
      machine.frame(singleColumn(data, byPandas(column, picked.columns[0], 2))),
    ),
  );
}
