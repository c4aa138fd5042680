import { asArray, mapColumns, withNewIndex } from '../frames/data';
import { derive } from '../frames/combine';
import { aliases, type Call, type Functions, type Methods } from '../run/call';
import { Frame, textOf, type Value } from '../run/values';
import { OpenFile } from './saving';
import { Database } from './sql';

/** The frame as a reader will find it. A text file keeps no types, and has the index as a column of its own. */
function asWritten({ data }: Frame, call: Call): Value {
  const { machine } = call;
  const isText = /csv|excel|sql/.test(call.name);
  const hasIndex = call.flag('index', true) !== false && call.name.startsWith('to_');
  const numbers = derive(machine.opaque('the index'), [], {
    name: call.name === 'to_sql' ? 'index' : 'Unnamed: 0',
    type: 'number',
    integer: true,
  });
  const table = { ...data, form: 'frame' as const, polars: false };
  if (!isText && hasIndex) return machine.frame(table);
  const columns = [...(hasIndex ? (data.index ?? [numbers]) : []), ...data.columns];
  const plain = withNewIndex({ ...table, columns, index: undefined, gapped: false, numbered: undefined });
  return machine.frame(
    mapColumns(plain, (column) =>
      isText && column.type === 'category'
        ? {
            ...column,
            type: typeof column.levels?.[0] === 'number' ? 'number' : 'text',
            categories: undefined,
          }
        : column,
    ),
  );
}

const isWhole = (call: Call) =>
  !call.incomplete && call.flag('header', true) === true && !call.option('columns', 'mode', 'float_format');

export const WRITING_METHODS: Methods<Frame> = {
  ...aliases('to_csv to_parquet to_excel to_feather write_csv write_parquet', (frame: Frame, call: Call) => {
    const path = call.text(0, 'path_or_buf', 'path', 'excel_writer', 'file');
    if (path !== undefined && isWhole(call)) call.machine.handovers.write(path, asWritten(frame, call));
    return undefined;
  }),
  to_pickle({ data }, call) {
    const path = call.text(0, 'path');
    if (path !== undefined) call.machine.handovers.write(path, call.machine.frame(data));
    return undefined;
  },
  to_sql(frame, call) {
    const [table, database] = [call.text(0, 'name'), call.get(1, 'con')];
    if (table !== undefined && database instanceof Database)
      call.machine.handovers.write(database.placeOf(table), asWritten(frame, call));
    return null;
  },
};

const arrayPath = (file: Value | undefined) =>
  (file instanceof OpenFile ? file.path : textOf(file))?.replace(/\.np[yz]$/, '').concat('.npy');

export const ARRAY_FILES: Functions = {
  'numpy.save'({ machine, args: [file, array] }) {
    const path = arrayPath(file);
    if (path !== undefined && array instanceof Frame)
      machine.handovers.write(path, machine.frame(asArray(array.data)));
    return null;
  },
  ...aliases('numpy.savez numpy.savez_compressed', ({ machine, args: [file], keywords }: Call) => {
    const path = arrayPath(file);
    const arrays = [...keywords].map(([name, array]) => [machine.text(name), array] as const);
    if (path !== undefined) machine.handovers.write(path, machine.dict(arrays));
    return null;
  }),
  'numpy.load'({ machine, args: [file] }) {
    const path = arrayPath(file);
    const written = path === undefined ? undefined : machine.handovers.read(path);
    return written instanceof Frame ? machine.frame(written.data) : written;
  },
};
