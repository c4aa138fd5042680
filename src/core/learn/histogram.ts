import type { Job } from '../job';
import type { Table } from '../table/table';
import { binColumn, type BinnedColumn } from './bins';

/** Each example, and each bin of a histogram, holds three numbers: gradient, hessian and size. */
export const SLOT = 3;

export interface Totals {
  readonly gradient: number;
  readonly hessian: number;
  readonly size: number;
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
    commonSlots[at] = offsets[at] + common * SLOT;
    offsets[at + 1] = offsets[at] + whole.binCount * SLOT;
    slotCount += rows.length - counts[common];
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

/** Sums the `gradients` of the examples in `members` by bin, and returns their totals. */
export function fillHistogram(
  histogram: Float64Array,
  examples: BinnedExamples,
  gradients: Float64Array,
  members: Int32Array,
): Totals {
  const { starts, slots } = examples;
  let gradientSum = 0;
  let hessianSum = 0;
  let sizeSum = 0;
  histogram.fill(0);
  for (let at = 0; at < members.length; at++) {
    const example = members[at];
    const gradient = gradients[example * SLOT];
    const hessian = gradients[example * SLOT + 1];
    const size = gradients[example * SLOT + 2];
    gradientSum += gradient;
    hessianSum += hessian;
    sizeSum += size;
    for (let next = starts[example] | 0, end = starts[example + 1] | 0; next < end; next++) {
      const slot = slots[next];
      histogram[slot] += gradient;
      histogram[slot + 1] += hessian;
      histogram[slot + 2] += size;
    }
  }
  fillCommonBins(histogram, examples, [gradientSum, hessianSum, sizeSum]);
  return { gradient: gradientSum, hessian: hessianSum, size: sizeSum };
}

function fillCommonBins(histogram: Float64Array, { offsets, commonSlots }: BinnedExamples, totals: number[]) {
  for (let column = 0; column < commonSlots.length; column++) {
    for (let part = 0; part < SLOT; part++) {
      let rest = totals[part];
      for (let at = offsets[column] + part; at < offsets[column + 1]; at += SLOT) rest -= histogram[at];
      histogram[commonSlots[column] + part] = rest;
    }
  }
}

export function subtractHistogram(from: Float64Array, part: Float64Array): void {
  for (let at = 0; at < from.length; at++) from[at] -= part[at];
}
