import { derive } from '../frames/combine';
import { asColumn, statisticsByName } from '../frames/compute';
import { concatenate } from '../frames/concat';
import {
  asArray,
  isSingle,
  mapColumns,
  searched,
  singleColumn,
  transformEach,
  withColumns,
  type Column,
  type Data,
} from '../frames/data';
import { getFrameItem } from '../frames/get-item';
import {
  columnNames,
  columnsWhere,
  dropColumns,
  findColumn,
  labelOf,
  nameIn,
  selectColumns,
  spanOf,
  widenData,
  withNames,
} from '../frames/select';
import { setColumn, setFrameItem } from '../frames/set-item';
import { aliases, type Call, type Methods } from '../run/call';
import { callBack, callValue } from '../run/members';
import { allKnown, entriesOf, Frame, itemsOf, PyObject, reasonOf, Text, type Value } from '../run/values';
import { selectTypes } from './dtypes';
import { merge } from './merge';
import { matches, safePattern } from './patterns';

function renamed(data: Data, mapper: Value, call: Call): Data {
  const { machine } = call;
  const pairs = entriesOf(mapper);
  if (pairs && allKnown(pairs.flat().map(labelOf))) {
    // Looking each one up notes the mention and, with no header, brings the column to light.
    const found = pairs.map(([old]) => findColumn(machine, data, old));
    const unseen = found.filter(
      (column) => column !== undefined && !data.columns.some(({ name }) => name === column.name),
    ) as Column[];
    const columns = [...data.columns, ...(data.rest?.raw ? unseen : [])].map((column) => {
      const name = pairs.find(([old]) => nameIn(data, old) === column.name)?.[1];
      if (name === undefined) return column;
      machine.findings.mention(spanOf(name), column);
      return { ...column, name: labelOf(name)!, span: spanOf(name) };
    });
    return withColumns(data, columns);
  }
  const names =
    mapper instanceof PyObject
      ? machine.list(data.columns.map(({ name }) => callBack(mapper, call, new Text(name))))
      : mapper;
  return pairs
    ? widenData(machine, data, reasonOf(machine, mapper, 'rename()'))
    : withNames(machine, data, names);
}

const affixed =
  (affix: (name: string, text: string) => string) =>
  ({ data }: Frame, call: Call) => {
    const text = call.text(0);
    return text === undefined
      ? undefined
      : call.machine.frame(transformEach(data, (column) => ({ ...column, name: affix(column.name, text) })));
  };

