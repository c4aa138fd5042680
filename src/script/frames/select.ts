import { isMissingMark } from '../../core/table/cells';
import type { Machine } from '../run/machine';
import {
  allKnown,
  Frame,
  itemsOf,
  maybeOf,
  oneOrMany,
  reasonOf,
  Slice,
  Text,
  Unknown,
  type Value,
} from '../run/values';
import { derive } from './combine';
import { isWide, mapColumns, transformed, withColumns, type Column, type Data, type Term } from './data';

/** A column label as we keep it. A file without a header has numbers for labels. */
export const labelOf = (key: Value): string | undefined =>
  key instanceof Text ? key.value : typeof key === 'number' ? String(key) : undefined;

/** The name that a key has among the columns. We read a header without its padding, which the script may spell out. */
export function nameIn({ columns }: Data, key: Value): string | undefined {
  const label = labelOf(key);
  const bare = label?.trim();
  const has = (wanted: string | undefined) => columns.some(({ name }) => name === wanted);
  return bare !== label && !has(label) && has(bare) ? bare : label;
}

export const spanOf = (key: Value) => (key instanceof Text ? key.span : undefined);

const covers = (column: Column, name: string) => isWide(column) && name.startsWith(column.name.slice(0, -1));

/** The wide column that a name belongs to: the one with the longest matching prefix. */
function wideColumn(data: Data, name: string): Column | undefined {
  return data.columns
    .filter((column) => covers(column, name))
    .sort((a, b) => b.name.length - a.name.length)
    .at(0);
}

const levelIn = (wide: Column, name: string) => name.slice(wide.name.length - 1);

/** The column that a key names, noting the mention. */
export function findColumn(machine: Machine, data: Data, key: Value): Column | undefined {
  const name = nameIn(data, key);
  if (name === undefined) return undefined;
  machine.step(data.columns.length >> 6);
  let column = data.columns.find((candidate) => candidate.name === name);
  const wide = column ? undefined : wideColumn(data, name);
  if (wide) {
    const ambiguous = data.columns.some((other) => other !== wide && other.name === wide.name);
    const doubt = ambiguous ? `can't tell which column "${name}" comes from` : wide.doubt;
    column = { ...wide, name, doubt, value: { op: 'pick', level: levelIn(wide, name), args: [wide.value] } };
  }
  if (!column && data.rest?.raw)
    column = { name, from: [name], value: machine.opaque('a file that is not at hand') };
  if (column) machine.findings.mention(spanOf(key), column);
  return column;
}

export function mentionNames(machine: Machine, data: Data, values: readonly Value[]): void {
  const known = { ...data, rest: undefined };
  for (const value of values)
    for (const key of oneOrMany(value)) if (spanOf(key)) findColumn(machine, known, key);
}

/** Asking for a column shows that it is there, or else the script fails. */
export function requireColumn(machine: Machine, data: Data, key: Value): Column {
  const column = findColumn(machine, data, key);
  if (column) return { ...column, maybe: undefined };
  machine.findings.faults++;
  const name = labelOf(key) ?? '';
  return derive(machine.opaque('a missing column'), [], {
    name,
    doubt: data.rest?.reason ?? `no column "${name}" on ${machine.place()}`,
  });
}

/** Some of the columns, but we cannot tell which. */
export const someColumns = (data: Data, reason: string): Data =>
  mapColumns(data, (column) => ({ ...column, maybe: column.maybe ?? reason }));

/** The columns that pass a test, or some of them if any answer is unknown. */
export function columnsWhere(
  machine: Machine,
  data: Data,
  what: string,
  passes: (name: string) => boolean | undefined,
): Data {
  const kept = allKnown(data.columns.map(({ name }) => passes(name)));
  if (!kept) return someColumns(data, machine.cannotFollow(what));
  return { ...data, columns: data.columns.filter((_, i) => kept[i]) };
}

function maskPositions(data: Data, key: Value): number[] | undefined {
  const items = itemsOf(key);
  if (
    !items?.length ||
    items.length !== data.columns.length ||
    !items.every((item) => typeof item === 'boolean')
  )
    return undefined;
  return items.flatMap((keep, i) => (keep ? [i] : []));
}

/** The indices that a Python slice takes from a sequence. */
export function sliceIndices(length: number, { start, stop, step }: Slice): number[] | undefined {
  if (![start, stop, step].every((bound) => bound === null || Number.isInteger(bound)) || step === 0)
    return undefined;
  const all = Array.from({ length }, (_, i) => i);
  if (Number(step) < 0) return start === null && stop === null && step === -1 ? all.reverse() : undefined;
  return all.slice(Number(start), Number(stop ?? length)).filter((_, i) => i % Number(step ?? 1) === 0);
}

/** Positions count only up to the first column of unknown width or presence, from either end. */
function countedPositions(data: Data, key: Value): number[] | undefined {
  const { columns, rest } = data;
  // The level for gaps is listed in case there are any, and is often filtered out.
  const loose = (column: Column) =>
    isWide(column) ||
    Boolean(column.maybe ?? column.unordered) ||
    (column.value.op === 'pick' && isMissingMark(column.value.level));
  const fixed = (count: number) =>
    !rest && !(count < 0 ? columns.slice(count) : columns.slice(0, count)).some(loose);
  if (key instanceof Slice) {
    const bounded = [key.start, key.stop].every(
      (bound) => bound === null || fixed(Number(typeof bound === 'number' && bound)),
    );
    return bounded ? sliceIndices(columns.length, key) : undefined;
  }
  const position = (item: Value) =>
    typeof item === 'number' &&
    Number.isInteger(item) &&
    columns.at(item) &&
    fixed(item < 0 ? item : item + 1)
      ? (item + columns.length) % columns.length
      : undefined;
  return maskPositions(data, key) ?? allKnown(oneOrMany(key).map(position));
}

