import { clearField, toBinary, type DescField } from '@bufbuild/protobuf';
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { GraphSchema, ModelSchema, TensorSchema, type Graph, type Model, type Tensor } from './onnx_pb';

function nested({ number }: DescField, parts: readonly Uint8Array[]): Uint8Array[] {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  return [new BinaryWriter().tag(number, WireType.LengthDelimited).uint32(length).finish(), ...parts];
}

function tensorParts(tensor: Tensor): Uint8Array[] {
  if (tensor.rawData.length === 0) return [toBinary(TensorSchema, tensor)];
  const described = { ...tensor };
  clearField(described, TensorSchema.field.rawData);
  return [toBinary(TensorSchema, described), ...nested(TensorSchema.field.rawData, [tensor.rawData])];
}

/** The file of `model` with this graph. Weights are copied once, where `toBinary` would copy them four times. */
export function modelBytes(model: Model, graph: Graph): Uint8Array {
  const graphParts = [
    toBinary(GraphSchema, { ...graph, initializer: [] }),
    ...graph.initializer.flatMap((tensor) => nested(GraphSchema.field.initializer, tensorParts(tensor))),
  ];
  return Buffer.concat([
    toBinary(ModelSchema, { ...model, graph: undefined }),
    ...nested(ModelSchema.field.graph, graphParts),
  ]);
}
