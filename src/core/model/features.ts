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

/** As `encodeFeatures`, for a model that multiplies its features, as trees do not. */
export function encodeFinite(features: readonly Feature[], rows: Table): Float64Array[] {
  const encoded = encodeFeatures(features, rows);
  const at = encoded.findIndex((values) => values.includes(Infinity) || values.includes(-Infinity));
  if (at < 0) return encoded;
  throw new InputError(
    `"${rows.columns[features[at].input].name}" gives the model an infinite value, as dividing by 0 or the log of 0 does. This model cannot score that.`,
  );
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