export function positionsOf(machine: Machine, data: Data, key: Value): number[] | undefined {
  const positions = countedPositions(data, key);
  machine.findings.watcher?.picked?.(
    positions?.map((at) => data.columns[at].name),
    machine,
  );
  return positions;
}

export const isWhole = (key: Value): boolean =>
  key instanceof Slice && key.start === null && key.stop === null && key.step === null;

export function selectPositions(machine: Machine, data: Data, key: Value): Data {
  if (isWhole(key)) return data;
  const positions = positionsOf(machine, data, key);

  if (!positions)
    return someColumns(data, data.rest?.reason ?? reasonOf(machine, key, 'the column positions'));
  return withColumns(
    data,
    positions.map((i) => data.columns[i]),
  );
}

/** By a list of names, a mask or a slice of names. */
export function selectColumns(machine: Machine, data: Data, key: Value): Data {
  if (isWhole(key) || maskPositions(data, key)) return selectPositions(machine, data, key);
  if (key instanceof Slice) {
    const [start, last] = [key.start, key.stop].map((bound) =>
      bound === null ? null : data.columns.findIndex(({ name }) => name === nameIn(data, bound)),
    );
    mentionNames(machine, data, [key.start, key.stop]);
    if (start === -1 || last === -1 || data.rest) return someColumns(data, machine.cannotFollow('the slice'));
    return withColumns(data, data.columns.slice(start ?? 0, last === null ? undefined : last + 1));
  }
  const keys = oneOrMany(key);
  if (!allKnown(keys.map(labelOf))) return someColumns(data, reasonOf(machine, key, 'the column list'));
  const columns = keys.map((name) => {
    const column = requireColumn(machine, data, name);
    return {
      ...column,
      span: spanOf(name) ?? column.span,
      maybe: maybeOf(name),
      unordered: name instanceof Text && name.unordered,
    };
  });
  return { ...data, columns, rest: undefined };
}

export function dropColumns(machine: Machine, data: Data, key: Value, mustExist = true): Data {
  const keys =
    key instanceof Frame
      ? key.data.columns.map(({ name, maybe }) => new Text(name, undefined, maybe))
      : oneOrMany(key);
  if (!allKnown(keys.map(labelOf)) || (key instanceof Frame && key.data.rest))
    return someColumns(data, reasonOf(machine, key, 'the columns dropped'));
  let { columns } = data;
  for (const item of keys) {
    const name = nameIn(data, item)!;
    if (!findColumn(machine, data, item) && mustExist) machine.findings.faults++;
    const wide = columns.some((column) => column.name === name)
      ? undefined
      : wideColumn(withColumns(data, columns), name);
    const maybe = maybeOf(item);
    if (wide) {
      // One level of several can go without taking the raw column with it. After that we lose count.
      const untouched = wide.value.op === 'oneHot' && !wide.value.drop;
      const doubt = untouched ? wide.maybe : `can't tell which levels of "${wide.from[0]}" remain`;
      const value = { op: 'omit', level: levelIn(wide, name), args: [wide.value] } as const;
      columns = columns.map((column) => (column === wide ? { ...wide, value, maybe: doubt } : column));
    } else if (maybe)
      columns = columns.map((column) => (column.name === name ? { ...column, maybe } : column));
    else columns = columns.filter((column) => column.name !== name);
  }
  return withColumns(data, columns);
}

/** Anything may have happened to it. Its columns are assumed to be still there, and of the same types. */
export function widenData(
  machine: Machine,
  data: Data,
  reason: string,
  cause = machine.opaque('code that we cannot see'),
): Data {
  const after = (before: Term) => ({ ...cause, mayChangeNothing: true, args: [before] });
  // Scores are handed to plots and reports, which leave them as they are.
  const columns = data.columns.map((column) =>
    derive(column.scorer ? column.value : column.decision ? cause : after(column.value), [column], {
      doubt: column.doubt ?? reason,
      type: column.type,
    }),
  );
  return {
    ...data,
    columns,
    rows: after(data.rows),
    rest: { reason: data.rest?.reason ?? reason },
  };
}

/** `df.columns = names`. */
export function withNames(machine: Machine, data: Data, names: Value): Data {
  const keys = itemsOf(names);
  const labels = allKnown(keys?.map(labelOf));
  if (labels?.length !== data.columns.length)
    return widenData(machine, data, reasonOf(machine, names, 'the column names'));
  const columns = data.columns.map((column, i) => ({
    ...column,
    name: labels[i],
    span: spanOf(keys![i]) ?? column.span,
  }));
  columns.forEach((column, i) => machine.findings.mention(spanOf(keys![i]), column));
  const { source } = data;
  const isNumbered = data.columns.every(({ value }, i) => value.op === 'column' && value.name === String(i));
  if (source && isNumbered && machine.environment.header(source)?.length === new Set(labels).size)
    machine.findings.named.set(source.path, labels);
  return transformed(data, columns);
}

export const columnNames = (machine: Machine, { columns, rest, polars }: Data): Value =>
  machine.list(
    rest
      ? new Unknown(rest.reason)
      : columns.map(({ name, maybe, unordered }) => new Text(name, undefined, maybe, unordered)),
    polars ? 'list' : 'index',
  );
