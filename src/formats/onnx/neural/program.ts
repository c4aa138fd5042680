import { create, fromBinary } from '@bufbuild/protobuf';
import { remember } from '../../../core/maps';
import type { OnnxFile, Operation } from '../graph';
import { graphInputs } from '../inputs';
import {
  AttributeSchema,
  GraphSchema,
  ModelSchema,
  ValueSchema,
  type Attribute,
  type Model_OperatorSet,
  type Tensor,
  type Value,
} from '../onnx_pb';
import { FLOAT32_CODE } from '../tensor';
import { modelBytes } from '../write';

/** Nodes in the order of their use, with all that they may read. */
export interface Program {
  readonly operations: readonly Operation[];
  readonly constants: readonly Tensor[];
  readonly inputs: readonly Value[];
  readonly opsets: readonly Pick<Model_OperatorSet, 'domain' | 'version'>[];
}

/** Before this version of the format, every constant had to be listed as an input too. */
const LEAST_IR_VERSION = 4n;

export const programOf = (file: OnnxFile): Program => ({
  operations: file.operations,
  constants: file.graph.initializer,
  inputs: graphInputs(file),
  opsets: file.model.opsetImport,
});

export const floatValue = (name: string): Value =>
  create(ValueSchema, { name, type: { tensorType: { elemType: FLOAT32_CODE } } });

/** Branches and loops read values of the outer graph without listing them. */
const innerReads = ({ g, graphs }: Pick<Attribute, 'g' | 'graphs'>): string[] =>
  [g ?? [], graphs]
    .flat()
    .flatMap(({ node, output }) => [
      ...output.map(({ name }) => name),
      ...node.flatMap(({ input, attribute }) => [
        ...input,
        ...attribute.flatMap((bytes) => innerReads(fromBinary(AttributeSchema, bytes))),
      ]),
    ]);

export const readsOf = ({ inputs, attributes }: Operation): string[] => [
  ...inputs,
  ...attributes.flatMap(innerReads),
];

export function readersOf(operations: readonly Operation[]): (value: string) => readonly Operation[] {
  const readers = new Map<string, Operation[]>();
  for (const operation of operations) {
    for (const value of new Set(readsOf(operation))) {
      remember(readers, value, (): Operation[] => []).push(operation);
    }
  }
  return (value) => readers.get(value) ?? [];
}

/** The weights, whether they are listed, written into a node or copied from other weights. */
export function constantsOf({ constants, operations }: Program): ReadonlyMap<string, Tensor> {
  const tensors = new Map(constants.map((tensor) => [tensor.name, tensor]));
  for (const { type, inputs, outputs, attributes } of operations) {
    const tensor = type === 'Constant' ? attributes.at(0)?.t : type === 'Identity' && tensors.get(inputs[0]);
    if (tensor) tensors.set(outputs[0], tensor);
  }
  return tensors;
}

/** Only what `outputs` need, when the values named `given` are fed rather than computed. */
export function prune(program: Program, outputs: readonly string[], given: readonly string[] = []): Program {
  const needed = new Set(outputs);
  const operations = program.operations.toReversed().filter((operation) => {
    if (!operation.outputs.some((name) => name && needed.has(name) && !given.includes(name))) return false;
    for (const name of readsOf(operation)) needed.add(name);
    return true;
  });
  const cuts = given.filter((name) => !program.inputs.some((input) => input.name === name));
  return {
    ...program,
    operations: operations.reverse(),
    constants: program.constants.filter(({ name }) => needed.has(name)),
    inputs: [...program.inputs, ...cuts.map(floatValue)].filter(({ name }) => needed.has(name)),
  };
}

/** A model file. onnxruntime works out the types of outputs that are only named. */
export function encode(
  program: Program,
  outputs: readonly (string | Value)[],
  source?: OnnxFile,
): Uint8Array {
  const graph = create(GraphSchema, {
    node: program.operations.map(({ node }) => node),
    initializer: [...program.constants],
    input: [...program.inputs],
    output: outputs.map((output) => (typeof output === 'string' ? { name: output } : output)),
  });
  const { irVersion = 0n, functions } = source?.model ?? {};
  return modelBytes(
    create(ModelSchema, {
      irVersion: irVersion > LEAST_IR_VERSION ? irVersion : LEAST_IR_VERSION,
      opsetImport: program.opsets.map(({ domain, version }) => ({ domain, version })),
      functions,
    }),
    graph,
  );
}
