import { InputError } from '../errors';
import { momentsOf } from '../stats/moments';
import type { Column } from '../table/table';
import { tidyLevels } from '../table/tidy';
import { setBy } from '../settings';

/** One column's part in the distance between two people. */
export interface DistanceTerm {
  readonly column: string;
  readonly weight: number;
  /** The difference in a number that counts as 1. Null for a category, where any difference does. */
  readonly unit: number | null;
}

/** People as points. Those who are alike in every column share one. */
export interface Space {
  readonly terms: readonly DistanceTerm[];
  /** Point by point. The first `numbers` coordinates are scaled numbers, and the rest category codes. */
  readonly points: Float64Array;
  readonly width: number;
  readonly numbers: number;
  /** Per category coordinate, what a mismatch adds to the squared distance. */
  readonly mismatch: Float64Array;
  readonly pointOfRow: Int32Array;
  readonly count: number;
}

export interface WeightedColumn {
  readonly column: Column;
  readonly weight: number;
}

/** Lays the coordinates out point by point, keeping one point for equal rows. */
function distinctPoints(axes: readonly ArrayLike<number>[], rowCount: number) {
  const width = axes.length;
  const points = new Float64Array(rowCount * width);
  const pointOfRow = new Int32Array(rowCount);
  const factors = axes.map((_, axis) => Math.sin(axis + 1));
  const pointOfHash = new Map<number, number>();
  let count = 0;
  for (let row = 0; row < rowCount; row++) {
    let hash = 0;
    for (let axis = 0; axis < width; axis++)
      hash += factors[axis] * (points[count * width + axis] = axes[axis][row]);
    const twin = pointOfHash.get(hash);
    if (twin !== undefined && axes.every((values, axis) => values[row] === points[twin * width + axis]))
      pointOfRow[row] = twin;
    else pointOfHash.set(hash, (pointOfRow[row] = count++));
  }
  return { points: points.subarray(0, count * width), width, pointOfRow, count };
}

/**
 * distance² = Σ (weight × difference)². Numbers differ in standard deviations, or as they are with
 * `rawUnits`; categories by 0 or 1. A missing number sits at the mean, and differs by 1 from any present.
 */
export function spaceOf(
  columns: readonly WeightedColumn[],
  rowCount: number,
  rawUnits: boolean,
  people?: Float64Array,
): Space {
  const numbers: Float64Array[] = [];
  const categories: { codes: ArrayLike<number>; weight: number }[] = [];
  const terms = columns.map(({ column, weight }): DistanceTerm => {
    if (column.kind === 'category') {
      categories.push({ codes: tidyLevels(column)!.codes, weight });
      return { column: column.name, weight, unit: null };
    }
    const { values } = column;
    if (values.includes(Infinity) || values.includes(-Infinity))
      throw new InputError(
        `"${column.name}" has an infinite value, so it gives no distance. Leave it out${setBy('distance')}.`,
      );
    const { mean, variance } = momentsOf(values, { people });
    const unit = rawUnits ? 1 : Math.sqrt(variance) || 1;
    numbers.push(values.map((value) => (weight * (value - mean)) / unit || 0));
    if (values.includes(NaN)) categories.push({ codes: values.map((value) => +Number.isNaN(value)), weight });
    return { column: column.name, weight, unit };
  });
  return {
    terms,
    ...distinctPoints([...numbers, ...categories.map(({ codes }) => codes)], rowCount),
    numbers: numbers.length,
    mismatch: Float64Array.from(categories, ({ weight }) => weight ** 2),
  };
}
