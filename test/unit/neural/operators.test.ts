import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { create } from '@bufbuild/protobuf';
import { afterAll, describe, expect, test } from 'vitest';
import { seededRandom } from '../../../src/core/stats/random';
import { RULES } from '../../../src/formats/onnx/neural/backward';
import { Builder, textAttribute as text } from '../../../src/formats/onnx/neural/builder';
import { encode, floatValue } from '../../../src/formats/onnx/neural/program';
import { REWRITES } from '../../../src/formats/onnx/neural/simplify';
import { AttributeSchema } from '../../../src/formats/onnx/onnx_pb';
import { loadGraph } from '../../../src/runtime/onnx';

const folder = mkdtempSync(join(tmpdir(), 'evenhand-operators-'));
afterAll(() => rmSync(folder, { recursive: true }));

const product = (dims) => dims.reduce((a, b) => a * b, 1);
const float = (value) => ({ float: value });
const floats = (values) => create(AttributeSchema, { type: 6, floats: values });

/** Values well apart from each other and from the kinks at 0, in a seeded order. */
function spaced(count, seed) {
  const random = seededRandom(seed);
  const values = Array.from({ length: count }, (_, i) => (i % 2 ? -1 : 1) * (0.13 + (1.7 * i) / count));
  return Float32Array.from(
    values.map((value) => [random(), value]).sort(([a], [b]) => a - b),
    ([, value]) => value,
  );
}

const IMAGE = [2, 5, 6];
const unary = (type, attributes = {}) => [type, [6], ({ op }) => op(type, ['x'], attributes)];
const onPositives = (type) => [type, [6], ({ op }) => op(type, [op('Add', ['x', 2.5])])];
const halves = ({ several }, axis = 1) => several(2, 'Split', ['x'], { axis, num_outputs: 2 });
/** The first operand lacks an axis's length, and so does the second. */
const crossed = (type) => [
  `${type}, broadcasting`,
  [6],
  (b) => {
    const [left, right] = halves(b);
    return b.op(type, [b.op('Unsqueeze', [left, [1]]), b.op('Add', [b.op('Unsqueeze', [right, [2]]), 3])]);
  },
];
const conv = (name, weights, attributes, shape = IMAGE) => [
  `Conv, ${name}`,
  shape,
  ({ op, weights: w }) => op('Conv', ['x', w(weights), w([weights[0]])], attributes),
];
const pool = (type, attributes) => [
  `${type} ${JSON.stringify(attributes)}`,
  IMAGE,
  ({ op }) => op(type, ['x'], { kernel_shape: [3, 3], strides: [2, 2], ...attributes }),
];
const on = (name, shape, ...rest) => [
  name,
  shape,
  ({ op }) => op(name.split(',')[0], ['x', ...(rest[0] ?? [])], rest[1]),
];

