import { PANDAS_GAPS, staysText } from '../../core/prepare/reading';
import type { RawColumn } from '../../core/prepare/recipe';
import { posix } from 'node:path';
import type { ReadOptions } from '../../formats/table/options';
import { UNNAMED_FILE, type DataSource, type HeaderColumn } from '../analysis';
import { byPandas } from '../frames/combine';
import {
  ALL_ROWS,
  mapColumns,
  withColumns,
  withNewIndex,
  withRows,
  type Column,
  type Data,
} from '../frames/data';
import { selectRows } from '../frames/rows';
import {
  columnsWhere,
  findColumn,
  labelOf,
  selectColumns,
  selectPositions,
  spanOf,
  withNames,
} from '../frames/select';
import { aliases, Call, type Functions } from '../run/call';
import { callBack, callMethod } from '../run/members';
import { locatePath } from '../run/paths';
import {
  Dict,
  Either,
  entriesOf,
  Frame,
  itemsOf,
  literalOf,
  oneOrMany,
  PyObject,
  reasonOf,
  Slice,
  Text,
  textOf,
  truthOf,
  type Value,
} from '../run/values';
import { datesOf } from './dates';
import { convertColumn, typeName } from './dtypes';
import { PADDED_SEPARATOR, readOptions, separatorOf } from './read-options';
import { OpenFile } from './saving';
import { Database, parseSelect } from './sql';

/** They change which rows or values are read, in ways that we do not replay. */
const UNFOLLOWED_OPTIONS = [
  'converters',
  'skipfooter',
  'comment',
  'true_values',
  'false_values',
  'on_bad_lines',
  'filters',
];

/** The type that `dtype` gives a column. */
function givenType(call: Call, name: string): string {
  const types = call.option('dtype');
  return typeName(entriesOf(types)?.find(([key]) => textOf(key) === name)?.[1] ?? types) ?? '';
}

/** How the reader turns a column's texts into values. */
function rawStep({ name, kind, levels }: HeaderColumn, call: Call, polars: boolean): RawColumn {
  const isText = /csv|table|excel/.test(call.name) && !polars;
  const marks = call.option('na_values', 'null_values');
  const ownMarks =
    marks instanceof Dict ? entriesOf(marks)?.find(([key]) => textOf(key) === name)?.[1] : marks;
  const extra = oneOrMany(ownMarks ?? null)
    .flatMap((mark) => literalOf(mark) ?? [])
    .map(String);
  const keepsGaps = isText && !(call.flag('keep_default_na', true) && call.flag('na_filter', true));
  const trim = call.flag('skipinitialspace') === true || PADDED_SEPARATOR.test(separatorOf(call) ?? '');
  const texts = levels?.map((level) => (trim ? level.trimStart() : level));
  const usual =
    isText && !keepsGaps && kind === 'category'
      ? PANDAS_GAPS.filter((gap) => texts?.includes(gap) ?? true)
      : [];
  const boolean = !!texts?.length && texts.every((level) => /^(true|false)$/i.test(level));
  const parses = /^(str|string|object)/.test(givenType(call, name))
    ? 'nothing'
    : call.option('thousands')
      ? 'thousands'
      : 'plain';
  return {
    op: 'column',
    name,
    missing: [...extra, ...usual],
    ...(keepsGaps && { keepsGaps }),
    ...(isText && kind === 'numeric' && call.name !== 'read_excel' && { parses }),
    ...(trim && { trim }),
    ...(boolean && { boolean }),
  };
}

function rawColumn(
  header: HeaderColumn,
  position: number,
  call: Call,
  source: DataSource,
  polars: boolean,
): Column {
  const { name, kind, levels, integer, gaps, spellings } = header;
  const step = rawStep(header, call, polars);
  const { missing, trim, boolean, keepsGaps } = step;
  const unnamed = source.options.header === false && call.option('names') === undefined;
  const column = {
    name: unnamed ? (polars ? `column_${position + 1}` : String(position)) : trim ? name.trimStart() : name,
    value: { ...step, file: source.path, args: [] },
    from: [name],
  };
  if (boolean) return { ...column, type: 'bool' };
  if (kind === 'numeric' && staysText(step, spellings)) return { ...column, type: 'text' };
  const cellOf = (text: string) => (missing.includes(text) ? null : kind === 'numeric' ? Number(text) : text);
  const cells = levels?.map((level) => cellOf(trim ? level.trimStart() : level));
  const blank = keepsGaps && kind === 'category' ? cellOf('') : null;
  const categories = polars ? undefined : header.categories;
  return {
    ...column,
    type: categories ? 'category' : kind === 'numeric' ? 'number' : 'text',
    integer,
    categories,
    levels: cells && [...new Set([...cells, ...(gaps === false || integer ? [] : [blank])])],
  };
}

