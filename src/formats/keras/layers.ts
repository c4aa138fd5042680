// What each layer computes when predicting, in ONNX operators. Every value is one row of numbers.
import { corrupt } from '../booster/validate';
import { NeedsPython } from '../needs-python';
import type { Builder } from '../onnx/neural/builder';
import { nameOf, readLayer, type Layer } from './config';
import type { Weights } from './hdf5';

export interface Call {
  readonly layer: Layer;
  readonly inputs: readonly string[];
  readonly build: Builder;
  weights(this: void): Weights[];
}

type Activation = (value: string, build: Builder) => string;

const EPSILON = 1e-7;

const operator =
  (type: string): Activation =>
  (value, { op }) =>
    op(type, [value]);
const sloped = (type: string, alpha: number, value: string, { op }: Builder) =>
  op(type, [value], { alpha: { float: alpha } });
const swish: Activation = (value, { op }) => op('Mul', [value, op('Sigmoid', [value])]);

const ACTIVATIONS = new Map<string, Activation>([
  ['linear', (value) => value],
  ['relu', operator('Relu')],
  ['sigmoid', operator('Sigmoid')],
  ['softmax', operator('Softmax')],
  ['log_softmax', operator('LogSoftmax')],
  ['tanh', operator('Tanh')],
  ['elu', operator('Elu')],
  ['selu', operator('Selu')],
  ['gelu', operator('Gelu')],
  ['mish', operator('Mish')],
  ['softplus', operator('Softplus')],
  ['exponential', operator('Exp')],
  ['swish', swish],
  ['silu', swish],
  ['leaky_relu', (value, build) => sloped('LeakyRelu', 0.2, value, build)],
  ['relu6', (value, { op }) => op('Clip', [value, 0, 6])],
  ['softsign', (value, { op }) => op('Div', [value, op('Add', [op('Abs', [value]), 1])])],
]);

const unsupported = ({ layer }: Call, setting: string) =>
  new NeedsPython(`a Keras ${layer.class_name} layer with this ${setting}`);

/** A name, a function by its name, or a layer. */
function activated(call: Call, value: string): string {
  const { activation: saved = 'linear' } = call.layer.config;
  const name = typeof saved === 'object' ? (saved as { config?: unknown } | null)?.config : saved;
  if (typeof name !== 'string') {
    const layer = readLayer(saved);
    if (layer.config.activation !== undefined || layer.class_name === 'PReLU')
      throw unsupported(call, 'activation');
    return applyLayer({ ...call, layer, inputs: [value], weights: () => [] });
  }
  const activation = ACTIVATIONS.get(name);
  if (!activation) throw new NeedsPython(`the Keras activation "${name}"`);
  return activation(value, call.build);
}

function numberOf({ layer }: Call, ...names: string[]): number {
  const value = names.map((name) => layer.config[name]).find((each) => each !== undefined);
  if (typeof value === 'number') return value;
  throw corrupt(`"${nameOf(layer)}" has no ${names[0]}`);
}

/** The layer's weights in order, with a gap for each that `isPresent` rules out. */
function weightsOf(call: Call, ...isPresent: boolean[]): (Weights | undefined)[] {
  const all = call.weights();
  if (all.length !== isPresent.filter(Boolean).length) throw unsupported(call, 'number of weights');
  return isPresent.map((present) => (present ? all.shift() : undefined));
}

const vector = ({ build }: Call, values: ArrayLike<number>) => build.floats(values, [values.length]);

/** `(value - mean) / deviation`, which leaves the columns apart. */
const standardised = (call: Call, means: ArrayLike<number>, deviations: ArrayLike<number>) =>
  call.build.op('Div', [
    call.build.op('Sub', [call.inputs[0], vector(call, means)]),
    vector(call, deviations),
  ]);

function scaledAndShifted(call: Call, value: string, scale?: Weights, shift?: Weights): string {
  const scaled = scale ? call.build.op('Mul', [value, vector(call, scale.values)]) : value;
  return shift ? call.build.op('Add', [scaled, vector(call, shift.values)]) : scaled;
}

const isOn = ({ layer }: Call, setting: string) => layer.config[setting] !== false;

