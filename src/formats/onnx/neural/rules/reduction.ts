import { FLOAT32_CODE } from '../../tensor';
import { attributesOf } from '../builder';
import { scatter } from './shaping';
import { change, slope, type GradientRule, type Step } from './step';

/** A reduced value with its axes back, so that it broadcasts against the input. */
function withAxes({ op, operation }: Step, value: string): string {
  const axes = operation.inputs[1];
  return axes && operation.number('keepdims', 1) === 0 ? op('Unsqueeze', [value, axes]) : value;
}

const sum = (step: Step, gradient = step.g) =>
  step.op('Expand', [withAxes(step, gradient), step.op('Shape', [step.x])]);

function mean(step: Step): string {
  const { op, x, y, g } = step;
  const [kept, all] = [y, x].map((value) => op('Cast', [op('Size', [value])], { to: FLOAT32_CODE }));
  return sum(step, op('Mul', [g, op('Div', [kept, all])]));
}

/** Sends `gradient` to the elements of `x` that became `y`. */
type Route = (step: Step, x: string, y: string, gradient: string) => string;

const toPooled: Route = (step, x, _, gradient) =>
  scatter(
    step,
    step.build.several(2, 'MaxPool', [x], attributesOf(step.operation, 'storage_order'))[1],
    gradient,
  );

/** Ties share it. */
const toLargest: Route = (step, x, y, gradient) => {
  const { op, operation } = step;
  const chosen = op('Cast', [op('Equal', [x, withAxes(step, y)])], { to: FLOAT32_CODE });
  const ties =
    operation.type === 'GlobalMaxPool'
      ? op('GlobalLpPool', [chosen], { p: 1 })
      : op('ReduceSum', [chosen, ...operation.inputs.slice(1)], attributesOf(operation));
  return op('Mul', [chosen, withAxes(step, op('Div', [gradient, ties]))]);
};

/** Under the rescale rule a rise goes to the point's largest element, and a fall to the reference's. */
const maximum =
  (route: Route): GradientRule =>
  (step) => {
    const { op, x, y, g, twin } = step;
    const derivative = route(step, x, y, g);
    if (step.rule !== 'rescale') return derivative;
    const rise = route(step, x, y, op('Mul', [g, op('Max', [change(step, y), 0])]));
    const fall = route(step, twin(x), twin(y), op('Mul', [g, op('Min', [change(step, y), 0])]));
    return slope(step, op('Add', [rise, fall]), change(step, x), derivative);
  };

export const REDUCTION_RULES: Record<string, GradientRule> = {
  ReduceSum: (step) => sum(step),
  ReduceMean: mean,
  GlobalAveragePool: mean,
  ReduceMax: maximum(toLargest),
  GlobalMaxPool: maximum(toLargest),
  MaxPool: maximum(toPooled),
};