/** `usecols` keeps the file's order; `columns` sets its own. */
function chosenColumns(call: Call, data: Data): Data {
  const { machine } = call;
  const wanted = call.option('usecols', 'columns');
  if (wanted === undefined) return data;
  if (wanted instanceof PyObject)
    return columnsWhere(machine, data, 'usecols', (name) => truthOf(callBack(wanted, call, new Text(name))));
  const chosen = (typeof itemsOf(wanted)?.[0] === 'number' ? selectPositions : selectColumns)(
    machine,
    data,
    wanted,
  );
  const place = ({ name }: Column) => data.columns.findIndex((column) => column.name === name);
  return call.keywords.has('usecols')
    ? withColumns(
        chosen,
        chosen.columns.toSorted((a, b) => place(a) - place(b)),
      )
    : chosen;
}

function applyOptions(call: Call, read: Data): Value {
  const { machine } = call;
  for (const name of itemsOf(call.option('names')) ?? []) if (spanOf(name)) findColumn(machine, read, name);
  const renamed = call.option('new_columns');
  let data = chosenColumns(call, renamed ? withNames(machine, read, renamed) : read);
  const limit = call.option('nrows', 'n_rows');
  if (limit !== undefined)
    data = { ...selectRows(machine, data, new Slice(null, limit, null), true), gapped: false };
  const unfollowed =
    UNFOLLOWED_OPTIONS.find((option) => call.keywords.has(option)) ??
    (itemsOf(call.option('skiprows')) && 'skiprows');
  if (unfollowed) {
    const opaque = machine.opaque(`the option ${unfollowed}`);
    const changesValues = /converters|values/.test(unfollowed);
    data = changesValues
      ? mapColumns(data, (column) => ({ ...column, value: opaque, type: undefined, levels: undefined }))
      : withRows(data, opaque);
  }
  const dates = itemsOf(call.option('parse_dates'))?.map(labelOf) ?? [];
  data = mapColumns(data, (column) => (dates.includes(column.name) ? datesOf(call, column) : column));
  let frame: Value = machine.frame(data);
  const [types, index] = [call.option('dtype'), call.option('index_col')];
  if (types !== undefined) {
    // pandas 2 leaves the categories of a text file as text.
    const columns = data.columns.map((column) =>
      column.type === 'number' && givenType(call, column.name) === 'category'
        ? byPandas(convertColumn(machine, column, 'str', data.rows), column, 3)
        : column,
    );
    frame = callMethod(machine.frame(withColumns(data, columns)), new Call(machine, 'astype', [types]));
  }
  if (index === undefined || index === false) return frame;
  const labels = oneOrMany(index).map((key) =>
    typeof key === 'number' && data.columns[key] ? new Text(data.columns[key].name) : key,
  );
  return callMethod(frame, new Call(machine, 'set_index', [machine.list(labels)]));
}

const reader =
  (polars: boolean) =>
  (call: Call): Value => {
    const { machine } = call;
    const file = call.get(0, 'filepath_or_buffer', 'path', 'io', 'source', 'path_or_buf');
    // `sys.argv[1] if … else "data.csv"`: as with options, we follow the default.
    const defaults = file instanceof Either ? file.options.filter((option) => option instanceof Text) : [];
    const written = file instanceof OpenFile ? file.path : textOf(defaults.length === 1 ? defaults[0] : file);
    const source = sourceOf(call, written, readOptions(call, polars));
    const sheet = call.name === 'read_excel' ? call.get(1, 'sheet_name') : undefined;
    const unclear =
      call.incomplete ||
      (call.option('names') !== undefined && !source?.options.names) ||
      (Boolean(sheet) && !source?.options.sheet);
    if (!source) return unread(call, polars, `can't tell which file is read on ${machine.place()}`);
    if (unclear) {
      const reason = reasonOf(machine, call.option('names'), `the options of ${call.name}()`);
      return unread(call, polars, reason, source, false);
    }
    return applyOptions(call, dataAt(call, polars, source, written));
  };

