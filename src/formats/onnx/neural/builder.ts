import { create, fromBinary, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import { ATTRIBUTE_TYPE } from '../attribute';
import { Operation } from '../graph';
import { AttributeSchema, NodeSchema, TensorSchema, type Attribute, type Tensor } from '../onnx_pb';
import { FLOAT32_CODE, INT64_CODE } from '../tensor';

/** A value's name, a float, or a list of integers. */
export type Operand = string | number | readonly number[];

/** Numbers are integers, unless wrapped as `{ float }`. */
export type Attributes = Record<string, number | readonly number[] | { float: number } | Attribute>;

const DOMAINS: Record<string, string> = {
  FusedMatMul: 'com.microsoft',
  ArrayFeatureExtractor: 'ai.onnx.ml',
  Scaler: 'ai.onnx.ml',
};

function attributeOf(value: Attributes[string]): MessageInitShape<typeof AttributeSchema> {
  if (typeof value === 'number') return { type: ATTRIBUTE_TYPE.int, i: BigInt(value) };
  if ('float' in value) return { type: ATTRIBUTE_TYPE.float, f: value.float };
  return 'length' in value ? { type: ATTRIBUTE_TYPE.ints, ints: value.map(BigInt) } : value;
}

export const textAttribute = (text: string): Attribute =>
  create(AttributeSchema, { type: ATTRIBUTE_TYPE.string, s: new TextEncoder().encode(text) });

/** An operation's attributes, less those named, to give to another. */
export const attributesOf = ({ node }: Operation, ...without: string[]): Attributes =>
  Object.fromEntries(
    node.attribute
      .map((bytes) => fromBinary(AttributeSchema, bytes))
      .filter(({ name }) => !without.includes(name))
      .map((one) => [one.name, one]),
  );

/** Collects the nodes and constants of a graph. Asking twice for the same thing gives the same value. */
export class Builder {
  readonly operations: Operation[] = [];
  readonly constants: Tensor[] = [];
  private readonly made = new Map<string, string[]>();

  /** `prefix` keeps the names apart from those of the model and of other builders. */
  constructor(private readonly prefix: string) {}

  /** Adds a node, and returns the name of its result. */
  readonly op = (type: string, operands: readonly Operand[], attributes: Attributes = {}): string =>
    this.several(1, type, operands, attributes)[0];

  several(count: number, type: string, operands: readonly Operand[], attributes: Attributes = {}): string[] {
    const key = JSON.stringify([count, type, operands, attributes], (_, value: unknown) =>
      typeof value === 'bigint' || typeof value === 'number' ? String(value) : value,
    );
    return this.once(key, count, (outputs) => this.define(outputs, type, operands, attributes));
  }

  /** Adds a node whose results have these names. */
  define(
    outputs: readonly string[],
    type: string,
    operands: readonly Operand[],
    attributes: Attributes = {},
  ) {
    const node = create(NodeSchema, {
      opType: type,
      domain: DOMAINS[type],
      input: operands.map((operand) => this.nameOf(operand)),
      output: [...outputs],
      attribute: Object.entries(attributes).map(([name, value]) =>
        toBinary(AttributeSchema, create(AttributeSchema, { ...attributeOf(value), name })),
      ),
    });
    this.operations.push(new Operation(node));
  }

  floats(values: ArrayLike<number>, dims: readonly number[]): string {
    const name = `${this.prefix}/floats/${this.constants.length}`;
    const rawData = new Uint8Array(Float32Array.from(values).buffer);
    this.constants.push(
      create(TensorSchema, { name, dataType: FLOAT32_CODE, dims: dims.map(BigInt), rawData }),
    );
    return name;
  }

  private nameOf(operand: Operand): string {
    if (typeof operand === 'string') return operand;
    const content =
      typeof operand === 'number'
        ? { dataType: FLOAT32_CODE, floatData: [operand] }
        : { dataType: INT64_CODE, dims: [BigInt(operand.length)], int64Data: operand.map(BigInt) };
    return this.once(`${content.dataType} ${String(operand)}`, 1, ([name]) =>
      this.constants.push(create(TensorSchema, { name, ...content })),
    )[0];
  }

  private once(key: string, count: number, make: (names: string[]) => void): string[] {
    if (!this.made.has(key)) {
      const names = Array.from({ length: count }, (_, i) => `${this.prefix}/${this.made.size}.${i}`);
      this.made.set(key, names);
      make(names);
    }
    return this.made.get(key)!;
  }
}
