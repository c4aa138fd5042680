import { noteFirstRows } from '../decisions/cutoffs';
import type { Machine } from '../run/machine';
import { Frame, Slice, type Value } from '../run/values';
import { combine, isPresent } from './combine';
import { asColumn } from './compute';
import { isSingle, withRows, type Column, type Data, type Term } from './data';
import { isWhole } from './select';

/** For `~df.duplicated()` or `df.duplicated() == False`: the rows that it keeps, which the marks hold. */
function unduplicated(test: Term): Term | undefined {
  if (test.op !== 'call') return undefined;
  const [marks, other] = test.args;
  const negates = test.name === 'not' || (test.name === '==' && other.op === 'constant' && other.value === 0);
  const isKept = negates && marks.op === 'call' && marks.name === 'not' ? marks.args[0] : undefined;
  return isKept?.op === 'member' && isKept.args[0].op === 'distinct' ? isKept.args[0] : undefined;
}

export function filterRows(data: Data, test: Column): Data {
  const kept = unduplicated(test.value);
  return withRows(data, kept?.args[0] === data.rows ? kept : { op: 'filter', args: [data.rows, test.value] });
}

export const reorderRows = (data: Data): Data => withRows(data, { op: 'reorder', args: [data.rows] });

/** Some of the rows, chosen in a way that we cannot repeat. `why` completes "The held-out rows are unknown: …". */
export const someRows = (machine: Machine, data: Data, why: string, adds?: 'too' | 'only'): Data =>
  withRows(data, { op: 'subset', why, adds, place: machine.place(), args: [data.rows] });

export function dropGaps(data: Data, columns: readonly Column[], needed: 'and' | 'or' = 'and'): Data {
  // A saved index has no gaps, and is not among the columns that are loaded.
  const present = columns.filter(({ name }) => name !== 'Unnamed: 0').map(isPresent);
  return present.length > 0 ? filterRows(data, combine(needed, present)) : data;
}

/** A step that reads these columns can be replayed only when we know that they are all, and all there. */
export function guardRows(machine: Machine, result: Data, read: Data, what: string): Data {
  return read.rest || read.columns.some(({ maybe }) => maybe)
    ? withRows(result, {
        ...machine.opaque(what),
        args: [result.rows.op === 'filter' ? result.rows : read.rows],
      })
    : result;
}

/** By a mask, another table's index or, when `positional`, a slice. */
export function selectRows(machine: Machine, data: Data, key: Value, positional: boolean): Data {
  if (isWhole(key)) return data;
  if (key instanceof Frame && key.data.form === 'index') {
    const confused =
      data.gapped &&
      positional !== Boolean(key.data.counted) &&
      (data.form === 'frame' || data.form === 'series');
    return withRows(data, confused ? machine.opaque('labels used as positions') : key.data.rows);
  }
  if (key instanceof Frame && isSingle(key.data) && key.data.columns[0].type !== 'number')
    return filterRows(data, key.data.columns[0]);
  if (!(key instanceof Slice) || !positional || key.step !== null)
    return withRows(data, machine.opaque('a choice of rows'));
  const bounds: Term[] = [key.start, key.stop].map((bound) => asColumn(machine, bound).value);
  const [start, stop] = bounds;
  if (start.op === 'constant' && !start.value) noteFirstRows(machine, data, asColumn(machine, key.stop));
  // `pd.concat([train, test])[: len(train)]`
  const isFirstPart =
    data.rows.op === 'opaque' &&
    start.op === 'constant' &&
    !start.value &&
    stop.op === 'statistic' &&
    stop.name === 'size' &&
    stop.args[1] === data.rows.args[0];
  return withRows(data, isFirstPart ? stop.args[1] : { op: 'slice', args: [data.rows, ...bounds] });
}
