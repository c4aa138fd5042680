import { create, mergeFromBinary } from '@bufbuild/protobuf';
import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import type { Cell } from '../../core/table/table';
import { AttributeSchema, type Attribute } from './onnx_pb';
import { decodeText, tensorCells } from './tensor';

export const ATTRIBUTE_TYPE = { float: 1, int: 2, string: 3, ints: 7 };

/** Its lists are in `list`, as plain numbers or text. */
export type ReadAttribute = Omit<Attribute, 'floats' | 'ints' | 'strings'> & {
  readonly list: readonly Cell[];
};

const { floats, ints, strings } = AttributeSchema.field;
/** A varint of up to this many bytes is positive and fits in 32 bits. */
const SHORT_VARINT_BYTES = 4;

function readInteger(reader: BinaryReader): number {
  const start = reader.pos;
  const short = reader.uint32();
  if (reader.pos - start <= SHORT_VARINT_BYTES) return short;
  reader.pos = start;
  return Number(reader.int64());
}

/** A forest's attributes list millions of numbers, and `fromBinary` would make a BigInt of each. */
export function readAttribute(bytes: Uint8Array): ReadAttribute {
  const reader = new BinaryReader(bytes);
  const list: Cell[] = [];
  const attribute = create(AttributeSchema);
  while (reader.pos < reader.len) {
    const start = reader.pos;
    const [field, wireType] = reader.tag();
    if (field === strings.number) list.push(reader.string());
    else if (field === floats.number || field === ints.number) {
      const isPacked = wireType === WireType.LengthDelimited;
      const end = (isPacked ? reader.uint32() : 1) + reader.pos;
      while (reader.pos < end) list.push(field === ints.number ? readInteger(reader) : reader.float());
    } else {
      reader.skip(wireType, field);
      mergeFromBinary(AttributeSchema, attribute, bytes.subarray(start, reader.pos));
    }
  }
  return Object.assign(attribute, { list });
}

/** Its values, whichever way they are stored. */
export function attributeCells({ type, f, i, s, t, list }: ReadAttribute): readonly Cell[] {
  if (type === ATTRIBUTE_TYPE.float) return [f];
  if (type === ATTRIBUTE_TYPE.int) return [Number(i)];
  if (type === ATTRIBUTE_TYPE.string) return [decodeText(s)];
  return t ? tensorCells(t) : list;
}
