// Between a table's columns and the features that a network's first layer reads.
import { InputError } from '../../errors';
import { encodeFinite } from '../../model/features';
import type { Feature } from '../../model/model';
import { sumOf } from '../../stats/sums';
import type { Table } from '../../table/table';

export function pointsOfRows(features: readonly Feature[], rows: Table): Float32Array[] {
  const columns = encodeFinite(features, rows);
  const missing = columns.findIndex((values) => values.includes(NaN));
  if (missing >= 0) {
    const { name } = rows.columns[features[missing].input];
    throw new InputError(`Column "${name}" has missing values, and a gradient cannot be taken at those.`);
  }
  return Array.from({ length: rows.rowCount }, (_, row) => {
    const point = new Float32Array(columns.length);
    for (let i = 0; i < point.length; i++) point[i] = columns[i][row];
    return point;
  });
}

export function meanPoint(points: readonly Float32Array[], weights?: Float64Array): Float32Array {
  const total = weights ? sumOf(weights) : points.length;
  return points[0].map(
    (_, i) => points.reduce((sum, point, row) => sum + (weights?.[row] ?? 1) * point[i], 0) / total,
  );
}

/** Wide enough to stand clear of float32 rounding, and exact for the scalers, which are linear. */
const STEP_SHARE = 1 / 128;

/**
 * `[feature][row]`: how far a feature moves for one unit of its column, which turns a gradient by features
 * into one by columns. A category has no unit, so its features keep their own.
 */
export function featureSlopes(
  features: readonly Feature[],
  rows: Table,
  categorical: readonly boolean[],
): Float64Array[] {
  const encoded = encodeFinite(features, rows);
  return features.map(({ input, encode }, i) => {
    const column = rows.columns[input];
    if (categorical[input] || column.kind !== 'numeric' || !encode) return encoded[i].map(() => 1);
    return column.values.map((value, row) => {
      // An imputed value does not move with the column.
      if (Number.isNaN(value)) return 0;
      // Whole numbers step by whole numbers, since the input may take no others.
      const step = Number.isInteger(value)
        ? Math.ceil(Math.max(1, Math.abs(value) * STEP_SHARE))
        : Math.abs(value) * STEP_SHARE;
      return Math.abs(encode(value + step) - encoded[i][row]) / step;
    });
  });
}

export function sumByColumn(
  features: readonly Feature[],
  values: Float32Array,
  columnCount: number,
): number[] {
  const sums = new Array<number>(columnCount).fill(0);
  features.forEach(({ input }, i) => (sums[input] += values[i]));
  return sums;
}
