import type { Job } from '../job';
import type { Table } from '../table/table';
import { binColumn, type BinnedColumn } from './bins';

/** Each example, and each bin of a histogram, holds two numbers: gradient and hessian. */
export const SLOT = 2;

const COMMON_SHARE = 0.1;

export interface Totals {
  readonly gradient: number;
  readonly hessian: number;
}

/**
 * The examples' bins, laid out for summing. Each example lists only the bins that are not their column's
 * commonest, often under half; the commonest bin is then what remains of the node's totals.
 */
export interface BinnedExamples {
  /** `bins` is by example here, not by table row. */
  readonly columns: readonly BinnedColumn[];
  /** Where each column starts in a histogram, then the histogram's length. */
  readonly offsets: Int32Array;
  /** -1 where no bin is common enough to leave out. */
  readonly commonSlots: Int32Array;
  /** Where each example starts in `slots`, then their end. */
  readonly starts: Uint32Array;
  readonly slots: Uint16Array | Int32Array;
}

export async function binExamples(table: Table, rows: Int32Array, job: Job): Promise<BinnedExamples> {
  const columns: BinnedColumn[] = [];
  const offsets = new Int32Array(table.columns.length + 1);
  const commonSlots = new Int32Array(table.columns.length);
  let slotCount = 0;
  for (const [at, column] of table.columns.entries()) {
    const whole = binColumn(column);
    const { bins, counts } = pickBins(whole, rows);
    const common = counts.indexOf(Math.max(...counts));
    columns.push({ ...whole, bins });
    const isCommon = counts[common] > rows.length * COMMON_SHARE;
    commonSlots[at] = isCommon ? offsets[at] + common * SLOT : -1;
    offsets[at + 1] = offsets[at] + whole.binCount * SLOT;
    slotCount += rows.length - (isCommon ? counts[common] : 0);
    await job.checkpoint();
  }
  const slots = offsets[columns.length] <= 0x10000 ? new Uint16Array(slotCount) : new Int32Array(slotCount);
  const examples = { columns, offsets, commonSlots, starts: new Uint32Array(rows.length + 1), slots };
  listSlots(examples);
  return examples;
}

function pickBins({ bins: all, binCount }: BinnedColumn, rows: Int32Array) {
  const bins = new Uint8Array(rows.length);
  const counts = new Int32Array(binCount);
  for (let at = 0; at < rows.length; at++) counts[(bins[at] = all[rows[at]])]++;
  return { bins, counts };
}

function listSlots({ columns, offsets, commonSlots, starts, slots }: BinnedExamples): void {
  const bins = columns.map((column) => column.bins);
  let count = 0;
  for (let example = 0; example + 1 < starts.length; example++) {
    for (let column = 0; column < bins.length; column++) {
      const slot = offsets[column] + bins[column][example] * SLOT;
      if (slot !== commonSlots[column]) slots[count++] = slot;
    }
    starts[example + 1] = count;
  }
}

/** Completes a histogram of the listed `slots`. */
export function fillCommonBins(
  histogram: Float64Array,
  { offsets, commonSlots }: BinnedExamples,
  totals: Totals,
) {
  for (let column = 0; column < commonSlots.length; column++) {
    if (commonSlots[column] < 0) continue;
    let gradient = 0;
    let hessian = 0;
    for (let at = offsets[column], end = offsets[column + 1]; at < end; at += SLOT) {
      gradient += histogram[at];
      hessian += histogram[at + 1];
    }
    histogram[commonSlots[column]] = totals.gradient - gradient;
    histogram[commonSlots[column] + 1] = totals.hessian - hessian;
  }
}

export function subtractHistogram(from: Float64Array, part: Float64Array): void {
  for (let at = 0, end = from.length | 0; at < end; at += SLOT) {
    from[at] -= part[at];
    from[at | 1] -= part[at | 1];
  }
}
