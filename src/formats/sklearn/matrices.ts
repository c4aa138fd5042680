import type { KeptRows } from '../../core/model/instances/kept-rows';
import type { ModelInput } from '../../core/model/model';
import { NeedsPython } from '../needs-python';
import { corrupt } from '../pickle/limits';
import { NdArray } from '../pickle/ndarray';
import type { PyObject } from '../pickle/values';
import { unsupportedOption } from './objects';

const MOST_CELLS = 50_000_000;

/** An attribute that is an array of two dimensions, or a CSR matrix, whose zeros are then written out. */
export function matrixOf(owner: PyObject, attribute: string): KeptRows {
  const given = owner.require(attribute);
  const sparse = given instanceof NdArray ? undefined : owner.object(attribute);
  if (sparse && !sparse.type.name.startsWith('csr_')) throw unsupportedOption(owner, attribute);
  const shape = sparse ? sparse.numbers('_shape') : owner.array(attribute).shape;
  const [count, width] = shape;
  if (shape.length !== 2 || ![count, width].every((side) => Number.isInteger(side) && side > 0))
    throw corrupt(`${attribute} of ${owner.type.name} is no matrix`);
  if (count * width > MOST_CELLS)
    throw new NeedsPython(`a ${owner.type.name} that keeps over ${MOST_CELLS / 1e6} million numbers`);
  if (!sparse) return { count, width, values: owner.numbers(attribute) };
  const [starts, columns, data] = [
    sparse.numbers('indptr', count + 1),
    ...['indices', 'data'].map((name) => sparse.numbers(name)),
  ];
  if (starts.some((start, row) => !(start >= (starts[row - 1] ?? 0) && start <= data.length)))
    throw corrupt('the rows of a sparse matrix overlap');
  const values = new Float64Array(count * width);
  for (let row = 0; row < count; row++)
    for (let at = starts[row]; at < starts[row + 1]; at++) values[row * width + columns[at]] += data[at];
  return { count, width, values };
}

/** The rows that a model keeps show the scale that it was trained on. */
export function withStatistics(
  inputs: readonly ModelInput[],
  { count, width, values }: KeptRows,
): ModelInput[] {
  const [sums, squares] = [new Float64Array(width), new Float64Array(width)];
  for (let start = 0; start < values.length; start += width)
    for (let feature = 0; feature < width; feature++) {
      sums[feature] += values[start + feature];
      squares[feature] += values[start + feature] ** 2;
    }
  return inputs.map((input, at) => {
    const mean = sums[at] / count;
    return {
      ...input,
      trainedOn: { mean, deviation: Math.sqrt(Math.max(squares[at] / count - mean ** 2, 0)) },
    };
  });
}
