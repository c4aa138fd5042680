import { noteRanking, readsOutputs } from '../decisions/cutoffs';
import { derive } from '../frames/combine';
import { obscure, partOfSplit } from '../frames/compute';
import {
  isMode,
  asArray,
  hasRows,
  isSingle,
  isTable,
  isTime,
  isWide,
  mapColumns,
  withColumns,
  withNewIndex,
  type Data,
} from '../frames/data';
import { timePart } from '../frames/dates';
import { codesInOrder, labelCodes } from '../frames/encode';
import { getFrameItem, locate } from '../frames/get-item';
import { columnNames, findColumn, mentionNames, widenData } from '../frames/select';
import { setLocated } from '../frames/set-item';
import { entry, words, type Call } from '../run/call';
import type { Machine } from '../run/machine';
import { vagueResult } from '../run/unknown';
import { Frame, PyObject, Text, Unknown, type Value } from '../run/values';
import { rowCount } from './builtins';
import { CELL_METHODS } from './cell-methods';
import { COLUMN_METHODS } from './column-methods';
import { datesOf } from './dates';
import { Dtype } from './dtypes';
import { POLARS_METHODS } from './polars';
import { ROW_METHODS } from './row-methods';
import { stringMethod } from './string-methods';
import { SUMMARY_METHODS } from './summaries';
import { WRITING_METHODS } from './written-tables';

/** They look at the data and give no rows back. */
const LOOKING =
  words(`describe info value_counts unique nunique count corr corrwith cov plot hist boxplot skew kurt kurtosis var idxmax idxmin
  argmax argmin memory_usage to_csv to_parquet to_excel to_pickle to_string to_markdown to_html write_csv write_parquet
  glimpse null_count n_unique pivot_table equals item style`);

class Locator extends PyObject {
  constructor(
    private readonly frame: Frame,
    private readonly positional: boolean,
  ) {
    super();
  }

  override item(key: Value, machine: Machine): Value {
    return locate(machine, this.frame.data, key, this.positional);
  }

  override setItem(key: Value, value: Value, machine: Machine): void {
    setLocated(machine, this.frame, key, value, this.positional);
  }
}

/** Scripts that transpose their data transpose it back for the fit. */
class Transposed extends PyObject {
  constructor(private readonly frame: Frame) {
    super();
  }

  override attribute(name: string): Value | undefined {
    return name === 'T' ? this.frame : undefined;
  }

  override parts(): Value[] {
    return [this.frame];
  }
}

/** `.str`, `.cat` and `.dt`. */
class Accessor extends PyObject {
  constructor(private readonly frame: Frame) {
    super();
  }

  override attribute(name: string, machine: Machine): Value {
    const { data } = this.frame;
    if (name === 'categories') return machine.inert('the categories');
    const [column] = data.columns;
    const part = timePart(machine, column, name);
    if (part) return machine.frame(withColumns(data, [part]));
    if (name !== 'codes') return machine.frame(numeric(obscure(machine, data, `"${name}"`)));
    const codes = column.categories
      ? codesInOrder(column, column.categories, -1)
      : labelCodes(
          column,
          { column, rows: column.categoryRows ?? data.rows },
          { order: 'sorted', missing: -1 },
        );
    return machine.frame(withColumns(data, [codes]));
  }

  override item(key: Value, machine: Machine): Value {
    const { data } = this.frame;
    return machine.frame(partOfSplit(data, key) ?? obscure(machine, data, 'a part of the text'));
  }

  override method(name: string, call: Call): Value {
    const [column] = this.frame.data.columns;
    // polars has methods where pandas has attributes, and counts weekdays from 1.
    const part = name === 'weekday' ? undefined : timePart(call.machine, column, name);
    const made = /^(to_date|to_datetime|strptime)$/.test(name)
      ? datesOf(call, column, call.get(name === 'strptime' ? 1 : 0, 'format'))
      : part;
    if (made) return call.machine.frame(withColumns(this.frame.data, [made]));
    return name === 'get'
      ? this.item(call.args[0] ?? null, call.machine)
      : stringMethod(this.frame, name, call);
  }
}

const numeric = (data: Data) => mapColumns(data, (column) => ({ ...column, type: 'number' }));

function width(machine: Machine, { columns, rest }: Data): Value {
  return rest ||
    columns.some((column) => column.maybe !== undefined || isWide(column) || column.value.op === 'pick')
    ? machine.inert('the number of columns')
    : columns.length;
}

