import type { LinearForm } from '../../../core/model/linear';
import type { Structure } from '../../../core/model/model';
import { mergeMargins } from '../../booster/objective';
import type { Operation } from '../graph';
import type { TreeTable } from '../tree-table';
import { broadcast } from './arithmetic';
import { absorbScalers } from './linear';
import { categoricalFeatures, liftTrees } from './trees';
import { featureOf, type Head, type Terms, type Traced } from './values';

type Predictor = Structure['predictor'];

/** `TreeEnsemble` numbers the transforms that the other operators name. */
const TRANSFORMS = new Map<string, Head['transform']>([
  ['NONE', 'NONE'],
  ['0', 'NONE'],
  ['SOFTMAX', 'SOFTMAX'],
  ['1', 'SOFTMAX'],
  ['LOGISTIC', 'LOGISTIC'],
  ['2', 'LOGISTIC'],
]);

/** `byOutput`: each output's weights are stored together, rather than each feature's. */
function linearForm(
  matrix: readonly number[],
  intercepts: readonly number[],
  featureCount: number,
  byOutput: boolean,
) {
  const length = matrix.length / featureCount;
  if (!Number.isInteger(length) || length === 0) return undefined;
  const weights = Array.from({ length }, (_, output) =>
    Float64Array.from(
      { length: featureCount },
      (_, i) => matrix[byOutput ? output * featureCount + i : i * length + output],
    ),
  );
  const base = Float64Array.from(weights, (_, output) => broadcast(intercepts, output) ?? 0);
  return { kind: 'linear', base, weights } satisfies LinearForm;
}

const numbersOf = (operand: Traced) => (operand?.kind === 'constant' ? operand.cells.map(Number) : []);

function liftLinear(
  operation: Operation,
  featureCount: number,
  operands: readonly Traced[],
): LinearForm | undefined {
  if (operation.type === 'LinearClassifier' || operation.type === 'LinearRegressor') {
    return linearForm(operation.numbers('coefficients'), operation.numbers('intercepts'), featureCount, true);
  }
  if (operation.type !== 'MatMul' && operation.type !== 'Gemm') return undefined;
  const matrix = numbersOf(operands[1]).map((weight) => weight * operation.number('alpha', 1));
  const intercepts = numbersOf(operands[2]).map((intercept) => intercept * operation.number('beta', 1));
  return linearForm(matrix, intercepts, featureCount, operation.number('transB', 0) === 1);
}

/** Tree ensembles and linear maps. */
export function startHead(
  operation: Operation,
  { terms }: Terms,
  operands: readonly Traced[],
  trees?: TreeTable,
): Traced {
  const transform = TRANSFORMS.get(operation.text('post_transform', 'NONE'));
  if (!transform) return undefined;
  if (!trees) {
    const form = liftLinear(operation, terms.length, operands);
    return form && { kind: 'head', transform, ...absorbScalers(terms, form) };
  }
  // Equality has to be tested on the rounded value. Thresholds allow for the rounding themselves.
  const matched = categoricalFeatures(operation, trees);
  const features = terms.map((term, i) => featureOf(matched.has(i) ? { ...term, untouched: false } : term));
  const predictor = liftTrees(operation, trees, terms);
  return predictor && { kind: 'head', transform, features, predictor };
}

function rescaled(predictor: Predictor, factor: number, shifts: readonly number[] = [0]): Predictor {
  const base = predictor.base.map((value, i) => value * factor + broadcast(shifts, i));
  return predictor.kind === 'linear'
    ? {
        ...predictor,
        base,
        weights: predictor.weights.map((weights) => weights.map((weight) => weight * factor)),
      }
    : { ...predictor, base, leafValues: predictor.leafValues.map((value) => value * factor) };
}

/** What exporters put after a predictor. */
export function continueHead({ type }: Operation, head: Head, operands: readonly Traced[]): Traced {
  const constants = operands.flatMap(numbersOf);
  if (['Cast', 'Reshape', 'Flatten', 'Squeeze', 'Unsqueeze'].includes(type)) return head;
  if (type === 'Normalizer') {
    const rescales = head.transform === 'LOGISTIC' && head.predictor.base.length > 2;
    return rescales ? { ...head, transform: 'NORMALIZED_LOGISTIC' } : head;
  }
  const scales = constants.length === 1 && (type === 'Mul' || (type === 'Div' && operands[0] === head));
  if (scales && constants[0] === 1) return head;
  const factor = type === 'Mul' ? constants[0] : 1 / constants[0];
  if (scales && head.transform === 'EXP')
    return { ...head, predictor: rescaled(head.predictor, 1, [Math.log(factor)]) };
  if (
    ['ArrayFeatureExtractor', 'Gather'].includes(type) &&
    constants.join() === '1' &&
    head.predictor.base.length === 2
  ) {
    return { ...head, predictor: secondClassMargin(head, head.transform === 'SOFTMAX') };
  }
  if (head.transform === 'LOGISTIC' && head.predictor.base.length === 1) {
    // Both classes' probabilities, as [1 - p, p].
    if (type === 'Sub' && constants.join() === '1' && operands[1] === head)
      return { ...head, predictor: rescaled(head.predictor, -1) };
    if (type === 'Concat' && operands.length === 2) return operands[1];
  }
  if (head.transform !== 'NONE') return undefined;
  if (scales) return { ...head, predictor: rescaled(head.predictor, factor) };
  if (type === 'Add' && constants.length > 0)
    return { ...head, predictor: rescaled(head.predictor, 1, constants) };
  if (type === 'Sigmoid') return { ...head, transform: 'LOGISTIC' };
  if (type === 'Softmax' || type === 'LogSoftmax') return { ...head, transform: 'SOFTMAX' };
  return type === 'Exp' ? { ...head, transform: 'EXP' } : undefined;
}

/** A binary model's one margin, for its second class. */
export function secondClassMargin({ predictor }: Head, softmax: boolean): Predictor {
  return predictor.base.length === 2 ? mergeMargins(predictor, softmax ? -1 : 0, 1) : predictor;
}