const unread = ({ machine }: Call, polars: boolean, reason: string, source?: DataSource, raw = true) =>
  machine.frame({ form: 'frame', columns: [], rows: ALL_ROWS, polars, source, rest: { reason, raw } });

function sourceOf(
  { machine }: Call,
  written: string | undefined,
  options: ReadOptions,
): DataSource | undefined {
  const located = locatePath(written ?? UNNAMED_FILE);
  if (located.path === machine.approach.unfound) return { path: UNNAMED_FILE, relativeTo: 'cwd', options };
  if (written === undefined) machine.findings.unfound.push(UNNAMED_FILE);
  const names = machine.approach.named?.get(located.path);
  // Unless told otherwise, pandas takes the first row for a header, whatever it holds.
  const named = names ? { ...options, names, header: options.header ?? true } : options;
  return written === undefined ? undefined : { ...located, options: named };
}

/** The file's own columns or, where it is not there, what the project writes to it. */
function dataAt(call: Call, polars: boolean, source: DataSource, place = source.path): Data {
  const { machine } = call;
  const { handovers, approach } = machine;
  const header = machine.environment.header(source);
  const isWanted = !header || (approach.prefersStages === true && !handovers.isInStage);
  const handed = isWanted && source.options.header !== false ? handovers.read(place) : undefined;
  // A stage that rewrites its own file has already changed what is there.
  const isOwn = (data: Data) => header && posix.basename(data.source!.path) === posix.basename(source.path);
  if (handed instanceof Frame && handed.data.source && !isOwn(handed.data))
    return withNewIndex({ ...handed.data, polars });
  if (!header) {
    machine.findings.unfound.push(source.path);
    return unread(call, polars, `can't read the columns of ${source.path}`, source).data;
  }
  machine.findings.reads++;
  const columns = header.map((column, i) => rawColumn(column, i, call, source, polars));
  return withNewIndex({ form: 'frame', columns, rows: machine.rowsOf(source.path), polars, source });
}

/** The documents of a MongoDB collection. */
export class Records extends PyObject {}

/** A table from a service or a server, of which the project may keep a copy. */
export function fetchedTable(call: Call): Value {
  const source = sourceOf(call, undefined, {});
  return source
    ? call.machine.frame(dataAt(call, false, source))
    : unread(call, false, `can't tell what ${call.name}() reads on ${call.machine.place()}`);
}

function readSql(call: Call): Value {
  const { machine } = call;
  const [database, query] = [call.get(1, 'con'), parseSelect(call.text(0, 'sql', 'table_name') ?? '')];
  if (!(database instanceof Database) && query && !query.columns && !query.choosesRows)
    return fetchedTable(call);
  if (!(database instanceof Database) || !query)
    return unread(call, false, machine.cannotFollow(query ? 'the database' : 'the query'), undefined, false);
  const source = { ...locatePath(database.path), options: { sheet: query.table } };
  const all = dataAt(call, false, source, database.placeOf(query.table));
  // SQL's names ignore case.
  const spelt = (name: string) =>
    all.columns.find((own) => own.name.toLowerCase() === name.toLowerCase())?.name;
  const names = query.columns?.map((name) => new Text(spelt(name) ?? name));
  const data = names ? selectColumns(machine, all, machine.list(names)) : all;
  return applyOptions(
    call,
    query.choosesRows
      ? { ...withRows(data, machine.opaque("the query's choice of rows")), gapped: false }
      : data,
  );
}

export const READERS: Functions = {
  ...aliases('pandas.read_sql pandas.read_sql_query pandas.read_sql_table', readSql),
  ...aliases(
    'pandas.read_csv pandas.read_table pandas.read_parquet pandas.read_excel pandas.read_feather pandas.read_json',
    reader(false),
  ),
  ...aliases(
    'polars.read_csv polars.scan_csv polars.read_parquet polars.scan_parquet polars.read_excel polars.read_ndjson polars.scan_ndjson',
    reader(true),
  ),
};
