// The rows of a table, as sqlite.org/fileformat2.html lays them out. No SQL is run.
import { InputError } from '../../core/errors';

export type SqlValue = number | string | null;

const HEADER_BYTES = 100;
const [INTERIOR_TABLE, LEAF_TABLE] = [5, 13];
const INTEGER_BYTES = [0, 1, 2, 3, 4, 6, 8];
const ENCODINGS = ['utf-8', 'utf-8', 'utf-16le', 'utf-16be'];
const DEEPEST_TREE = 20;

export const damaged = () => new InputError('The database is damaged or cut short.');

const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** A variable-length integer, and the offset after it. */
function varint(view: DataView, start: number): [value: number, end: number] {
  let value = 0;
  for (let at = start; at < start + 8; at++) {
    const byte = view.getUint8(at);
    value = value * 128 + (byte & 127);
    if (byte < 128) return [value, at + 1];
  }
  // Only a negative or huge number needs the ninth byte.
  let bits = 0n;
  for (let at = start; at < start + 8; at++) bits = (bits << 7n) | BigInt(view.getUint8(at) & 127);
  return [Number(BigInt.asIntN(64, (bits << 8n) | BigInt(view.getUint8(start + 8)))), start + 9];
}

/** Reading past the end of a damaged file throws a RangeError. */
export class DatabaseFile {
  private readonly view: DataView;
  private readonly pageBytes: number;
  private readonly usableBytes: number;
  private readonly decoder;

  constructor(private readonly bytes: Uint8Array) {
    if (new TextDecoder().decode(bytes.subarray(0, 16)) !== 'SQLite format 3\0')
      throw new InputError('This is not an SQLite 3 database.');
    this.view = viewOf(bytes);
    this.pageBytes = this.view.getUint16(16) === 1 ? 65_536 : this.view.getUint16(16);
    this.usableBytes = this.pageBytes - this.view.getUint8(20);
    if (this.usableBytes < 480) throw damaged();
    this.decoder = new TextDecoder(ENCODINGS[this.view.getUint32(56)]);
  }

  /** In the order of their row ids. */
  *rows(page: number, visited = new Set<number>(), depth = 0): Generator<{ id: number; values: SqlValue[] }> {
    const { view } = this;
    const start = this.enter(page, visited);
    const header = start + (page === 1 ? HEADER_BYTES : 0);
    const kind = view.getUint8(header);
    if ((kind !== INTERIOR_TABLE && kind !== LEAF_TABLE) || depth > DEEPEST_TREE) throw damaged();
    const isLeaf = kind === LEAF_TABLE;
    for (let cell = 0; cell < view.getUint16(header + 3); cell++) {
      const at = start + view.getUint16(header + (isLeaf ? 8 : 12) + 2 * cell);
      if (isLeaf) {
        const [size, afterSize] = varint(view, at);
        const [id, body] = varint(view, afterSize);
        yield { id, values: this.record(this.payload(body, size, visited)) };
      } else yield* this.rows(view.getUint32(at), visited, depth + 1);
    }
    if (!isLeaf) yield* this.rows(view.getUint32(header + 8), visited, depth + 1);
  }

  private enter(page: number, visited: Set<number>): number {
    if (page < 1 || page * this.pageBytes > this.bytes.length || visited.has(page)) throw damaged();
    visited.add(page);
    return (page - 1) * this.pageBytes;
  }

  /** What does not fit in the cell goes on in a chain of overflow pages. */
  private payload(start: number, size: number, visited: Set<number>): Uint8Array {
    const { bytes, view, usableBytes } = this;
    if (size < 0 || size > bytes.length) throw damaged();
    if (size <= usableBytes - 35) return bytes.subarray(start, start + size);
    const least = Math.floor(((usableBytes - 12) * 32) / 255) - 23;
    const preferred = least + ((size - least) % (usableBytes - 4));
    const local = preferred <= usableBytes - 35 ? preferred : least;
    const whole = new Uint8Array(size);
    whole.set(bytes.subarray(start, start + local));
    for (let filled = local, link = start + local; filled < size; filled += usableBytes - 4) {
      link = this.enter(view.getUint32(link), visited);
      whole.set(bytes.subarray(link + 4, link + 4 + Math.min(usableBytes - 4, size - filled)), filled);
    }
    return whole;
  }

  private record(payload: Uint8Array): SqlValue[] {
    const view = viewOf(payload);
    const [headerEnd, first] = varint(view, 0);
    const values: SqlValue[] = [];
    for (let at = first, body = headerEnd; at < headerEnd;) {
      const [type, next] = varint(view, at);
      const size = type >= 12 ? Math.floor((type - 12) / 2) : type === 7 ? 8 : (INTEGER_BYTES.at(type) ?? 0);
      if (type < 0 || body + size > payload.length) throw damaged();
      // A blob is no value for a table.
      if (type >= 12) values.push(type % 2 ? this.decoder.decode(payload.subarray(body, body + size)) : null);
      else if (type === 7) values.push(view.getFloat64(body));
      else if (size === 0) values.push(type === 8 || type === 9 ? type - 8 : null);
      else
        values.push(
          payload.subarray(body + 1, body + size).reduce((sum, byte) => sum * 256 + byte, view.getInt8(body)),
        );
      [at, body] = [next, body + size];
    }
    return values;
  }
}
