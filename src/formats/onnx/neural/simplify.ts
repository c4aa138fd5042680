// Restates a graph in few operators of one recent operator set, so that each needs a single gradient rule.
import type { Operation } from '../graph';
import { FLOAT32_CODE } from '../tensor';
import { attributesOf, Builder, type Operand } from './builder';
import type { Program } from './program';

const LEAST_OPSET = 18;

/** Returns the value that takes the place of the operation's first result. */
type Rewrite = (operation: Operation, build: Builder) => string;

const REDUCTIONS = ['Sum', 'Mean', 'Max', 'Min', 'Prod', 'L1', 'L2', 'SumSquare', 'LogSum', 'LogSumExp'];

/** Attributes that later operator sets take as inputs, in order. */
const NOW_INPUTS: Record<string, readonly string[]> = {
  Clip: ['min', 'max'],
  Pad: ['pads', 'value'],
  Slice: ['starts', 'ends', 'axes'],
  Split: ['split'],
  Squeeze: ['axes'],
  Unsqueeze: ['axes'],
  ...Object.fromEntries(REDUCTIONS.map((name) => [`Reduce${name}`, ['axes']])),
};
const FLOAT_ATTRIBUTES = new Set(['min', 'max', 'value']);

/** Old attributes that have no bearing on inference. */
const GONE = ['spatial', 'is_test', 'consumed_inputs'];

function upgraded(operation: Operation, build: Builder): void {
  const { type, inputs, outputs } = operation;
  const moved = NOW_INPUTS[type] ?? [];
  const added = moved.map((name): Operand => {
    const values = operation.numbers(name);
    return values.length === 0 ? '' : FLOAT_ATTRIBUTES.has(name) ? values[0] : values;
  });
  const operands = added.some((operand) => operand !== '') ? [inputs[0], ...added] : inputs;
  const attributes = attributesOf(operation, ...moved, ...GONE);
  if (type === 'Split' && !operands[1]) attributes.num_outputs = outputs.length;
  build.define(outputs, type, operands, attributes);
}

/** Before operator set 13, it ran over all axes from `axis` on. */
const flattenedSoftmax: Rewrite = (operation, { op }) => {
  const [x] = operation.inputs;
  const rows = op('Flatten', [x], { axis: operation.number('axis', 1) });
  return op('Reshape', [op(operation.type, [rows]), op('Shape', [x])]);
};

export const REWRITES: Record<string, Rewrite> = {
  Dropout: ({ inputs: [x] }) => x,
  Sum: ({ inputs }, { op }) => inputs.reduce((a, b) => op('Add', [a, b])),
  HardSwish: ({ inputs: [x] }, { op }) =>
    op('Mul', [x, op('HardSigmoid', [x], { alpha: { float: 1 / 6 }, beta: { float: 0.5 } })]),
  Mish: ({ inputs: [x] }, { op }) => op('Mul', [x, op('Tanh', [op('Softplus', [x])])]),
  Gelu(operation, { op }) {
    const [x] = operation.inputs;
    const cubic = () => op('Add', [x, op('Mul', [op('Mul', [op('Mul', [x, x]), x]), 0.044715])]);
    const gate =
      operation.text('approximate', 'none') === 'tanh'
        ? op('Tanh', [op('Mul', [cubic(), Math.sqrt(2 / Math.PI)])])
        : op('Erf', [op('Mul', [x, Math.SQRT1_2])]);
    return op('Mul', [op('Mul', [x, 0.5]), op('Add', [gate, 1])]);
  },
  Scaler(operation, build) {
    const [offset, scale] = ['offset', 'scale']
      .map((name) => operation.numbers(name))
      .map((values) => build.floats(values, [values.length]));
    const x = build.op('Cast', [operation.inputs[0]], { to: FLOAT32_CODE });
    return build.op('Mul', [build.op('Sub', [x, offset]), scale]);
  },
  Gemm(operation, { op }) {
    const [a, b, c] = operation.inputs;
    const turned = (value: string, flag: string) =>
      operation.number(flag, 0) ? op('Transpose', [value]) : value;
    const scaled = (value: string, factor: string) =>
      operation.number(factor, 1) === 1 ? value : op('Mul', [value, operation.number(factor, 1)]);
    const product = scaled(op('MatMul', [turned(a, 'transA'), turned(b, 'transB')]), 'alpha');
    return c ? op('Add', [product, scaled(c, 'beta')]) : product;
  },
  LayerNormalization(operation, { op }) {
    const [x, scale, bias] = operation.inputs;
    const rows = op('Flatten', [x], { axis: operation.number('axis', -1) });
    const centred = op('Sub', [rows, op('ReduceMean', [rows, [1]])]);
    const variance = op('ReduceMean', [op('Mul', [centred, centred]), [1]]);
    const deviation = op('Sqrt', [op('Add', [variance, operation.number('epsilon', 1e-5)])]);
    const scaled = op('Mul', [op('Reshape', [op('Div', [centred, deviation]), op('Shape', [x])]), scale]);
    return bias ? op('Add', [scaled, bias]) : scaled;
  },
};

export function simplify(program: Program): Program {
  const isStandard = (domain: string) => domain === '' || domain === 'ai.onnx';
  const opset = Number(program.opsets.find(({ domain }) => isStandard(domain))?.version ?? LEAST_OPSET);
  const build = new Builder('evenhand/simple');
  for (const operation of program.operations) {
    const { type, outputs, node } = operation;
    const rewrite = opset < 13 && /^(Log)?Softmax$/.test(type) ? flattenedSoftmax : REWRITES[type];
    if (rewrite) build.define([outputs[0]], 'Identity', [rewrite(operation, build)]);
    else if (opset < LEAST_OPSET && isStandard(node.domain)) upgraded(operation, build);
    else build.operations.push(operation);
  }
  return {
    inputs: program.inputs,
    operations: build.operations,
    constants: [...program.constants, ...build.constants],
    opsets: [
      ...program.opsets.filter(({ domain }) => !isStandard(domain) && domain !== 'com.microsoft'),
      { domain: '', version: BigInt(Math.max(opset, LEAST_OPSET)) },
      { domain: 'com.microsoft', version: 1n },
    ],
  };
}
