import { fromBinary } from '@bufbuild/protobuf';
import { InputError, messageOf } from '../../core/errors';
import type { Cell } from '../../core/table/table';
import { attributeCells, readAttribute, type ReadAttribute } from './attribute';
import * as proto from './onnx_pb';

const MAX_GRAPH_NESTING = 32;

function decode<Message>(read: (bytes: Uint8Array) => Message, bytes: Uint8Array): Message {
  try {
    return read(bytes);
  } catch (error) {
    throw new InputError(`This is not a valid ONNX model: ${messageOf(error)}.`);
  }
}

/** A node with its attributes decoded. */
export class Operation {
  readonly type: string;
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
  readonly attributes: readonly ReadAttribute[];

  constructor(readonly node: proto.Node) {
    this.type = node.opType;
    this.inputs = node.input;
    this.outputs = node.output;
    this.attributes = node.attribute.map((bytes) => decode(readAttribute, bytes));
  }

  /** The values of the first of these attributes that it has, whichever way they are stored. */
  cells(...names: string[]): readonly Cell[] {
    const found = this.attributes.find(({ name }) => names.includes(name));
    return found ? attributeCells(found) : [];
  }

  /** Lists of doubles are stored under a second name. */
  numbers(name: string): readonly number[] {
    const cells = this.cells(name, `${name}_as_tensor`);
    return typeof cells[0] === 'number' ? (cells as number[]) : [];
  }

  number(name: string, absent: number): number {
    return this.numbers(name).at(0) ?? absent;
  }

  text(name: string, absent: string): string {
    return String(this.cells(name).at(0) ?? absent);
  }
}

export interface OnnxFile {
  readonly model: proto.Model;
  readonly graph: proto.Graph;
  /** The main graph's nodes, in order. */
  readonly operations: readonly Operation[];
  /** The node of the main graph that computes each value. */
  readonly producers: ReadonlyMap<string, Operation>;
  /** Nodes inside branches, loops and functions too. */
  readonly allOperations: readonly Operation[];
  /** Every tensor other than the main graph's initializers. */
  readonly innerTensors: readonly proto.Tensor[];
}

const sparseParts = (tensors: readonly (proto.SparseTensor | undefined)[]) =>
  tensors.flatMap((tensor) => [tensor?.values ?? [], tensor?.indices ?? []].flat());

export function decodeOnnx(bytes: Uint8Array): OnnxFile {
  const model = decode((whole) => fromBinary(proto.ModelSchema, whole), bytes);
  const { graph } = model;
  if (!graph?.output.length) throw new InputError('This is not a valid ONNX model: it has no outputs.');
  const allOperations: Operation[][] = [];
  const innerTensors = [sparseParts(graph.sparseInitializer)];

  function visitAttribute(attribute: ReadAttribute, depth: number): void {
    const { t, tensors, sparseTensor, sparseTensors, g, graphs } = attribute;
    innerTensors.push(t ? [t] : [], tensors, sparseParts([sparseTensor, ...sparseTensors]));
    for (const inner of g ? [g, ...graphs] : graphs) {
      innerTensors.push(inner.initializer, sparseParts(inner.sparseInitializer));
      visitNodes(inner.node, depth + 1);
    }
  }
  function visitNodes(nodes: readonly proto.Node[], depth: number): Operation[] {
    if (depth > MAX_GRAPH_NESTING)
      throw new InputError(`The model is nested more than ${MAX_GRAPH_NESTING} graphs deep.`);
    const operations = nodes.map((node) => new Operation(node));
    allOperations.push(operations);
    for (const { attributes } of operations)
      for (const attribute of attributes) visitAttribute(attribute, depth);
    return operations;
  }

  const operations = visitNodes(graph.node, 0);
  for (const { node, attributeDefault } of model.functions) {
    visitNodes(node, 1);
    for (const encoded of attributeDefault) visitAttribute(decode(readAttribute, encoded), 1);
  }
  const producers = new Map(
    operations.flatMap((operation) => operation.outputs.map((name) => [name, operation] as const)),
  );
  return {
    model,
    graph,
    operations,
    producers,
    allOperations: allOperations.flat(),
    innerTensors: innerTensors.flat(),
  };
}

/** The node that computes a value, and before it those that feed its first input while they are `passed`. */
export function lineage({ producers }: OnnxFile, name: string, passed: ReadonlySet<string>): Operation[] {
  const chain = new Set<Operation>();
  let operation = producers.get(name);
  while (operation && !chain.has(operation)) {
    chain.add(operation);
    operation = passed.has(operation.type) ? producers.get(operation.inputs[0]) : undefined;
  }
  return [...chain];
}