/** Methods that choose, name or add columns, or change the container. */
export const COLUMN_METHODS: Methods<Frame> = {
  ...aliases(
    'copy clone lazy collect infer_objects convert_dtypes rechunk tocsr compute',
    ({ data }: Frame, { machine }: Call) => machine.frame(data),
  ),
  ...aliases('toarray todense', ({ data }: Frame, { machine }: Call) =>
    machine.frame(mapColumns(data, (column) => ({ ...column, isSparse: false }))),
  ),
  ...aliases('to_numpy tolist to_list as_matrix', ({ data }: Frame, { machine }: Call) =>
    machine.frame(asArray(data)),
  ),
  // Records are for a DictVectorizer, which takes them as it would a frame.
  to_dict: ({ data }, call) =>
    call.text(0, 'orient') === 'records'
      ? call.machine.frame(asArray(data))
      : statisticsByName(call.machine, data),
  to_dicts: ({ data }, { machine }) => machine.frame(asArray(data)),
  items(frame, { machine }) {
    const names = frame.data.form === 'frame' ? itemsOf(columnNames(machine, frame.data)) : undefined;
    return (
      names && machine.list(names.map((name) => machine.tuple([name, getFrameItem(machine, frame, name)])))
    );
  },
  to_pandas: ({ data }, { machine }) => machine.frame({ ...data, polars: false, gapped: false }),
  to_frame: ({ data }, call) =>
    call.machine.frame({
      ...data,
      form: 'frame',
      columns: data.columns.map((column) => ({ ...column, name: call.text(0, 'name') ?? column.name })),
    }),
  ...aliases('ravel flatten squeeze to_series reshape', ({ data }: Frame, call: Call) => {
    // As wide as before, each row is still a row, whatever axes of one follow.
    const [, width, ...further] = itemsOf(call.args[0]) ?? call.args;
    if (
      call.name === 'reshape' &&
      width === data.columns.length &&
      data.columns.length > 1 &&
      further.every((size) => size === 1)
    )
      return call.machine.frame(data);
    if (data.columns.length !== 1 || data.rest)
      return call.name === 'squeeze' ? call.machine.frame(data) : undefined;
    const dimensions = call.name === 'reshape' ? (itemsOf(call.args[0]) ?? call.args).length : 1;
    return call.machine.frame(
      dimensions > 1 ? { ...data, form: 'array' } : singleColumn(data, data.columns[0]),
    );
  }),
  keys: ({ data }, { machine }) => columnNames(machine, data),
  ...aliases('get get_column', (frame: Frame, { machine, args }: Call) =>
    isSingle(frame.data) ? undefined : getFrameItem(machine, frame, args[0] ?? null),
  ),
  drop({ data }, call) {
    const { machine } = call;
    if (call.incomplete || (call.get(1, 'axis') instanceof Object && !(call.get(1, 'axis') instanceof Text)))
      return undefined;
    const names = call.option('columns') ?? (call.acrossColumns(1) ? call.get(0, 'labels') : undefined);
    return names === undefined || isSingle(data)
      ? undefined
      : machine.frame(dropColumns(machine, data, names, call.text(-1, 'errors') !== 'ignore'));
  },
  pop(frame, { machine, args: [name = null] }) {
    if (isSingle(frame.data)) return undefined;
    const column = getFrameItem(machine, frame, name);
    machine.heap.write(frame.box, dropColumns(machine, frame.data, name));
    return column;
  },
  rename({ data }, call) {
    const { machine } = call;
    if (isSingle(data))
      return machine.frame(
        withColumns(data, [{ ...data.columns[0], name: call.text(0) ?? data.columns[0].name }]),
      );
    const mapper =
      call.option('columns') ??
      (data.polars || call.acrossColumns() ? call.get(0, 'mapper', 'mapping') : undefined);
    return machine.frame(mapper === undefined ? data : renamed(data, mapper, call));
  },
  set_axis: ({ data }, call) =>
    call.acrossColumns() && !isSingle(data)
      ? call.machine.frame(withNames(call.machine, data, call.args[0] ?? null))
      : undefined,
  add_prefix: affixed((name, prefix) => prefix + name),
  add_suffix: affixed((name, suffix) => name + suffix),
  assign({ data }, call) {
    const result = call.machine.frame(data);
    if (call.incomplete) return undefined;
    for (const [name, value] of call.keywords) {
      setFrameItem(
        call.machine,
        result,
        new Text(name),
        value instanceof PyObject ? callBack(value, call, result) : value,
      );
    }
    return result;
  },
  insert(frame, call) {
    const { machine } = call;
    const [at, name] = [call.get(0, 'loc'), call.get(1, 'column') ?? null];
    const column = {
      ...asColumn(machine, call.get(2, 'value') ?? null),
      name: labelOf(name) ?? '',
      span: spanOf(name),
      maybe: undefined,
    };
    const placed =
      typeof at === 'number'
        ? withColumns(frame.data, frame.data.columns.toSpliced(at, 0, column))
        : setColumn(frame.data, column);
    machine.heap.write(frame.box, placed);
    return null;
  },
  select_dtypes: ({ data }, call) =>
    isSingle(data)
      ? undefined
      : call.machine.frame(selectTypes(call.machine, data, call.get(0, 'include'), call.get(1, 'exclude'))),
  _get_numeric_data: ({ data }, { machine }) =>
    machine.frame(
      selectTypes(machine, data, machine.list([new Text('number'), new Text('bool')]), undefined),
    ),
  filter({ data }, call) {
    const { machine } = call;
    const [items, like] = [call.get(0, 'items'), call.text(-1, 'like')];
    if (isSingle(data)) return undefined;
    if (items !== undefined) {
      const present = itemsOf(items)?.filter(
        (name) => labelOf(name) === undefined || findColumn(machine, data, name),
      );
      return machine.frame(selectColumns(machine, data, present ? machine.list(present) : items));
    }
    const pattern = safePattern(call.text(-1, 'regex'));
    return machine.frame(
      columnsWhere(machine, data, 'filter()', (name) =>
        like === undefined ? matches(pattern, name) : searched(name, name.includes(like)),
      ),
    );
  },
  reindex({ data }, call) {
    const { machine } = call;
    const names = call.option('columns');
    const keys = itemsOf(names);
    if (names === undefined || isSingle(data)) return undefined;
    const absent = (keys ?? []).filter(
      (key) => labelOf(key) !== undefined && !findColumn(machine, data, key),
    );
    const filler = data.rest
      ? derive(machine.opaque('reindex()'), [], { doubt: data.rest.reason })
      : asColumn(machine, call.option('fill_value') ?? null);
    return machine.frame(
      selectColumns(
        machine,
        withColumns(data, [...data.columns, ...absent.map((key) => ({ ...filler, name: labelOf(key)! }))]),
        names,
      ),
    );
  },
  align(frame, call) {
    const other = call.args[0];
    if (!(other instanceof Frame) || !call.acrossColumns() || call.text(-1, 'join') !== 'left')
      return undefined;
    const { machine } = call;
    const right = COLUMN_METHODS.reindex(
      other,
      call.with([], new Map([...call.keywords, ['columns', columnNames(machine, frame.data)]])),
    );
    return machine.tuple([machine.frame(frame.data), right ?? machine.unknown('align()')]);
  },
  set_index({ data }, call) {
    const { machine } = call;
    const keys = call.get(0, 'keys') ?? null;
    if (keys instanceof Frame || isSingle(data))
      return machine.frame({
        ...data,
        gapped: keys instanceof Frame && keys.data.gapped,
        numbered: undefined,
      });
    const index = selectColumns(machine, data, keys).columns;
    return machine.frame({
      ...(call.flag('drop', true) ? dropColumns(machine, data, keys) : data),
      index,
      gapped: true,
    });
  },
  reset_index({ data }, call) {
    const index = data.index ?? [
      derive(call.machine.opaque('the index'), [], { name: 'index', type: 'number', integer: true }),
    ];
    const kept = call.flag('drop')
      ? data
      : { ...data, form: 'frame' as const, columns: [...index, ...data.columns] };
    return call.machine.frame({ ...kept, index: undefined, gapped: false });
  },
  pipe: (frame, call) => callValue(call.args[0] ?? null, call.with([frame, ...call.args.slice(1)])),
  ...aliases('merge join', merge),
  append: (frame, { machine, args }) =>
    concatenate(machine, machine.list([frame, ...args.slice(0, 1)]), false),
};
