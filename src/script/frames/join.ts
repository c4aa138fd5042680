import type { Machine } from '../run/machine';
import type { Fork } from '../run/values';
import { combine, derive } from './combine';
import { isSingle, rawColumns, withNewIndex, type Column, type Data, type Term } from './data';

/** One of two terms, which only a saved model can tell. */
const oneOf = (machine: Machine, sides: readonly Term[], condition: string): Term => ({
  op: 'opaque',
  what: 'a branch',
  place: machine.place(),
  condition,
  args: sides,
});

function joinColumns(machine: Machine, a: Column, b: Column, { test, reason }: Fork): Column {
  const maybe = a.maybe ?? b.maybe;
  if (a.value === b.value) return { ...a, maybe, doubt: a.doubt ?? b.doubt };
  const joined = test
    ? combine('where', [test.columns[0], a, b])
    : derive(oneOf(machine, [a.value, b.value], reason), [a, b], {
        type: a.type === b.type ? a.type : undefined,
      });
  const carried = rawColumns([a, b]).length;
  const alike = carried === a.from.length && carried === b.from.length;
  return { ...joined, name: a.name, maybe, doubt: joined.doubt ?? (alike ? undefined : reason) };
}

/** Data that covers both `a`, which holds when the fork's condition does, and `b`. */
export function joinData(machine: Machine, a: Data, b: Data, fork: Fork): Data {
  const sameFile = a.source?.path === b.source?.path;
  // Of two places to read from, only one holds a file.
  if (!sameFile && a.source && b.source && Boolean(a.rest) !== Boolean(b.rest))
    return withNewIndex(a.rest ? b : a);
  machine.step((a.columns.length + b.columns.length) >> 3);
  const paired =
    a.columns.length === b.columns.length &&
    ((isSingle(a) && isSingle(b)) || a.columns.every(({ name }, i) => name === b.columns[i].name));
  const inB = new Map(b.columns.map((column) => [column.name, column]));
  const columns = a.columns.map((column, i) => {
    const other = paired ? b.columns[i] : inB.get(column.name);
    inB.delete(paired ? b.columns[i].name : column.name);
    return other === column
      ? column
      : other
        ? joinColumns(machine, column, other, fork)
        : { ...column, maybe: fork.reason };
  });
  for (const column of inB.values()) columns.push({ ...column, maybe: fork.reason });
  const rest = a.rest ?? b.rest;
  return {
    ...a,
    columns,
    rows: a.rows === b.rows && sameFile ? a.rows : joinRows(machine, a, b, fork, sameFile),
    rest: rest && { reason: rest.reason, raw: a.rest?.raw && b.rest?.raw },
    gapped: a.gapped === true || b.gapped,
    numbered: a.numbered === b.numbered ? a.numbered : undefined,
    indexId: a.indexId === b.indexId ? a.indexId : a.indexId && b.indexId && Symbol(),
  };
}

/** `if df.duplicated().any(): …` is decided at replay; other branches leave the rows open. */
function joinRows(
  machine: Machine,
  a: Data,
  b: Data,
  { test, reason }: Fork,
  sameFile: boolean,
): Data['rows'] {
  if (!sameFile) return machine.opaque('a branch');
  if (!test) return oneOf(machine, [a.rows, b.rows], reason);
  return { op: 'either', args: [a.rows, b.rows, test.columns[0].value] };
}
