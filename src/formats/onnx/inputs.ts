import { InputError } from '../../core/errors';
import { requireNumber } from '../../core/model/features';
import type { ModelInput } from '../../core/model/model';
import { isMissing } from '../../core/table/cells';
import type { Cell, Table } from '../../core/table/table';
import { mapColumn } from '../../core/table/build';
import { MAX_INPUTS } from '../booster/validate';
import type { OnnxFile } from './graph';
import type { Value } from './onnx_pb';
import type { Feed } from './session';
import { ARRAY_TYPES, elementType, isFloat, type ElementType } from './tensor';

const MAX_FIXED_BATCH = 65_536;

/** One of the graph's inputs. It holds `width` of the model's inputs, from `first` on. */
export interface Port {
  readonly name: string;
  readonly type: ElementType;
  /** The dimensions of one row. */
  readonly shape: readonly number[];
  /** Rows per run where the graph fixes them. */
  readonly batch?: number;
  /** False for a bare vector, which is a single row. */
  readonly batched: boolean;
  readonly first: number;
  readonly width: number;
}

function readPort({ name, type: declared }: Value, first: number, alone: boolean): Port {
  const type = elementType(declared?.tensorType?.elemType ?? 0);
  if (!type) {
    throw new InputError(
      `The model's input "${name}" is not a tensor of float32, float64, integers, booleans or text.`,
    );
  }
  const sizes = declared?.tensorType?.shape?.dim.map(({ size }) => Number(size)) ?? [];
  const batched = !(alone && sizes.length === 1 && sizes[0] > 1);
  const [batch, ...shape] = batched ? sizes : [1, ...sizes];
  if (sizes.length === 0 || shape.some((size) => size <= 0)) {
    throw new InputError(
      `The model does not say how many columns its input "${name}" takes. Export it with a shape such as [None, 12].`,
    );
  }
  const width = shape.reduce((product, size) => product * size, 1);
  if (first + width > MAX_INPUTS || batch > MAX_FIXED_BATCH || batch * width > 2 ** 26) {
    throw new InputError(
      `The model's input "${name}" is too large: the limits are ${MAX_INPUTS} columns and ${MAX_FIXED_BATCH} rows.`,
    );
  }
  return { name, type, shape, batch: batch > 0 ? batch : undefined, batched, first, width };
}

export function graphInputs({ graph }: OnnxFile): Value[] {
  // Old exporters list the weights among the inputs.
  const weights = new Set(graph.initializer.map(({ name }) => name));
  const values = graph.input.filter(({ name }) => !weights.has(name));
  if (values.length === 0) throw new InputError('The model has no inputs.');
  return values;
}

export function readPorts(file: OnnxFile): Port[] {
  const values = graphInputs(file);
  let first = 0;
  return values.map((value) => {
    const port = readPort(value, first, values.length === 1);
    first += port.width;
    return port;
  });
}

/** Only an export with one tensor per column has column names. */
export function inputsOf(ports: readonly Port[]): ModelInput[] {
  const named = ports.length > 1 && ports.every(({ width }) => width === 1);
  return ports.flatMap(({ name, type, width }) =>
    Array.from({ length: width }, (): ModelInput => ({
      name: named ? name : undefined,
      type: type === 'string' ? 'category' : 'number',
    })),
  );
}

/** What a cell becomes inside a port's tensor. */
export function elementConverter({ name, type }: Port, input: ModelInput): (cell: Cell) => Cell {
  if (type === 'string') {
    // Text tensors have no missing value. skl2onnx writes a missing category as "nan".
    const missing = () => (input.categories?.includes('nan') ? 'nan' : '');
    return (cell) => (isMissing(cell) ? missing() : String(cell));
  }
  if (isFloat(type)) return type === 'float32' ? (cell) => Math.fround(requireNumber(cell)) : requireNumber;
  return (cell) => {
    const value = requireNumber(cell);
    if (Number.isInteger(value)) return value;
    throw new InputError(
      `The model's input "${name}" takes whole numbers, but the data has ${isMissing(value) ? 'a missing value' : value} there. ` +
        'Export the model with a float input for that column.',
    );
  };
}

type Numbers = Exclude<Feed['data'], string[] | BigInt64Array>;

/** Fills every `step`th place from `first`, and repeats the last value where they run out. */
function spread(values: Float64Array, into: Numbers, first: number, step: number): void {
  const { length } = values;
  let at = first;
  for (let row = 0; row < length; row++, at += step) into[at] = values[row];
  for (; at < into.length; at += step) into[at] = values[length - 1];
}

/** A port's tensor for these rows. A fixed batch is filled up by repeating the last row. */
export function feedOf(port: Port, inputs: readonly ModelInput[], rows: Table): Feed {
  const { name, type, first, width, batch = rows.rowCount } = port;
  const data = type === 'string' ? new Array<string>(batch * width) : new ARRAY_TYPES[type](batch * width);
  const last = rows.rowCount - 1;
  for (let i = 0; i < width; i++) {
    const source = rows.columns[first + i];
    const column =
      isFloat(type) && source.kind === 'numeric'
        ? source
        : mapColumn(source, elementConverter(port, inputs[first + i]));
    if (column.kind === 'category') {
      for (let row = 0; row < batch; row++)
        data[row * width + i] = column.levels[column.codes[Math.min(row, last)]];
    } else if (data instanceof BigInt64Array) {
      for (let row = 0; row < batch; row++)
        data[row * width + i] = BigInt(column.values[Math.min(row, last)]);
    } else {
      spread(column.values, data as Numbers, i, width);
    }
  }
  return { name, type, data, dims: port.batched ? [batch, ...port.shape] : port.shape };
}
