import { fromBinary } from '@bufbuild/protobuf';
import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { Medium } from '../../core/model/model';
import { ValueSchema, type Value } from '../../formats/onnx/onnx_pb';
import { elementType, isFloat } from '../../formats/onnx/tensor';

const FIELD = { graph: 7, initializer: 5, input: 11, tensorName: 8 };
/** A tag and the longest number after it. */
const FIELD_HEAD_BYTES = 16;
const MAX_DECLARATION_BYTES = 2 ** 16;

interface Span {
  readonly start: number;
  readonly end: number;
}

function read(file: number, { start, end }: Span): Buffer {
  const bytes = Buffer.alloc(Math.min(end - start, MAX_DECLARATION_BYTES));
  return bytes.subarray(0, readSync(file, bytes, { position: start }));
}

/** The nested fields of a protobuf message. Their content is skipped, so that no weights are read. */
function* fieldsIn(file: number, { start, end }: Span): Generator<Span & { number: number }> {
  while (start < end) {
    const reader = new BinaryReader(read(file, { start, end: start + FIELD_HEAD_BYTES }));
    const [number, type] = reader.tag();
    const length = type === WireType.LengthDelimited ? reader.uint32() : void reader.skip(type);
    start += reader.pos;
    if (length !== undefined) yield { number, start, end: (start += length) };
  }
}

function declaredInputs(file: number): Value[] {
  const numbered = (number: number) => (field: { number: number }) => field.number === number;
  const graph = [...fieldsIn(file, { start: 0, end: fstatSync(file).size })].find(numbered(FIELD.graph));
  const fields = graph ? [...fieldsIn(file, graph)] : [];
  // Old exporters list the weights among the inputs.
  const weights = new Set(
    fields
      .filter(numbered(FIELD.initializer))
      .flatMap((tensor) => [...fieldsIn(file, tensor)].filter(numbered(FIELD.tensorName)))
      .map((name) => read(file, name).toString()),
  );
  return fields
    .filter(numbered(FIELD.input))
    .map((input) => fromBinary(ValueSchema, read(file, input)))
    .filter(({ name }) => !weights.has(name));
}

function mediumOfInputs(values: readonly Value[]): Medium | undefined {
  const inputs = values.map(({ name, type }) => ({
    name,
    type: elementType(type?.tensorType?.elemType ?? 0),
    sizes: type?.tensorType?.shape?.dim.map(({ size }) => Number(size)) ?? [],
  }));
  const isTokens = ({ name, type, sizes }: (typeof inputs)[number]) =>
    type &&
    type !== 'string' &&
    !isFloat(type) &&
    sizes.length === 2 &&
    (/^(input_?|token_?)?ids$|^tokens$/i.test(name) || sizes[1] <= 0);
  // A decoder or the like is a text model too, and is told what it has that we cannot feed.
  if (inputs.some(({ name }) => name === 'input_ids')) return 'text';
  if (inputs.some(isTokens) && inputs.every(({ sizes }) => sizes.length <= 2)) return 'text';
  if (inputs.length !== 1 || inputs[0].sizes.length !== 4) return undefined;
  const [, first, , last] = inputs[0].sizes;
  return first <= 0 || [first, last].some((channels) => channels === 1 || channels === 3)
    ? 'image'
    : undefined;
}

function inputsOfFile(path: string): Value[] {
  let file: number | undefined;
  try {
    return declaredInputs((file = openSync(path, 'r')));
  } catch {
    // Loading the model says what is wrong with the file.
    return [];
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Whether an ONNX file takes images or texts, by its inputs alone. Quick at any size. */
export const mediumOfFile = (path: string): Medium | undefined => mediumOfInputs(inputsOfFile(path));

/** Why an ONNX file that may well read texts is not taken for a text model. */
export function whyNoTextModel(path: string): string | undefined {
  const [only, other] = inputsOfFile(path);
  const type = only && !other ? elementType(only.type?.tensorType?.elemType ?? 0) : undefined;
  return type === 'string'
    ? 'It takes whole strings and splits them itself, as a scikit-learn vectoriser does. Words can be explained only for a model that takes token ids.'
    : undefined;
}
