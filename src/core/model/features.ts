import { InputError } from '../errors';
import { remember } from '../maps';
import { cellNumber } from '../table/cells';
import type { Cell, Table } from '../table/table';
import { columnMapper } from './cell-maps';
import type { Feature } from './model';
import { packForest } from './packed-forest';
import type { TreeEnsemble } from './trees';

/** For encoders and steps that do arithmetic on a cell. */
export function requireNumber(cell: Cell): number {
  const number = cellNumber(cell);
  if (number === undefined) throw new InputError(`The model needs a number where the data has "${cell}".`);
  return number;
}

/** As `encodeFeatures`, for a model that multiplies its features, as trees do not. */
export function encodeFinite(features: readonly Feature[], rows: Table): Float64Array[] {
  const encoded = encodeFeatures(features, rows);
  const at = encoded.findIndex(hasInfinity);
  if (at < 0) return encoded;
  throw new InputError(
    `"${rows.columns[features[at].input].name}" gives the model an infinite value, as dividing by 0 or the log of 0 does. This model cannot score that.`,
  );
}

/** One array of values per feature. They may share memory with `rows`. */
export const encodeFeatures = (features: readonly Feature[], rows: Table): Float64Array[] =>
  features.map(encoderFor(rows));

function encoderFor(rows: Table): (feature: Feature) => Float64Array {
  const mapped = columnMapper();
  return ({ input, encode }) => {
    const column = rows.columns[input];
    const encoded = column.kind === 'numeric' && !encode ? column : mapped(column, encode ?? requireNumber);
    if (encoded.kind !== 'numeric') throw new Error('A feature encoder returned text.');
    return encoded.values;
  };
}

const NO_VALUES = new Float64Array();
const testedFeatures = new WeakMap<TreeEnsemble, Int32Array>();

/** As `encodeFeatures`, with no values for the features that no split tests, as most of a wide encoding's are. */
export function encodeTested(features: readonly Feature[], trees: TreeEnsemble, rows: Table): Float64Array[] {
  // In order, so that an encoding's columns follow one another.
  const tested = remember(testedFeatures, trees, () =>
    Int32Array.from(packForest(trees).columns, ({ feature }) => feature).sort(),
  );
  const [encoded, encode] = [new Array<Float64Array>(features.length).fill(NO_VALUES), encoderFor(rows)];
  for (const at of tested) encoded[at] = encode(features[at]);
  return encoded;
}

/** A zero that a sparse matrix holds, so that XGBoost does not take it for missing. In float32 it is zero again. */
export const STORED_ZERO = -1e-300;

function hasInfinity(values: Float64Array): boolean {
  for (let row = 0; row < values.length; row++) if (Math.abs(values[row]) === Infinity) return true;
  return false;
}
