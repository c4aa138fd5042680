// What tree models do to their inputs before any tree sees them.
import { InputError } from '../../../core/errors';
import { requireNumber } from '../../../core/model/features';
import type { Feature } from '../../../core/model/model';
import type { Cell } from '../../../core/table/table';
import type { PyObject } from '../../pickle/values';
import { feed } from '../feed';
import { describeLane, keepLanes, rawFrame } from '../frame';
import { namedParts } from '../objects';
import { transform } from '../transformers';
import type { Outline, Reading } from './reading';

export const plainFeatures = ({ inputs }: Outline): Feature[] => inputs.map((_, input) => ({ input }));

/** For trees that scikit-learn will not run on missing values: any route would be our invention. */
export const gaplessFeatures = (estimator: PyObject, { inputs }: Outline): Feature[] =>
  inputs.map(({ name }, input) => ({
    input,
    encode(cell: Cell) {
      const value = requireNumber(cell);
      if (!Number.isNaN(value)) return value;
      throw new InputError(
        `${describeLane({ name })} has a missing value, and this ${estimator.type.name} has no imputer for it.`,
      );
    },
  }));

/** Puts the estimator's own encoder of categorical columns, if it has one, in front of its trees. */
export function withOwnEncoder(
  estimator: PyObject,
  reading: Reading,
  order: 'in place' | 'categories first',
) {
  if (!estimator.get('_preprocessor')) return reading;
  const names = reading.model.inputs.map(({ name }) => name);
  const frame = rawFrame(names);
  const isCategorical = estimator.numbers('is_categorical_', names.length);
  const encoder = namedParts(estimator.object('_preprocessor'), 'transformers_').at(0)?.part ?? null;
  const encoded = transform(
    encoder,
    keepLanes(frame, (column) => isCategorical[column] === 1),
  ).lanes;
  const lanes = [...encoded, ...keepLanes(frame, (column) => isCategorical[column] !== 1).lanes];
  if (order === 'in place') lanes.sort((a, b) => Number(a.source) - Number(b.source));
  return { ...reading, model: feed(names, lanes, reading.model) };
}
