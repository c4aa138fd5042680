import { create, toBinary } from '@bufbuild/protobuf';
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attributeCells, readAttribute } from '../../../src/formats/onnx/attribute';
import { AttributeSchema } from '../../../src/formats/onnx/onnx_pb';

const written = (fields: object) =>
  toBinary(AttributeSchema, create(AttributeSchema, { name: 'values', ...fields }));

function packed(field: number, write: (writer: BinaryWriter) => void): Uint8Array {
  const writer = new BinaryWriter().raw(written({})).tag(field, WireType.LengthDelimited).fork();
  write(writer);
  return writer.join().finish();
}

function expectCells(bytes: Uint8Array, cells: readonly unknown[]) {
  const attribute = readAttribute(bytes);
  expect([attribute.name, attributeCells(attribute)]).toEqual(['values', cells]);
}

test('lists read back as they were written, packed or not', () => {
  const integer = fc.oneof(fc.nat(300), fc.integer(), fc.maxSafeInteger());
  const lists = [fc.array(integer), fc.array(fc.float()), fc.array(fc.string({ unit: 'grapheme' }))] as const;
  fc.assert(
    fc.property(...lists, (ints, floats, texts) => {
      expectCells(written({ ints: ints.map(BigInt) }), ints);
      expectCells(
        packed(8, (writer) => ints.forEach((value) => writer.int64(BigInt(value)))),
        ints,
      );
      expectCells(written({ floats }), floats);
      expectCells(
        packed(7, (writer) => floats.forEach((value) => writer.float(value))),
        floats,
      );
      expectCells(written({ strings: texts.map((text) => new TextEncoder().encode(text)) }), texts);
    }),
  );
});

test('a list that is cut short is refused', () => {
  for (const fields of [{ ints: [300n] }, { floats: [1] }, { strings: [Uint8Array.of(65, 66)] }])
    expect(() => readAttribute(written(fields).slice(0, -1))).toThrow(RangeError);
});
