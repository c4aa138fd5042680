import { InputError } from '../errors';
import { mapColumn } from '../table/build';
import { cellNumber } from '../table/cells';
import type { Cell, Table } from '../table/table';
import type { Feature } from './model';

/** For encoders and steps that do arithmetic on a cell. */
export function requireNumber(cell: Cell): number {
  const number = cellNumber(cell);
  if (number === undefined) throw new InputError(`The model needs a number where the data has "${cell}".`);
  return number;
}

/** One array of values per feature. They may share memory with `rows`. */
export function encodeFeatures(features: readonly Feature[], rows: Table): Float64Array[] {
  return features.map(({ input, encode }) => {
    const column = rows.columns[input];
    const encoded =
      column.kind === 'numeric' && !encode ? column : mapColumn(column, encode ?? requireNumber);
    if (encoded.kind !== 'numeric') throw new Error('A feature encoder returned text.');
    return encoded.values;
  });
}
