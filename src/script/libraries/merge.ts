import { concatenate } from '../frames/concat';
import { withNewIndex, withRows, type Column, type Data, type Term } from '../frames/data';
import { recipeOf } from '../frames/recipe';
import { selectColumns } from '../frames/select';
import { words, type Call } from '../run/call';
import type { Machine } from '../run/machine';
import { Frame, reasonOf, Text, type Value } from '../run/values';

/** What depends on a row's own cells alone, and so is the same before a merge and after it. */
const ROW_WISE = words('column constant call date');

/** A value of the second file as one of the merged table, if it reads only the columns that are brought. */
function moved(machine: Machine, term: Term, file: string, brought: readonly string[]): Term | undefined {
  machine.step();
  if (!ROW_WISE.has(term.op)) return undefined;
  if (term.op === 'column') return brought.includes(term.name) ? { ...term, file } : undefined;
  const args = term.args.map((arg) => moved(machine, arg, file, brought));
  return args.every((arg) => arg !== undefined) ? { ...term, args } : undefined;
}

/** The file's own columns, and those of earlier merges. */
function rawNames(machine: Machine, { source, rows }: Data): string[] {
  const names = machine.environment.header(source!)?.map(({ name }) => name) ?? [];
  for (let term: Term | undefined = rows; term; term = term.args.at(0))
    if (term.op === 'merge') names.push(...term.columns);
  return names;
}

/** A left or inner merge of another file on columns. */
function mergeStep(left: Data, right: Data, call: Call, keys: readonly [Value, Value]) {
  const { machine } = call;
  const how = call.get(1, 'how') === undefined ? 'inner' : call.text(1, 'how');
  const isPlain =
    call.name === 'merge' && call.only('right', 'how', 'on', 'left_on', 'right_on', 'validate', 'suffixes');
  if (
    !isPlain ||
    (how !== 'left' && how !== 'inner') ||
    !left.source ||
    !right.source ||
    left.rest ||
    right.rest
  )
    return undefined;
  const [own, other] = [selectColumns(machine, left, keys[0]), selectColumns(machine, right, keys[1])];
  const taken = rawNames(machine, left);
  if (own.columns.length === 0 || own.columns.length !== other.columns.length) return undefined;
  return {
    op: 'merge',
    inner: how === 'inner',
    source: right.source,
    right: recipeOf(machine, other, undefined, undefined, [])([]),
    columns: (machine.environment.header(right.source) ?? [])
      .map(({ name }) => name)
      .filter((name) => !taken.includes(name)),
    place: machine.place(),
    args: [left.rows, ...own.columns.map(({ value }) => value)],
  } satisfies Term;
}

/** Columns of a second table come in by a match, which is replayed where `mergeStep` can describe it. */
export function merge({ data }: Frame, call: Call): Value | undefined {
  const { machine } = call;
  const other = call.get(0, 'right', 'other');
  const keys = call.option('on', 'left_on') ?? (call.name === 'merge' ? call.args[2] : undefined);
  if (!(other instanceof Frame))
    return machine.frame({
      ...withNewIndex(data),
      rest: { reason: reasonOf(machine, other, `${call.name}()`) },
      rows: machine.opaque(`${call.name}()`),
    });
  const sameRows = other.data.source === data.source && (call.name === 'join' || call.flag('left_index'));
  if (sameRows && keys === undefined) {
    // Unless both sides are matched by index, the labels may be the right side's.
    const isByIndex = call.name === 'join' || call.flag('right_index');
    return concatenate(
      machine,
      machine.list([machine.frame(isByIndex ? data : withNewIndex(data)), other]),
      true,
    );
  }
  const keyNames =
    keys === undefined ? undefined : selectColumns(machine, data, keys).columns.map(({ name }) => name);
  const shared = (column: Column) => data.columns.some(({ name }) => name === column.name);
  const clash =
    keyNames && other.data.columns.some((column) => shared(column) && !keyNames.includes(column.name));
  const ownKeys = keys ?? machine.list(other.data.columns.filter(shared).map(({ name }) => new Text(name)));
  const step = mergeStep(data, other.data, call, [ownKeys, call.option('right_on') ?? ownKeys]);
  const opaque = machine.opaque(`${call.name}()`);
  const brought = (column: Column): Column => {
    const value = step && moved(machine, column.value, data.source!.path, step.columns);
    if (!value) return { ...column, value: opaque };
    // Rows without a match may bring gaps.
    const traits = !step.inner && { integer: column.integer ? undefined : column.integer, levels: undefined };
    return { ...column, ...traits, value: { op: 'merged', args: [value, step] } };
  };
  const reason =
    other.data.rest?.reason ?? (clash ? machine.cannotFollow('the suffixes') : data.rest?.reason);
  return machine.frame({
    ...withNewIndex(withRows(data, step ?? opaque)),
    gapped: !step,
    numbered: undefined,
    columns: [...data.columns, ...other.data.columns.filter((column) => !shared(column)).map(brought)],
    rest: reason === undefined ? undefined : { reason },
  });
}
