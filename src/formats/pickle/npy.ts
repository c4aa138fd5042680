import { ByteReader } from './byte-reader';
import { sourceOfChunks } from './byte-source';
import { corrupt, type Allowance } from './limits';
import { Dtype, elementCount, NdArray } from './ndarray';

const MAX_HEADER_BYTES = 10_000;
const HEADER = /^\{'descr': (.+), 'fortran_order': (True|False), 'shape': \(([\d, ]*)\)/;
const FIELD = /\('(\w*)', '([^']+)'(?:, \((\d+),\))?\)/g;

/** Fields come in order, with padding as nameless ones: `[('left', '<i8'), ('', '|V7'), ('bits', '<u4', (8,))]`. */
function recordType(description: string): Dtype {
  const record = new Dtype('V0');
  for (const [, name, code, count = 1] of description.matchAll(FIELD)) {
    const dtype = new Dtype(code);
    dtype.size *= Number(count);
    record.fields.set(name, { dtype, offset: record.size });
    record.size += dtype.size;
  }
  return record;
}

/** An array as `numpy.save` writes it. */
export function readNpy(bytes: Uint8Array, allowance: Allowance): NdArray {
  const reader = new ByteReader(sourceOfChunks([bytes]));
  const majorVersion = reader.take(8)[6];
  const headerLength = reader.unsigned(majorVersion === 1 ? 2 : 4);
  const header = headerLength <= MAX_HEADER_BYTES && HEADER.exec(reader.text(headerLength));
  if (!header) throw corrupt('an array has no header');
  const [, description, fortranOrder, sides] = header;
  const dtype = description.startsWith('[') ? recordType(description) : new Dtype(description.slice(1));
  const shape = sides.match(/\d+/g)?.map(Number) ?? [];
  const data = reader.take(elementCount(shape) * dtype.size);
  return new NdArray(allowance).fill({ dtype, shape, fortranOrder: fortranOrder === 'True' }, data);
}
