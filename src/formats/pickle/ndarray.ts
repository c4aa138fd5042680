import { InputError } from '../../core/errors';
import { bytesOf, Span, type Scratch } from './byte-source';
import { corrupt, type Allowance } from './limits';
import type { PyValue } from './values';

/** A numpy element type. A pickle creates it first and fills in the details afterwards. */
export class Dtype {
  /** numpy's letter: `f`, `i`, `u`, `b`, `U` (text), `O` (objects), `V` (records) and so on. */
  readonly kind: string;
  size: number;
  littleEndian: boolean;
  holdsObjects: boolean;
  readonly fields = new Map<string, { dtype: Dtype; offset: number }>();

  /** `code` is as in `f8` or `<U12`. */
  constructor(code: string) {
    const match = /^([<>|=]?)([a-zA-Z])(\d{0,9})/.exec(code);
    if (!match) throw corrupt('an array has an unknown type');
    this.kind = match[2];
    this.size = Number(match[3]) * (this.kind === 'U' ? 4 : 1);
    this.littleEndian = match[1] !== '>';
    this.holdsObjects = this.kind === 'O';
  }
}

export interface ArrayLayout {
  readonly dtype: Dtype;
  readonly shape: readonly number[];
  readonly fortranOrder: boolean;
}

const MAX_DIMENSIONS = 64;
const MAX_ITEMS = 10_000_000;

export function elementCount(shape: readonly number[]): number {
  if (shape.length > MAX_DIMENSIONS || !shape.every((side) => Number.isSafeInteger(side) && side >= 0)) {
    throw corrupt('an array has an impossible shape');
  }
  return shape.reduce((count, side) => count * side, 1);
}

/** A numpy array over the file's own bytes, decoded only when asked. */
export class NdArray {
  dtype = new Dtype('f8');
  shape: readonly number[] = [0];
  length = 0;
  private fortranOrder = false;
  private data: Uint8Array | Span = new Uint8Array(0);
  private objects?: readonly PyValue[];

  constructor(private readonly allowance: Allowance) {}

  /** Objects are listed by rows, whatever the order in memory was. */
  fill({ dtype, shape, fortranOrder }: ArrayLayout, data: Uint8Array | Span | PyValue[]): this {
    const length = elementCount(shape);
    if (data.length !== (Array.isArray(data) ? length : length * dtype.size)) {
      throw corrupt('an array does not match its shape');
    }
    Object.assign(this, { dtype, shape, length, fortranOrder });
    if (Array.isArray(data)) this.objects = data;
    else this.data = data;
    return this;
  }

  /** The same array, valid only until `scratch` is used again. */
  borrowing(scratch: Scratch): NdArray {
    const { data, dtype, shape, fortranOrder, allowance } = this;
    if (!(data instanceof Span)) return this;
    allowance.spend(data.length / 8);
    return new NdArray(allowance).fill({ dtype, shape, fortranOrder }, data.into(scratch.take(data.length)));
  }

  /** Flattened by rows. */
  numbers(): Float64Array {
    if (this.objects)
      return Float64Array.from(this.items(), (item) => (typeof item === 'number' ? item : NaN));
    const read = this.reader();
    const stored = new Float64Array(this.length);
    for (let index = 0; index < stored.length; index++) stored[index] = read(index);
    return this.fortranOrder ? byRows(stored, this.shape) : stored;
  }

  /**
   * Reads numbers where they lie, in stored order; with `field`, that field of each record. Records are
   * padded, so only the dtype knows where a field is. The caller keeps indices below `length`.
   */
  reader(field?: string): NumberReader {
    const { dtype, offset } = this.fieldLayout(field);
    const view = this.view(dtype, offset);
    const create = NUMBER_READERS.get(dtype.kind + dtype.size);
    if (!create)
      throw new InputError(`The model holds an array of numpy type ${dtype.kind}, which is not read.`);
    this.allowance.spend(this.length);
    return create(view, this.dtype.size, dtype.littleEndian);
  }

