import { attributesOf } from '../builder';
import { absorbed, filledLike, NoRule, ofFirstInput, type GradientRule, type Step } from './step';

const INT_MIN = -(2 ** 31);

/** How a kernel slides over its input. */
function windowOf({ operation, dimsOf }: Step) {
  const stated = operation.numbers('kernel_shape');
  const kernel = stated.length > 0 ? stated : dimsOf(operation.inputs[1])?.slice(2);
  if (!kernel) throw new NoRule('with a kernel of unstated size');
  const perAxis = (name: string, absent: number, from = 0) =>
    kernel.map((_, axis) => operation.numbers(name).at(from + axis) ?? absent);
  return {
    kernel,
    axes: kernel.map((_, axis) => axis + 2),
    strides: perAxis('strides', 1),
    dilations: perAxis('dilations', 1),
    before: perAxis('pads', 0),
    after: perAxis('pads', 0, kernel.length),
    autoPad: operation.text('auto_pad', 'NOTSET'),
    group: operation.number('group', 1),
  };
}

/** Spreads each gradient back over its window, and cuts the padding off. */
function spread(step: Step, gradient: string, weights: string): string {
  const { op, x } = step;
  const { axes, strides, dilations, before, autoPad, group } = windowOf(step);
  // Strides may leave the last inputs unread; the extra outputs are their zeros.
  const unread = strides.map((stride) => stride - 1);
  const padded = op('ConvTranspose', [gradient, weights], {
    strides,
    dilations,
    group,
    output_padding: unread,
  });
  const size = op('Shape', [x], { start: 2 });
  const padding = () =>
    op('Max', [op('Sub', [op('Sub', [op('Shape', [padded], { start: 2 }), unread]), size]), [0]]);
  const starts = autoPad.startsWith('SAME')
    ? op('Div', [op('Add', [padding(), [autoPad === 'SAME_LOWER' ? 1 : 0]]), [2]])
    : before;
  return op('Slice', [padded, starts, op('Add', [size, starts]), axes]);
}

/** Without strides the way back is a convolution too, which onnxruntime runs much faster than its transpose. */
function convolution(step: Step): string {
  const { op, operation, dimsOf } = step;
  const weights = operation.inputs[1];
  const { kernel, strides, dilations, before, after, autoPad, group } = windowOf(step);
  const pads = [before, after].flatMap((side) => side.map((pad, i) => dilations[i] * (kernel[i] - 1) - pad));
  const dims = dimsOf(weights);
  if (!dims || autoPad.startsWith('SAME') || strides.some((size) => size > 1) || pads.some((pad) => pad < 0))
    return spread(step, absorbed(step), weights);

  const grouped = op('Reshape', [weights, [group, dims[0] / group, dims[1], -1]]);
  const flipped = op('Slice', [
    op('Transpose', [grouped], { perm: [0, 2, 1, 3] }),
    [-1],
    [INT_MIN],
    [3],
    [-1],
  ]);
  const turned = op('Reshape', [flipped, [group * dims[1], dims[0] / group, ...kernel]]);
  return op('Conv', [absorbed(step), turned], { dilations, group, pads });
}

function averagePool(step: Step): string {
  const { op, operation, x, g, build } = step;
  const { kernel } = windowOf(step);
  // Pooling ones shows what each window was divided by, whatever the padding and rounding.
  const ones = filledLike(step, x, 1);
  const covered = op('LpPool', [ones], { ...attributesOf(operation, 'count_include_pad'), p: 1 });
  const shares = op('Div', [op('Mul', [g, op('AveragePool', [ones], attributesOf(operation))]), covered]);
  const planes = op('Reshape', [
    shares,
    op('Concat', [[-1, 1], op('Shape', [g], { start: 2 })], { axis: 0 }),
  ]);
  const box = op('Expand', [build.floats([1], [1]), [1, 1, ...kernel]]);
  return op('Reshape', [spread(step, planes, box), op('Shape', [x])]);
}

function batchNormalization({ op, operation, g }: Step): string {
  const [, scale, , , variance] = operation.inputs;
  const zeros = op('Mul', [scale, 0]);
  return op('BatchNormalization', [g, scale, zeros, zeros, variance], attributesOf(operation));
}

export const CONVOLUTION_RULES: Record<string, GradientRule> = {
  Conv: ofFirstInput(convolution),
  AveragePool: averagePool,
  BatchNormalization: ofFirstInput(batchNormalization),
};
