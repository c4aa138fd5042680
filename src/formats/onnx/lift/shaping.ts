import { MAX_INPUTS } from '../../booster/validate';
import type { Operation } from '../graph';
import type { Term, Terms, Traced } from './values';

export const MAX_TERMS = 10 * MAX_INPUTS;

const product = (sizes: readonly number[]) => sizes.reduce((a, b) => a * b, 1);

const flat = (terms: readonly Term[]): Terms => ({ kind: 'terms', shape: [terms.length], terms });

/** Whether a row's elements all lie along this axis, which counts the batch as 0. */
function spansRow({ shape, terms }: Terms, axis: number): boolean {
  return axis !== 0 && shape.at(axis > 0 ? axis - 1 : axis) === terms.length;
}

function pick(source: Terms, axis: number, indices: readonly number[]): Traced {
  const terms = indices.flatMap((index) => source.terms.at(index) ?? []);
  if (!spansRow(source, axis) || terms.length !== indices.length) return undefined;
  return { kind: 'terms', terms, shape: source.shape.with(axis > 0 ? axis - 1 : axis, terms.length) };
}

function concatenate(parts: readonly Traced[], axis: number): Traced {
  if (!parts.every((part) => part?.kind === 'terms') || !parts.every((part) => spansRow(part, axis)))
    return undefined;
  if (parts.reduce((sum, { terms }) => sum + terms.length, 0) > MAX_TERMS) return undefined;
  const terms = parts.flatMap((part) => part.terms);
  return { kind: 'terms', terms, shape: parts[0].shape.with(axis > 0 ? axis - 1 : axis, terms.length) };
}

/** Operators that move a row's elements without changing them. */
export function traceShaping(operation: Operation, source: Terms, operands: readonly Traced[]): Traced {
  const list = (position: number, attribute = '') => {
    const operand = operands[position];
    return operand?.kind === 'constant' ? operand.cells.map(Number) : operation.numbers(attribute);
  };
  switch (operation.type) {
    case 'Flatten':
    case 'Squeeze':
    case 'Unsqueeze':
      return flat(source.terms);
    case 'Reshape': {
      const shape = list(1).slice(1);
      return shape.length > 1 && product(shape) === source.terms.length
        ? { ...source, shape }
        : flat(source.terms);
    }
    case 'Concat':
      return concatenate(operands, operation.number('axis', 0));
    case 'FeatureVectorizer':
      return concatenate(
        operands.map((part) => (part?.kind === 'terms' ? flat(part.terms) : undefined)),
        -1,
      );
    case 'ArrayFeatureExtractor':
      return pick(source, -1, list(1));
    case 'Gather':
      return pick(source, operation.number('axis', 0), list(1));
    case 'Slice': {
      const [[start], [end], axes, [step = 1]] = [
        list(1, 'starts'),
        list(2, 'ends'),
        list(3, 'axes'),
        list(4),
      ];
      return axes.length === 1 && step === 1
        ? pick(source, axes[0], [...source.terms.keys()].slice(start, end))
        : undefined;
    }
    default:
      return undefined;
  }
}