/** Name, the shape of one example, the graph, and its operator set. */
const CASES = [
  ...['Relu', 'Elu', 'Selu', 'Sigmoid', 'Tanh', 'Softplus', 'Erf', 'Exp', 'Abs', 'Neg'].map((type) =>
    unary(type),
  ),
  ...['Identity', 'Dropout', 'HardSwish', 'Mish', 'Gelu', 'Softmax', 'LogSoftmax'].map((type) => unary(type)),
  ...['Log', 'Sqrt', 'Reciprocal'].map(onPositives),
  unary('Gelu', { approximate: text('tanh') }),
  unary('LeakyRelu', { alpha: float(0.3) }),
  unary('HardSigmoid', { alpha: float(0.45) }),
  unary('Cast', { to: 1 }),
  on('Clip', [6], [-0.5, 1.1]),
  on('Clip, from above only', [6], ['', 1.1]),
  on('Pow', [6], [3]),
  on('Softmax, along a middle axis', [3, 2], [], { axis: 1 }),
  ['PRelu', [3, 2], ({ op, weights }) => op('PRelu', ['x', weights([3, 1])])],
  ...['Add', 'Sub', 'Mul', 'Div', 'Sum'].map(crossed),
  ['Mul, by itself', [4], ({ op }) => op('Mul', ['x', 'x'])],
  ['Add, to a larger constant', [1, 3], ({ op, weights }) => op('Add', ['x', weights([4, 3])])],
  ['Div, of a constant', [4], ({ op }) => op('Div', [2, op('Add', ['x', 3])])],
  ['Where', [6], ({ op, weights }) => op('Where', [op('Less', [weights([6]), 0]), 'x', op('Exp', ['x'])])],
  on('Expand', [1, 3], [[1, 4, 3]]),
  ['MatMul, by weights', [2, 3], ({ op, weights }) => op('MatMul', ['x', weights([3, 4])])],
  ['MatMul, by a vector', [2, 3], ({ op, weights }) => op('MatMul', ['x', weights([3])])],
  ['MatMul, after weights', [2, 3], ({ op, weights }) => op('MatMul', [weights([4, 2]), 'x'])],
  ['MatMul, of two values', [2, 3, 3], (b) => b.op('MatMul', ['x', halves(b)[0]])],
  [
    'Gemm',
    [3],
    ({ op, weights }) =>
      op('Gemm', ['x', weights([4, 3]), weights([4])], { transB: 1, alpha: float(2), beta: float(0.5) }),
  ],
  conv('padded', [3, 2, 3, 3], { pads: [1, 1, 1, 1] }),
  conv('padded unevenly', [3, 2, 2, 3], { pads: [0, 2, 1, 0] }),
  conv('padded past its kernel', [3, 2, 1, 1], { pads: [1, 1, 1, 1] }),
  conv('strided', [3, 2, 3, 3], { strides: [2, 2], pads: [1, 1, 1, 1] }),
  conv('strided, 7 wide', [3, 2, 7, 7], { strides: [2, 2], pads: [3, 3, 3, 3] }),
  conv('strided past its kernel', [3, 2, 1, 1], { strides: [2, 3] }),
  conv('dilated', [3, 2, 2, 2], { dilations: [2, 3] }),
  conv('dilated and strided', [3, 2, 2, 2], { dilations: [2, 3], strides: [2, 2] }),
  conv('depthwise', [2, 1, 3, 3], { group: 2, pads: [1, 1, 1, 1] }),
  conv('grouped', [6, 2, 2, 2], { group: 2 }, [4, 3, 3]),
  conv('grouped and strided', [4, 1, 3, 3], { group: 2, strides: [2, 2] }),
  conv('SAME_UPPER', [3, 2, 3, 3], { auto_pad: text('SAME_UPPER'), strides: [2, 2] }),
  conv('SAME_LOWER', [3, 2, 2, 3], { auto_pad: text('SAME_LOWER'), strides: [1, 2] }),
  conv('in one dimension', [3, 2, 3], { pads: [1, 1] }, [2, 6]),
  [
    'BatchNormalization',
    IMAGE,
    ({ op, weights: w }) => op('BatchNormalization', ['x', w([2]), w([2]), w([2]), op('Abs', [w([2])])]),
  ],
  ['LayerNormalization', [2, 4], ({ op, weights: w }) => op('LayerNormalization', ['x', w([4]), w([4])])],
  [
    'LayerNormalization, of two axes',
    [2, 4],
    (b) => b.op('LayerNormalization', ['x', b.weights([2, 4])], { axis: 1 }),
  ],
  pool('MaxPool', { pads: [1, 1, 1, 1] }),
  pool('MaxPool', { ceil_mode: 1 }),
  pool('AveragePool', { pads: [1, 1, 1, 1] }),
  pool('AveragePool', { pads: [1, 1, 1, 1], count_include_pad: 1 }),
  pool('AveragePool', { ceil_mode: 1 }),
  on('GlobalAveragePool', IMAGE),
  on('GlobalMaxPool', IMAGE),
  ...['ReduceSum', 'ReduceMean', 'ReduceMax'].flatMap((type) => [
    on(type, [2, 3, 2], [[-1, 1]]),
    on(`${type}, dropping axes`, [2, 3, 2], [[2]], { keepdims: 0 }),
  ]),
  on('Reshape', [2, 3], [[0, 3, 2]]),
  on('Flatten', [2, 3]),
  on('Squeeze', [1, 3], [[1]]),
  on('Unsqueeze', [3], [[1]]),
  on('Transpose', [2, 3, 2], [], { perm: [0, 2, 3, 1] }),
  [
    'Concat',
    [2, 2],
    ({ op }) => op('Concat', [op('Exp', ['x']), op('Tile', ['x', [1, 1, 2]]), 'x'], { axis: -1 }),
  ],
  ['Split, with a part unused', [6], (b) => halves(b)[1]],
  on('Slice', [5, 2], [[4], [0], [1], [-2]]),
  on('Gather', [3, 2], [[2, -1, 0]], { axis: 1 }),
  on('Pad', [2, 3], [[0, 1, 0, 0, 0, 2], 0.5]),
  on('Pad, reflecting', [2, 3], [[0, 1, 0, 0, 0, 2]], { mode: text('reflect') }),
  [
    'Scaler',
    [3],
    ({ op }) => op('Scaler', ['x'], { offset: floats([1, 2, 3]), scale: floats([2, -1, 0.5]) }),
  ],
  on('ArrayFeatureExtractor', [4], [[3, 1, 1]]),
  [...on('Squeeze, in operator set 9', [1, 3], [], { axes: [1] }), 9],
  [...on('Clip, in operator set 9', [6], [], { min: float(0), max: float(1.1) }), 9],
  [...on('Slice, in operator set 9', [5], [], { starts: [1], ends: [4], axes: [1] }), 9],
  [...on('Pad, in operator set 9', [3], [], { pads: [0, 1, 0, 2] }), 9],
  [...on('Softmax, in operator set 11', [3, 2]), 11],
  [...on('ReduceMean, in operator set 13', [3, 2], [], { axes: [1], keepdims: 0 }), 13],
  ['Split, in operator set 13', [6], ({ several }) => several(2, 'Split', ['x'], { axis: 1 })[1], 13],
];

