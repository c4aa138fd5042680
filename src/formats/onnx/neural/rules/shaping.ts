import { FLOAT32_CODE, FLOAT64_CODE, INT64_CODE } from '../../tensor';
import { attributesOf, textAttribute } from '../builder';
import { NoRule, ofFirstInput, type GradientRule, type Step } from './step';

/** A tensor like `x` with each of `values` added at its position, counted through all of `x`. */
export function scatter({ op, x }: Step, positions: string, values: string): string {
  const flat = (value: string) => op('Reshape', [value, [-1]]);
  const zeros = op('Expand', [0, flat(op('Size', [x]))]);
  const sums = op('ScatterElements', [zeros, flat(positions), flat(values)], {
    reduction: textAttribute('add'),
  });
  return op('Reshape', [sums, op('Shape', [x])]);
}

/** For operators that only copy elements: run on the elements' own numbers, they show where each went. */
function copying(step: Step): string {
  const { op, build, operation, x, gradients } = step;
  const double = (value: string | number) => op('Cast', [value], { to: FLOAT64_CODE });
  // From 1, so that 0 is left for padding.
  const range = op('Range', [double(1), op('Add', [double(op('Size', [x])), double(1)]), double(1)]);
  const settings = operation.inputs
    .slice(1)
    .map((name, i) => (operation.type === 'Pad' && i === 1 ? '' : name));
  const numbers = [op('Reshape', [range, op('Shape', [x])]), ...settings];
  const parts = build
    .several(gradients.length, operation.type, numbers, attributesOf(operation))
    .flatMap((moved, i) => {
      if (!gradients[i]) return [];
      const positions = op('Sub', [op('Cast', [moved], { to: INT64_CODE }), [1]]);
      return scatter(step, positions, op('Where', [op('Greater', [moved, double(0)]), gradients[i], 0]));
    });
  return op('Sum', parts);
}

function concat({ op, build, operation, g, index }: Step): string {
  const axis = operation.number('axis', 0);
  const sizes = operation.inputs.map((input) => op('Gather', [op('Shape', [input]), [axis]]));
  return build.several(sizes.length, 'Split', [g, op('Concat', sizes, { axis: 0 })], { axis })[index];
}

function transpose({ op, operation, g }: Step): string {
  const order = operation.numbers('perm');
  return op('Transpose', [g], order.length > 0 ? { perm: order.map((_, axis) => order.indexOf(axis)) } : {});
}

export const RESHAPING = ['Reshape', 'Flatten', 'Squeeze', 'Unsqueeze'];
const COPYING = ['Slice', 'Split', 'Gather', 'ArrayFeatureExtractor', 'Pad', 'Tile'];

const reshape: GradientRule = ({ op, g, x }) => op('Reshape', [g, op('Shape', [x])]);

export const SHAPING_RULES: Record<string, GradientRule> = {
  ...Object.fromEntries(RESHAPING.map((type) => [type, reshape])),
  ...Object.fromEntries(COPYING.map((type) => [type, ofFirstInput(copying)])),
  Identity: ({ g }) => g,
  Cast({ operation, g }) {
    if (operation.number('to', 0) !== FLOAT32_CODE) throw new NoRule('to a precision other than float32');
    return g;
  },
  Concat: concat,
  Transpose: transpose,
};