function normalization(call: Call): string {
  const { mean, variance, invert } = call.layer.config;
  if (invert === true) throw unsupported(call, 'inversion');
  const given = [mean, variance].map((values) => [values].flat());
  const [means, variances] =
    mean === null || mean === undefined
      ? weightsOf(call, true, true, true).map((each) => each!.values)
      : given;
  if (![means, variances].every((values) => Array.from(values).every((value) => typeof value === 'number')))
    throw unsupported(call, 'mean');
  const deviations = Array.from(variances as number[], (each) => Math.max(Math.sqrt(each), EPSILON));
  return standardised(call, means as number[], deviations);
}

const joined =
  (type: string) =>
  ({ inputs, build }: Call) =>
    inputs.reduce((all, next) => build.op(type, [all, next]));

const unchanged = ({ inputs }: Call) => inputs[0];

const LAYERS: Record<string, (call: Call) => string> = {
  Dense(call) {
    const { build, inputs } = call;
    const [kernel, bias] = weightsOf(call, true, isOn(call, 'use_bias'));
    const operands = [inputs[0], build.floats(kernel!.values, kernel!.shape)];
    return activated(call, build.op('Gemm', bias ? [...operands, vector(call, bias.values)] : operands));
  },
  Activation: (call) => activated(call, call.inputs[0]),
  Softmax: ({ inputs, build }) => build.op('Softmax', inputs.slice(0, 1)),
  LeakyReLU: (call) =>
    sloped('LeakyRelu', numberOf(call, 'negative_slope', 'alpha'), call.inputs[0], call.build),
  ELU: (call) => sloped('Elu', numberOf(call, 'alpha'), call.inputs[0], call.build),
  PReLU: (call) => call.build.op('PRelu', [call.inputs[0], vector(call, weightsOf(call, true)[0]!.values)]),
  ReLU(call) {
    if (numberOf(call, 'threshold') !== 0) throw unsupported(call, 'threshold');
    const value = sloped('LeakyRelu', numberOf(call, 'negative_slope'), call.inputs[0], call.build);
    const { max_value: most } = call.layer.config;
    return typeof most === 'number' ? call.build.op('Clip', [value, '', most]) : value;
  },
  Normalization: normalization,
  BatchNormalization(call) {
    const [scale, shift, means, variances] = weightsOf(
      call,
      isOn(call, 'scale'),
      isOn(call, 'center'),
      true,
      true,
    );
    const deviations = Array.from(variances!.values, (each) => Math.sqrt(each + numberOf(call, 'epsilon')));
    return scaledAndShifted(call, standardised(call, means!.values, deviations), scale, shift);
  },
  LayerNormalization(call) {
    if (call.layer.config.rms_scaling === true) throw unsupported(call, 'scaling');
    const [scale, shift] = weightsOf(call, isOn(call, 'scale'), isOn(call, 'center'));
    const { op } = call.build;
    const centred = op('Sub', [call.inputs[0], op('ReduceMean', [call.inputs[0], [1]])]);
    const variance = op('ReduceMean', [op('Mul', [centred, centred]), [1]]);
    const deviation = op('Sqrt', [op('Add', [variance, numberOf(call, 'epsilon')])]);
    return scaledAndShifted(call, op('Div', [centred, deviation]), scale, shift);
  },
  Concatenate: ({ inputs, build }) => build.op('Concat', inputs, { axis: 1 }),
  Add: joined('Add'),
  Subtract: joined('Sub'),
  Multiply: joined('Mul'),
  Average: (call) => call.build.op('Div', [joined('Add')(call), call.inputs.length]),
  ...Object.fromEntries(
    'InputLayer Flatten Identity Dropout AlphaDropout GaussianDropout GaussianNoise ActivityRegularization'
      .split(' ')
      .map((type) => [type, unchanged]),
  ),
};

/** Throws for a layer that only Python can run. */
export function ruleFor({ class_name: type, module, config }: Layer): (call: Call) => string {
  const isOwn = module === null || (module !== undefined && !/^(tf_)?keras\b/.test(module));
  if (isOwn || !Object.hasOwn(LAYERS, type)) throw new NeedsPython(`the Keras layer ${type}`);
  // A policy's name, alone or in an object.
  if (/float16|int8|int4|float8/.test(JSON.stringify(config.dtype ?? '')))
    throw new NeedsPython('a Keras model in less than float32');
  if (![config.axis ?? -1].flat().every((axis) => axis === -1 || axis === 1))
    throw new NeedsPython(`a Keras ${type} layer across rows`);
  return LAYERS[type];
}

export const applyLayer = (call: Call): string => ruleFor(call.layer)(call);
