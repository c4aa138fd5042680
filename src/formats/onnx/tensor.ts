import type { Cell } from '../../core/table/table';
import type { Tensor } from './onnx_pb';

/** ONNX's element types, by the names that onnxruntime gives them. */
const ELEMENT_TYPES = {
  1: 'float32',
  2: 'uint8',
  6: 'int32',
  7: 'int64',
  8: 'string',
  9: 'bool',
  11: 'float64',
} as const;

export type ElementType = (typeof ELEMENT_TYPES)[keyof typeof ELEMENT_TYPES];

export const FLOAT32_CODE = 1;
export const INT64_CODE = 7;
export const FLOAT64_CODE = 11;

export const elementType = (code: number): ElementType | undefined =>
  ELEMENT_TYPES[code as keyof typeof ELEMENT_TYPES];

export const isFloat = (type: ElementType | undefined) => type === 'float32' || type === 'float64';

export const ARRAY_TYPES = {
  float32: Float32Array,
  float64: Float64Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  bool: Uint8Array,
};

const decoder = new TextDecoder();
export const decodeText = (bytes: Uint8Array): string => decoder.decode(bytes);

/** A tensor's elements in order, or none when its type is one that Evenhand does not read. */
export function tensorCells(tensor: Tensor): Cell[] {
  const type = elementType(tensor.dataType);
  if (!type) return [];
  if (type === 'string') return tensor.stringData.map(decodeText);
  const { floatData, doubleData, int32Data, int64Data, rawData } = tensor;
  if (rawData.length === 0) return [...floatData, ...doubleData, ...int32Data, ...int64Data].map(Number);
  const ArrayType = ARRAY_TYPES[type];
  if (rawData.length % ArrayType.BYTES_PER_ELEMENT !== 0) return [];
  return Array.from<number | bigint, number>(new ArrayType(new Uint8Array(rawData).buffer), Number);
}
