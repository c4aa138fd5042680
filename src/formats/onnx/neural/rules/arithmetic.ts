import { absorbed, unbroadcast, type GradientRule, type Step } from './step';

/** Under the rescale rule a product's change is shared as Shapley values share it: at the midpoint. */
const midway = ({ op, rule, twin, varies }: Step, value: string, of = (given: string) => given) =>
  rule === 'rescale' && varies(value) ? op('Mul', [op('Add', [of(value), of(twin(value))]), 0.5]) : of(value);

/**
 * A rule for a product, given how to multiply a gradient by the other factor. Relevance passes through a
 * gate as through a weight (Ali et al. 2022), and is otherwise halved between two varying factors.
 */
const product =
  (multiply: (step: Step, gradient: string, other: string) => string): GradientRule =>
  (step) => {
    const { op, rule, x, isGate } = step;
    const other = step.operation.inputs[1 - step.index];
    let gradient = step.operation.type === 'MatMul' ? absorbed(step) : step.g;
    if (rule === 'epsilon' && step.varies(other)) {
      if (isGate(x) === isGate(other)) gradient = op('Mul', [gradient, 0.5]);
      else if (isGate(x)) return undefined;
    }
    return multiply(step, gradient, midway(step, other));
  };

function matrixProduct(step: Step, gradient: string, other: string): string {
  const { op, index } = step;
  const rank = step.dimsOf(other)?.length;
  if (index === 0 && rank === 1) return op('Mul', [op('Unsqueeze', [gradient, [-1]]), other]);
  // Unlike Transpose, this operator needs no rank.
  const result =
    index === 0
      ? op('FusedMatMul', [gradient, other], { transB: 1 })
      : op('FusedMatMul', [other, gradient], { transA: 1 });
  return rank === 2 ? result : unbroadcast({ ...step, sameShape: () => false }, result);
}

function quotient(step: Step): string | undefined {
  const { op, g, rule, twin } = step;
  const [top, bottom] = step.operation.inputs;
  if (step.index === 0) return op('Mul', [g, midway(step, bottom, (value) => op('Reciprocal', [value]))]);
  // A divisor that normalises is a gate.
  if (rule === 'epsilon' && step.varies(top)) return undefined;
  const squared = op('Mul', [bottom, rule === 'rescale' ? twin(bottom) : bottom]);
  return op('Div', [op('Mul', [g, midway(step, top)]), op('Neg', [squared])]);
}

const broadcasting =
  (rule: GradientRule): GradientRule =>
  (step) => {
    const gradient = rule(step);
    return gradient && unbroadcast(step, gradient);
  };

export const ARITHMETIC_RULES: Record<string, GradientRule> = {
  Add: broadcasting(({ g }) => g),
  Sub: broadcasting(({ op, g, index }) => (index === 0 ? g : op('Neg', [g]))),
  Neg: ({ op, g }) => op('Neg', [g]),
  Mul: broadcasting(product(({ op }, gradient, other) => op('Mul', [gradient, other]))),
  Div: broadcasting(quotient),
  MatMul: product(matrixProduct),
  Expand: broadcasting(({ g }) => g),
  Where: broadcasting(({ op, g, index, operation }) =>
    op('Where', [operation.inputs[0], ...(index === 1 ? [g, 0] : [0, g])]),
  ),
};
