import type { Operand } from '../builder';
import { change, ofFirstInput, slope, stabilised, unbroadcast, type GradientRule, type Step } from './step';

/** 1 where a value is above zero. onnxruntime runs this operator without leaving its fast layout for images. */
const positive = ({ op }: Step, value: string) =>
  op('HardSigmoid', [value], { alpha: { float: 1e30 }, beta: { float: 0 } });

const leaky = ({ op, x }: Step, below: Operand, above: Operand = 1) =>
  op('Where', [op('Greater', [x, 0]), above, below]);

const between = ({ op }: Step, value: string, low: Operand, high: Operand, inside: number) =>
  op('Where', [op('And', [op('Greater', [value, low]), op('Less', [value, high])]), inside, 0]);

const DERIVATIVES: Record<string, (step: Step) => string> = {
  Relu: (step) => positive(step, step.y),
  LeakyRelu: (step) => leaky(step, step.operation.number('alpha', 0.01)),
  PRelu: (step) => leaky(step, step.operation.inputs[1]),
  Elu: (step) => leaky(step, step.op('Add', [step.y, step.operation.number('alpha', 1)])),
  Selu(step) {
    const alpha = step.operation.number('alpha', 1.6732632423543772);
    const gamma = step.operation.number('gamma', 1.0507009873554805);
    return leaky(step, step.op('Add', [step.y, alpha * gamma]), gamma);
  },
  Clip(step) {
    const [, low, high] = step.operation.inputs;
    return between(step, step.y, low || -Infinity, high || Infinity, 1);
  },
  HardSigmoid: (step) => between(step, step.y, 0, 1, step.operation.number('alpha', 0.2)),
  Sigmoid: ({ op, y }) => op('Mul', [y, op('Sub', [1, y])]),
  Tanh: ({ op, y }) => op('Sub', [1, op('Mul', [y, y])]),
  Softplus: ({ op, x }) => op('Sigmoid', [x]),
  Erf: ({ op, x }) => op('Exp', [op('Sub', [Math.log(2 / Math.sqrt(Math.PI)), op('Mul', [x, x])])]),
  Exp: ({ y }) => y,
  Log: ({ op, x }) => op('Reciprocal', [x]),
  Sqrt: ({ op, y }) => op('Div', [0.5, y]),
  Reciprocal: ({ op, y }) => op('Neg', [op('Mul', [y, y])]),
  Abs: ({ op, x }) => op('Sign', [x]),
  Pow({ op, x, operation }) {
    const power = op('CastLike', [operation.inputs[1], x]);
    return op('Mul', [power, op('Pow', [x, op('Sub', [power, 1])])]);
  },
};

export const ELEMENTWISE = new Set(Object.keys(DERIVATIVES));

/**
 * The three rules differ only in the slope that they give a non-linear step (Ancona et al. 2018): its
 * derivative, its chord from the reference, or its chord from zero.
 */
function multiplier(step: Step): string {
  const { rule, operation, x, y } = step;
  if (rule === 'epsilon') return stabilised(step, y, x);
  const derivative = DERIVATIVES[operation.type](step);
  return rule === 'rescale' ? slope(step, change(step, y), change(step, x), derivative) : derivative;
}

const elementwise = ofFirstInput((step) => unbroadcast(step, step.op('Mul', [step.g, multiplier(step)])));

/**
 * Δy = Δy/Δlog y · (Δx − Δ log-sum-exp), and the Δy add up to zero, which gives exact multipliers. At the
 * reference itself Δy/Δlog y is y, and they are the derivative.
 */
function softmax(step: Step): string {
  const { op, operation, x, g, twin } = step;
  const axis = operation.number('axis', -1);
  const total = (value: string) => op('ReduceSum', [value, [axis]]);
  const [chances, logs] = ['Softmax', 'LogSoftmax'].map(
    (type) => (value: string) =>
      type === operation.type && value === x ? step.y : op(type, [value], { axis }),
  );
  const between = (of: typeof logs) => op('Sub', [of(x), of(twin(x))]);
  const weights =
    step.rule === 'rescale' ? slope(step, between(chances), between(logs), chances(x)) : chances(x);
  const atLogs = operation.type === 'Softmax' ? op('Mul', [g, weights]) : g;
  return op('Sub', [atLogs, op('Mul', [weights, op('Div', [total(atLogs), total(weights)])])]);
}

export const NON_LINEAR_RULES: Record<string, GradientRule> = {
  ...Object.fromEntries([...ELEMENTWISE].map((type) => [type, elementwise])),
  Softmax: softmax,
  LogSoftmax: softmax,
};