  /** For hot loops: a view whose `index * dtype.size` is that element's `field`, little-endian and of a type in `codes`. */
  rawView(codes: readonly string[], field?: string): DataView {
    const { dtype, offset } = this.fieldLayout(field);
    if (!codes.includes(dtype.kind + dtype.size) || !dtype.littleEndian || this.fortranOrder) {
      throw new InputError('The model was saved on a big-endian machine, or is corrupt.');
    }
    return this.view(dtype, offset);
  }

  /** A field that is itself an array of 32-bit words, from one record. */
  words(name: string, record: number): number[] {
    const { dtype, offset } = this.fieldLayout(name);
    const view = this.view(dtype, offset);
    this.allowance.spend(dtype.size);
    const start = record * this.dtype.size;
    return Array.from({ length: dtype.size >> 2 }, (_, word) => view.getUint32(start + 4 * word, true));
  }

  /** As Python values, flattened by rows. */
  items(): readonly PyValue[] {
    if (this.length > MAX_ITEMS) throw new InputError(`A list in the model has over ${MAX_ITEMS} items.`);
    this.allowance.spend(this.length);
    if (this.objects) return this.objects;
    if (this.dtype.kind === 'U') return Array.from({ length: this.length }, (_, index) => this.text(index));
    return Array.from(this.numbers(), (value) => (this.dtype.kind === 'b' ? value !== 0 : value));
  }

  private text(index: number): string {
    const { size, littleEndian } = this.dtype;
    const view = this.view(this.dtype, 0);
    this.allowance.spend(size);
    let text = '';
    for (let at = index * size; at + 4 <= (index + 1) * size; at += 4) {
      const codePoint = view.getUint32(at, littleEndian);
      if (codePoint > 0x10ffff) throw corrupt('an array holds invalid text');
      if (codePoint !== 0) text += String.fromCodePoint(codePoint);
    }
    return text;
  }

  private fieldLayout(name?: string) {
    const field = name === undefined ? { dtype: this.dtype, offset: 0 } : this.dtype.fields.get(name);
    if (!field) throw corrupt(`a table of records lacks ${name}`);
    return field;
  }

  /** A view from `offset` on, in which `part` of every element is safe to read. */
  private view(part: Dtype, offset: number): DataView {
    const { dtype } = this;
    const bytes = bytesOf(this.data);
    if (!(offset >= 0 && offset + part.size <= dtype.size && bytes.length === this.length * dtype.size)) {
      throw corrupt('an array does not match its type');
    }
    const rest = bytes.subarray(offset);
    return new DataView(rest.buffer, rest.byteOffset, rest.length);
  }
}

type NumberReader = (index: number) => number;

type ReaderFactory = (view: DataView, step: number, little: boolean) => NumberReader;

const NUMBER_READERS = new Map<string, ReaderFactory>([
  ['f8', (view, step, little) => (index) => view.getFloat64(index * step, little)],
  ['f4', (view, step, little) => (index) => view.getFloat32(index * step, little)],
  ['i8', (view, step, little) => (index) => Number(view.getBigInt64(index * step, little))],
  ['u8', (view, step, little) => (index) => Number(view.getBigUint64(index * step, little))],
  ['i4', (view, step, little) => (index) => view.getInt32(index * step, little)],
  ['u4', (view, step, little) => (index) => view.getUint32(index * step, little)],
  ['i2', (view, step, little) => (index) => view.getInt16(index * step, little)],
  ['u2', (view, step, little) => (index) => view.getUint16(index * step, little)],
  ['i1', (view, step) => (index) => view.getInt8(index * step)],
  ['u1', (view, step) => (index) => view.getUint8(index * step)],
  ['b1', (view, step) => (index) => view.getUint8(index * step)],
]);

export const isPlainScalar = ({ kind, size }: Dtype): boolean =>
  kind === 'U' || NUMBER_READERS.has(kind + size);

/** Reorders values whose first index varies fastest. */
function byRows(stored: Float64Array, shape: readonly number[]): Float64Array {
  const values = new Float64Array(stored.length);
  stored.forEach((value, position) => {
    let target = 0;
    for (const side of shape) {
      target = target * side + (position % side);
      position = Math.floor(position / side);
    }
    values[target] = value;
  });
  return values;
}
