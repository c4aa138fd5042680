import { columnOf } from '../table/build';
import { cellAt, takeColumnRows, type Cell, type Column, type Table } from '../table/table';
import { haveSameRows } from './row-keys';
import { copiedRows, type Frame, type RowsEvent, type RunEvent, type TableEvent } from './recording';

/** A table of people: one that the run loaded or made, or several of the same columns, one below the other. */
export interface Population {
  readonly table: Table;
  readonly parts: readonly {
    readonly event: TableEvent | RowsEvent;
    readonly frame: Frame;
    readonly start: number;
  }[];
  /** Whether some of its rows were not copied. */
  readonly isSampled: boolean;
}

/** With a named index in front, and a name for every column. */
function namedColumns({ index, rows, columns }: Frame): Column[] {
  const isOwn = index?.name && !columns.some(({ name }) => name === index.name);
  return [
    ...(isOwn ? [rows ? takeColumnRows(index, rows) : index] : []),
    ...columns.map((column, at) => (column.name ? column : { ...column, name: String(at) })),
  ].filter(({ name }, at, all) => all.findIndex((other) => other.name === name) === at);
}

/** The columns one below the other. One that is absent gives `length` missing cells. */
export function stackColumns(name: string, parts: readonly { column?: Column; length: number }[]): Column {
  if (parts.length === 1 && parts[0].column) return { ...parts[0].column, name };
  if (parts.every(({ column }) => column?.kind !== 'category')) {
    const values = new Float64Array(parts.reduce((sum, { length }) => sum + length, 0)).fill(NaN);
    let start = 0;
    for (const { column, length } of parts) {
      if (column?.kind === 'numeric') values.set(column.values, start);
      start += length;
    }
    return { kind: 'numeric', name, values };
  }
  const cells: Cell[] = [];
  for (const { column, length } of parts)
    for (let row = 0; row < length; row++) cells.push(column ? cellAt(column, row) : NaN);
  return columnOf(name, cells);
}

function populationOf(sources: readonly Omit<Population['parts'][number], 'start'>[]): Population {
  const tables = sources.map(({ frame }) => ({ columns: namedColumns(frame), length: copiedRows(frame) }));
  const names = new Set(tables.flatMap(({ columns }) => columns.map(({ name }) => name)));
  const columns = [...names].map((name) =>
    stackColumns(
      name,
      tables.map(({ columns, length }) => ({ column: columns.find((each) => each.name === name), length })),
    ),
  );
  let rowCount = 0;
  const parts = sources.map((source, at) => ({
    ...source,
    start: (rowCount += tables[at].length) - tables[at].length,
  }));
  return { table: { rowCount, columns }, parts, isSampled: sources.some(({ frame }) => frame.rows) };
}

/** The share of a frame's columns that another has too. */
function sharedNames(frame: Frame, other: Frame): number {
  const names = new Set(namedColumns(other).map(({ name }) => name));
  const own = namedColumns(frame);
  return own.filter(({ name }) => names.has(name)).length / own.length;
}

/** A test file may lack the label. */
const areAlike = (a: Frame, b: Frame) =>
  Math.abs(a.columns.length - b.columns.length) <= 1 && Math.max(sharedNames(a, b), sharedNames(b, a)) === 1;

/** Where the people of a run may be listed, likeliest first. */
export function* populationsOf(events: readonly RunEvent[]): Generator<Population> {
  const groups: TableEvent[][] = [];
  for (const event of events) {
    if (event.kind !== 'table' || event.frame.columns.length === 0) continue;
    const group = groups.find(([first]) => areAlike(first.frame, event.frame));
    const isReread = ({ path, frame }: TableEvent) =>
      (path !== undefined && path === event.path && frame.rowCount === event.frame.rowCount) ||
      haveSameRows(frame, event.frame);
    if (!group) groups.push([event]);
    else if (!group.some(isReread)) group.push(event);
  }
  for (const group of groups) yield populationOf(group.map((event) => ({ event, frame: event.frame })));

  // A table that is built after resampling, or from an earlier one's columns, may hold rows that were made up.
  const earlier = groups.map(([{ frame }]) => frame);
  for (const event of events) {
    if (event.kind === 'resampling') return;
    if (event.kind !== 'rows' || !['made', 'merged'].includes(event.how)) continue;
    const [frame] = event.frames;
    const isNew = event.how === 'merged' || earlier.every((other) => sharedNames(frame, other) < 0.5);
    if (!isNew || !frame.columns.some(({ name }) => name)) continue;
    earlier.push(frame);
    yield populationOf([{ event, frame }]);
  }
}
