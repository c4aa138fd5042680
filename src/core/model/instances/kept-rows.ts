// Models that keep training rows, and score a row by setting it against each of them.
import { InputError } from '../../errors';
import { remember } from '../../maps';
import type { Table } from '../../table/table';
import { blackBoxModel } from '../black-box';
import { encodeFinite } from '../features';
import { kernelLender, kernelModel, type Address, type Kernel, type KernelModel } from '../kernel';
import type { Model } from '../model';
import { KERNEL } from './kernel.generated';

export interface KeptRows {
  readonly count: number;
  readonly width: number;
  /** Row by row. */
  readonly values: Float64Array;
}

export interface Exports {
  findInBoxes(...numbers: number[]): void;
  findNearest(...numbers: number[]): void;
  kernelSums(...numbers: number[]): void;
}

/** In place of a Minkowski distance's power, for the dot product. */
export const PRODUCT = 0;

export interface Comparison {
  readonly rows: KeptRows;
  readonly power: number;
  /** The rows that the kernel holds, if not each once and in order. */
  readonly order?: ArrayLike<number>;
  /** Sums are to be taken feature by feature, with no shortcut. */
  readonly sumsInOrder?: boolean;
  /** What else the kernel's method reads. */
  readonly extras: Float64Array;
}

const kernels = kernelLender<Exports>(KERNEL);

/** The kernel reads this far past the last row. */
const OVERRUN = 8;
const PAIRS_PER_BLOCK = 2 ** 23;
const MOST_BLOCK_CELLS = 2 ** 16;
const CYCLES_PER_PAIR = 20;
/** Larger values would lose digits when their squares are multiplied out. */
const MOST_SHORTCUT_VALUE = 1000;

/** The value of most rows, such as a dummy's zero however it was scaled. NaN where there is none. */
function usualValue(column: Float64Array): number {
  // Boyer and Moore's majority vote.
  let candidate = NaN;
  let lead = 0;
  for (let row = 0; row < column.length; row++) {
    const value = column[row];
    if (Math.abs(value) > MOST_SHORTCUT_VALUE) return NaN;
    if (lead === 0) candidate = value;
    lead += value === candidate ? 1 : -1;
  }
  let matches = 0;
  for (let row = 0; row < column.length; row++) if (column[row] === candidate) matches++;
  return 2 * matches > column.length ? candidate : NaN;
}

/** Each row is measured once against the usual values, so that a query pays only for the features where it departs. */
function packed({ rows, power, order, sumsInOrder, extras }: Comparison): KernelModel {
  const [{ width, values }, count] = [rows, order?.length ?? rows.count];
  const columns = new Float64Array(count * width + OVERRUN);
  for (let place = 0; place < count; place++) {
    const start = (order?.[place] ?? place) * width;
    for (let feature = 0; feature < width; feature++)
      columns[feature * count + place] = values[start + feature];
  }
  const atUsual = new Float64Array(count + OVERRUN);
  const usual = new Float64Array(width).map((_, feature) => {
    const column = columns.subarray(feature * count, (feature + 1) * count);
    const common = !sumsInOrder && (power === 2 || power === PRODUCT) ? usualValue(column) : NaN;
    if (Number.isNaN(common)) return power === PRODUCT ? 0 : NaN;
    for (let row = 0; row < count; row++)
      atUsual[row] += power === PRODUCT ? common * column[row] : (common - column[row]) ** 2;
    return common;
  });
  return kernelModel(Float64Array.of(count, width, power), columns, usual, atUsual, extras);
}

const packedComparisons = new WeakMap<Comparison, KernelModel>();

/** `score` is handed a kernel that holds the kept rows, and the place in it of a block of queries, row by row. */
export function keptRowsModel(
  parts: Omit<Model, 'predict'>,
  comparison: Comparison,
  score: (kernel: Kernel<Exports>, queries: Address, queryCount: number) => Float64Array,
): Model {
  const { count, width } = comparison.rows;
  const features = parts.inputs.map((_, input) => ({ input }));
  const blockRows = Math.ceil(Math.min(PAIRS_PER_BLOCK / count, MOST_BLOCK_CELLS / width));
  return blackBoxModel({ ...parts, rowCycles: count * CYCLES_PER_PAIR }, blockRows, (block: Table) => {
    const queries = new Float64Array(block.rowCount * width);
    encodeFinite(features, block).forEach((column, feature) => {
      for (let row = 0; row < column.length; row++) queries[row * width + feature] = column[row];
    });
    if (queries.includes(NaN))
      throw new InputError('The data has missing values, and this model has no imputer for them.');
    const kernel = kernels.borrow(remember(packedComparisons, comparison, () => packed(comparison)));
    const scores = score(kernel, kernel.put(queries), block.rowCount);
    kernels.giveBack(kernel);
    return scores;
  });
}