let files = 0;
async function open(shape, graph, opset = 20) {
  const build = new Builder('test');
  const weights = (dims) => build.floats(spaced(product(dims), build.constants.length), dims);
  const result = graph({ op: build.op, several: build.several.bind(build), weights });
  // Not Identity, which would show a last softmax to be the model's own squashing.
  build.define(['logits'], 'Mul', [result, 1]);
  const opsets = [
    { domain: '', version: BigInt(opset) },
    { domain: 'ai.onnx.ml', version: 1n },
  ];
  const program = {
    operations: build.operations,
    constants: build.constants,
    inputs: [floatValue('x')],
    opsets,
  };
  const path = join(folder, `${files++}.onnx`);
  writeFileSync(path, encode(program, [floatValue('logits')]));

  const network = await loadGraph(path, { threads: 1 });
  const feeds = { x: { data: spaced(product(shape), 1), dims: [1, ...shape] } };
  const [{ data }] = await network.evaluate(feeds, ['logits']);
  const { point, of } = await network.differentiate({ feeds, weights: spaced(data.length, 2), at: 'x' });
  return { network, point: point.data, of };
}

describe.each(CASES)('%s', (_, shape, graph, opset) => {
  test('has the gradient that finite differences give, and rescale multipliers that add up', async () => {
    const { network, point, of } = await open(shape, graph, opset);
    const other = spaced(of.size, 3);
    const { gradients } = await of.backward(Float32Array.of(...other, ...point), 'gradient');
    const step = 2 ** -7;
    for (let i = 0; i < of.size; i++) {
      const moved = (by) => point.with(i, point[i] + by);
      const [above, below] = await of.outputs(Float32Array.of(...moved(step), ...moved(-step)));
      const expected = (above - below) / (2 * step);
      expect(Math.abs(gradients[of.size + i] - expected)).toBeLessThan(
        5e-3 * Math.max(1, Math.abs(expected)),
      );
    }

    const reference = other.map((value) => 0.7 * value + 0.01);
    const { gradients: multipliers } = await of.backward(point, 'rescale', reference);
    const [output, base] = await of.outputs(Float32Array.of(...point, ...reference));
    const total = multipliers.reduce((sum, multiplier, i) => sum + multiplier * (point[i] - reference[i]), 0);
    expect(total).toBeCloseTo(output - base, 3);
    network.dispose();
  });
});

test('every operator with a rule has a case', () => {
  const tested = CASES.flatMap(([, , graph]) => {
    const build = new Builder('test');
    graph({ op: build.op, several: build.several.bind(build), weights: () => 'w' });
    return build.operations.map(({ type }) => type);
  });
  expect([...RULES.keys(), ...Object.keys(REWRITES)].filter((type) => !tested.includes(type))).toEqual([]);
});

test('an operator without a rule is named, and the methods that need none are offered', async () => {
  const { point, of } = await open([4], ({ op }) => op('Sin', ['x']));
  await expect(of.backward(point, 'gradient')).rejects.toThrow(/operator Sin, .* LIME, SHAP and occlusion/);
});

test('an operator without a rule does no harm off the path of the gradient', async () => {
  const { point, of } = await open([4], ({ op, weights }) => op('Add', ['x', op('Sin', [weights([4])])]));
  expect((await of.backward(point, 'gradient')).gradients).toEqual(spaced(4, 2));
});

test('weights that are computed from the input are refused', async () => {
  const { point, of } = await open([1, 2, 2], ({ op }) => op('Conv', ['x', 'x'], { kernel_shape: [2, 2] }));
  await expect(of.backward(point, 'gradient')).rejects.toThrow('operator Conv with computed weights');
});
