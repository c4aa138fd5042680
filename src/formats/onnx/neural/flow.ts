import type { Operation } from '../graph';
import { elementType, isFloat } from '../tensor';
import { constantsOf, readsOf, type Program } from './program';
import { ELEMENTWISE } from './rules/elementwise';

/** Their results are sizes, positions or truth values, or else flat almost everywhere. */
const FLAT = new Set(
  `Shape Size ArgMax ArgMin NonZero Equal Less LessOrEqual Greater GreaterOrEqual IsNaN IsInf Sign Floor Ceil
  Round`.split(/\s+/),
);
const HALF_PRECISION = [10, 16];
const GATES = new Set(['Softmax', 'Sigmoid', 'HardSigmoid', 'Tanh', 'Erf', 'Reciprocal']);
const WEIGHTED = new Set(['MatMul', 'Conv']);
const SHAPE_KEEPING = new Set([...ELEMENTWISE, 'Identity', 'Cast', 'Neg', 'Softmax', 'BatchNormalization']);
const BROADCASTING = new Set(['Add', 'Sub', 'Mul', 'Div', 'Where', 'Pow', 'PRelu']);

function isFlat(operation: Operation): boolean {
  if (operation.type !== 'Cast') return FLAT.has(operation.type);
  const to = operation.number('to', 0);
  return !isFloat(elementType(to)) && !HALF_PRECISION.includes(to);
}

/** What can be told of a program's values without running it, when `at` is varied. */
export function traceFlow(program: Program, at: string) {
  const varying = new Set([at]);
  const gates = new Set<string>();
  const constants = constantsOf(program);
  const dimsOf = (value: string) => constants.get(value)?.dims.map(Number);
  /** Values known to have one shape map to the first of them. */
  const shapes = new Map<string, string>();
  const shapeOf = (value: string) => shapes.get(value) ?? value;

  for (const operation of program.operations) {
    const { type, inputs, outputs } = operation;
    const [result] = outputs;
    const shaped = BROADCASTING.has(type)
      ? inputs.filter((input) => dimsOf(input)?.length !== 0)
      : inputs.slice(0, SHAPE_KEEPING.has(type) ? 1 : 0);
    if (new Set(shaped.map(shapeOf)).size === 1) shapes.set(result, shapeOf(shaped[0]));

    const causes = readsOf(operation).filter((name) => varying.has(name));
    if (causes.length === 0 || isFlat(operation)) continue;
    for (const output of outputs) if (output) varying.add(output);
    const passesOn = !WEIGHTED.has(type) && causes.every((name) => gates.has(name));
    if (GATES.has(type) || passesOn) gates.add(result);
  }
  return {
    varies: (value: string) => varying.has(value),
    isGate: (value: string) => gates.has(value),
    sameShape: (a: string, b: string) => shapeOf(a) === shapeOf(b),
    dimsOf,
  };
}
