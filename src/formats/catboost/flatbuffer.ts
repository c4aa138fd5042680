// The FlatBuffers runtime for JavaScript checks no bounds, and has no verifier, so it cannot take untrusted files.
import { corrupt } from '../booster/validate';

/** Tables may share their parts, so a small file could otherwise be read without end. */
const READS_PER_BYTE = 16;

interface Source {
  readonly view: DataView;
  bytesLeft: number;
}

export const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

const ITEMS = {
  int32: [4, (view: DataView, at: number) => view.getInt32(at, true)],
  uint16: [2, (view: DataView, at: number) => view.getUint16(at, true)],
  uint8: [1, (view: DataView, at: number) => view.getUint8(at)],
  float32: [4, (view: DataView, at: number) => view.getFloat32(at, true)],
  float64: [8, (view: DataView, at: number) => view.getFloat64(at, true)],
} as const;

type ItemType = keyof typeof ITEMS;

/** Fields go by their place in the schema. Reading out of bounds throws a RangeError. */
export class FlatTable {
  private constructor(
    private readonly source: Source,
    private readonly start: number,
  ) {}

  static root(bytes: Uint8Array): FlatTable {
    const view = viewOf(bytes);
    return new FlatTable({ view, bytesLeft: READS_PER_BYTE * bytes.length }, view.getUint32(0, true));
  }

  number(field: number, type: ItemType, otherwise = 0): number {
    const at = this.placeOf(field);
    return at === undefined ? otherwise : ITEMS[type][1](this.source.view, at);
  }

  table(field: number): FlatTable {
    const at = this.placeOf(field);
    if (at === undefined) throw corrupt('a part of it is missing');
    return new FlatTable(this.source, this.follow(at));
  }

  /** The bytes of a list whose items take `itemSize` each; none where it is absent. */
  bytes(field: number, itemSize = 1): Uint8Array {
    const [at, { view }] = [this.placeOf(field), this.source];
    if (at === undefined) return new Uint8Array();
    const start = this.follow(at) + 4;
    const size = view.getUint32(start - 4, true) * itemSize;
    if (start + size > view.byteLength) throw new RangeError();
    if ((this.source.bytesLeft -= size) < 0) throw corrupt('it describes a model far larger than itself');
    return new Uint8Array(view.buffer, view.byteOffset + start, size);
  }

  text(field: number): string {
    return new TextDecoder().decode(this.bytes(field));
  }

  /** A list of numbers or, flattened, of structs with `perItem` each. */
  numbers(field: number, type: ItemType, perItem = 1): Float64Array {
    const [size, read] = ITEMS[type];
    const view = viewOf(this.bytes(field, size * perItem));
    return new Float64Array(view.byteLength / size).map((_, at) => read(view, at * size));
  }

  tables(field: number): FlatTable[] {
    const { byteOffset, length } = this.bytes(field, 4);
    const first = byteOffset - this.source.view.byteOffset;
    return Array.from(
      { length: length / 4 },
      (_, at) => new FlatTable(this.source, this.follow(first + 4 * at)),
    );
  }

  private follow(at: number): number {
    return at + this.source.view.getUint32(at, true);
  }

  private placeOf(field: number): number | undefined {
    const { view } = this.source;
    const layout = this.start - view.getInt32(this.start, true);
    const entry = 4 + 2 * field;
    const offset = entry < view.getUint16(layout, true) ? view.getUint16(layout + entry, true) : 0;
    return offset === 0 ? undefined : this.start + offset;
  }
}