export function frameAttribute(machine: Machine, frame: Frame, name: Text): Value | undefined {
  const { data } = frame;
  if (data.form === 'index') return name.value === 'values' ? frame : machine.inert('the index');
  switch (name.value) {
    case 'T':
      return isSingle(data) ? frame : hasRows(data) ? new Transposed(frame) : undefined;
    case 'columns':
      return columnNames(machine, data);
    case 'values':
      return machine.frame(asArray(data), frame.writeBack);
    case 'loc':
    case 'at':
    case 'iloc':
    case 'iat':
      return new Locator(frame, name.value[0] === 'i');
    case 'index':
      if (!hasRows(data)) return columnNames(machine, data);
      return machine.frame({
        ...data,
        form: 'index',
        rest: undefined,
        columns: [derive(machine.opaque('the index'), data.index ?? [])],
      });
    case 'height':
      if (data.polars) return rowCount(machine, data);
      break;
    case 'shape':
      return machine.tuple([rowCount(machine, data), ...(isSingle(data) ? [] : [width(machine, data)])]);
    case 'dtype':
    case 'dtypes':
    case 'schema':
      if (isSingle(data)) return new Dtype(data.columns[0]);
      return machine.dict(
        data.rest
          ? new Unknown(data.rest.reason)
          : data.columns.map((column) => [new Text(column.name, undefined, column.maybe), new Dtype(column)]),
        name.value !== 'schema',
      );
    case 'empty':
      return isMode(data) ? false : machine.inert('"empty"');
    case 'size':
    case 'ndim':
    case 'plot':
    case 'style':
      return machine.inert(`"${name.value}"`);
  }
  if ((data.form === 'cell' || data.form === 'statistic') && data.columns.every(isTime))
    return new Accessor(frame).attribute(name.value, machine);
  if (!isSingle(data))
    return data.form !== 'array' && findColumn(machine, data, name)
      ? getFrameItem(machine, frame, name)
      : undefined;
  if (name.value === 'name') return new Text(data.columns[0].name);
  if (name.value === 'codes') return new Accessor(frame).attribute('codes', machine);
  return ['str', 'cat', 'dt'].includes(name.value) ? new Accessor(frame) : undefined;
}

const METHOD_TABLES = [COLUMN_METHODS, ROW_METHODS, CELL_METHODS, SUMMARY_METHODS];

export const isFrameMethod = (name: string): boolean =>
  LOOKING.has(name) || METHOD_TABLES.some((table) => entry(table, name));

function methodResult(frame: Frame, call: Call): Value {
  const { machine, name } = call;
  const { data } = frame;
  const [other] = call.args;
  if (
    data.form === 'index' &&
    name === 'isin' &&
    other instanceof Frame &&
    other.data.form === 'index' &&
    !data.index
  ) {
    const isIn = derive({ op: 'member', args: [other.data.rows] }, [], { type: 'bool' });
    return machine.frame({ ...data, form: 'vector', columns: [isIn] });
  }
  if (name === 'item' && data.columns.length === 1 && readsOutputs(data.columns[0].value)) return frame;
  if (/^(arg|idx)max$/.test(name) && data.columns.length > 1 && data.columns.every(({ scorer }) => scorer)) {
    for (const use of machine.findings.uses.behind(data.columns[0])) use.predicts = true;
    return machine.inert(`${name}()`);
  }
  if (name === 'argsort' && isSingle(data)) noteRanking(machine, data.columns[0]);
  if (data.form === 'index')
    return /^(to_?list|to_numpy|copy)$/.test(name) ? frame : machine.inert('the index');
  if (data.form === 'cell' && /strip|lower|upper|title|capitalize|split|replace|swith$/.test(name))
    return stringMethod(frame, name, call);
  for (const table of [WRITING_METHODS, ...(data.polars ? [POLARS_METHODS] : []), ...METHOD_TABLES]) {
    const result = entry(table, name)?.(frame, call);
    if (result !== undefined) return result;
  }
  if (isTable(data)) mentionNames(machine, data, call.values());
  return LOOKING.has(name) || !hasRows(data)
    ? machine.inert(`${name}()`)
    : vagueResult(machine, `${name}()`, [frame, ...call.values()]);
}

/** Whether a method that we follow may give the rows other labels. One that we do not follow gives no index. */
function mayRelabel(call: Call): boolean {
  const { name, args, keywords } = call;
  // What `pipe` gives is the function's own result, whose labels we have followed.
  if (name === 'pipe') return false;
  if (call.incomplete || call.flag('ignore_index') !== false) return true;
  if (name === 'rename' || name === 'reindex')
    return keywords.has('index') || (!call.acrossColumns() && (args.length > 0 || !keywords.has('columns')));
  return name === 'reset_index' || name === 'set_index' || name === 'to_pandas';
}

export function frameMethod(frame: Frame, call: Call): Value {
  const { machine } = call;
  const made = methodResult(frame, call);
  const result =
    made instanceof Frame && made !== frame && mayRelabel(call)
      ? machine.frame(withNewIndex(made.data), made.writeBack)
      : made;
  const inPlace = call.name === 'update' ? undefined : call.flag('inplace');
  if (inPlace === false) return result;
  const data =
    inPlace && result instanceof Frame
      ? result.data
      : withNewIndex(widenData(machine, frame.data, machine.cannotFollow(`${call.name}()`)));
  machine.heap.write(frame.box, data);
  if (isSingle(data)) frame.writeBack?.(data.columns[0]);
  return null;
}
