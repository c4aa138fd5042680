import type { Rule } from '../../../../core/model/neural-graph';
import type { Operation } from '../../graph';
import type { Builder, Operand } from '../builder';

/** One input of one node, as its rule sees it. */
export interface Step {
  readonly rule: Rule;
  readonly operation: Operation;
  readonly build: Builder;
  readonly op: Builder['op'];
  /** Which of the node's inputs the gradient is wanted for, and its name. */
  readonly index: number;
  readonly x: string;
  /** The node's first result, and the gradient there. */
  readonly y: string;
  readonly g: string;
  /** The gradient at each of its results, where one arrives. */
  readonly gradients: readonly (string | undefined)[];
  /** Whether a value changes with the point. */
  readonly varies: (value: string) => boolean;
  /** Whether a value only opens and closes the way for another, as attention weights do. */
  readonly isGate: (value: string) => boolean;
  /** Whether two values are known to have one shape. */
  readonly sameShape: (a: string, b: string) => boolean;
  /** The same value at the reference, under the rescale rule. */
  readonly twin: (value: string) => string;
  /** A constant's dimensions. */
  readonly dimsOf: (value: string) => readonly number[] | undefined;
}

/** Adds the nodes that compute the gradient at `x`. Undefined where none flows. */
export type GradientRule = (step: Step) => string | undefined;

/** Thrown by a rule that does not cover this use of its operator. */
export class NoRule extends Error {}

/** For operators whose other inputs are weights or settings. */
export const ofFirstInput =
  (rule: GradientRule): GradientRule =>
  (step) => {
    if (step.index > 0) throw new NoRule('with computed weights');
    return rule(step);
  };

export const filledLike = ({ op }: Step, value: string, fill: number): string =>
  op('Expand', [fill, op('Shape', [value])]);

/** Sums `gradient` over the axes along which `x` was broadcast. */
export function unbroadcast(step: Step, gradient: string): string {
  const { op, x, y } = step;
  if (step.sameShape(x, y)) return gradient;
  const [own, full] = [op('Shape', [x]), op('Shape', [gradient])];
  const lacking = op('Sub', [op('Shape', [full]), op('Shape', [own])]);
  const aligned = op('Concat', [op('Expand', [[1], lacking]), own], { axis: 0 });
  const axes = op('Reshape', [op('NonZero', [op('Sub', [aligned, full])]), [-1]]);
  return op('Reshape', [op('ReduceSum', [gradient, axes], { noop_with_empty_axes: 1 }), own]);
}

/** Below this, a difference in float32 is mostly rounding. */
const LEAST_CHANGE = 1e-6;

export const change = (step: Step, value: string): string => step.op('Sub', [value, step.twin(value)]);

/** `rise / run`, or `otherwise` where there is next to no run. */
export const slope = ({ op }: Step, rise: string, run: string, otherwise: Operand): string =>
  op('Where', [op('Greater', [op('Abs', [run]), LEAST_CHANGE]), op('Div', [rise, run]), otherwise]);

const EPSILON = 1e-9;

/** `numerator / z`, with LRP's epsilon keeping `z` from zero. */
export const stabilised = ({ op }: Step, numerator: string, z: string): string =>
  op('Div', [numerator, op('Add', [z, op('Where', [op('Less', [z, 0]), -EPSILON, EPSILON])])]);

/** The gradient at a weighted layer's result, less the share that the epsilon rule absorbs. */
export const absorbed = (step: Step): string =>
  step.rule === 'epsilon' ? step.op('Mul', [step.g, stabilised(step, step.y, step.y)]) : step.g;
