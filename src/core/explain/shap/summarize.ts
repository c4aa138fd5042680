import type { Job } from '../../job';
import { sliceRows, type Table } from '../../table/table';
import type { ShapSummary, SummaryOptions } from './types';

const BLOCK_VALUES = 2 ** 18;

/** Turns sums per group and input into means. */
export function groupMeansOf(sums: Float64Array[], inputCount: number, options: SummaryOptions) {
  return (options.groupings ?? []).map(({ codes, count }, grouping) => {
    const totals = new Float64Array(count);
    for (let row = 0; row < codes.length; row++) totals[codes[row]] += options.weights?.[row] ?? 1;
    return sums[grouping].map((sum, cell) => sum / totals[Math.floor(cell / inputCount)]);
  });
}

export const totalWeight = (rows: Table, weights?: Float64Array): number =>
  weights ? weights.reduce((sum, weight) => sum + weight, 0) : rows.rowCount;

/** Summarises every row's values, holding one block of them at a time. */
export async function summarizeBlocks(
  rows: Table,
  options: SummaryOptions,
  valuesOf: (block: Table) => Float64Array | Promise<Float64Array>,
  job: Job,
): Promise<Omit<ShapSummary, 'base'>> {
  const { weights, groupings = [] } = options;
  const inputCount = rows.columns.length;
  const absolute = new Float64Array(inputCount);
  const sums = groupings.map(({ count }) => new Float64Array(count * inputCount));
  const blockRows = Math.ceil(BLOCK_VALUES / inputCount);
  for (let start = 0; start < rows.rowCount; start += blockRows) {
    const block = sliceRows(rows, start, start + blockRows);
    const values = await valuesOf(block);
    for (let row = 0; row < block.rowCount; row++) {
      const weight = weights?.[start + row] ?? 1;
      const from = row * inputCount;
      for (let i = 0; i < inputCount; i++) absolute[i] += weight * Math.abs(values[from + i]);
      for (let grouping = 0; grouping < groupings.length; grouping++) {
        const to = groupings[grouping].codes[start + row] * inputCount;
        for (let i = 0; i < inputCount; i++) sums[grouping][to + i] += weight * values[from + i];
      }
    }
    job.progress((start + block.rowCount) / rows.rowCount);
    await job.checkpoint();
  }
  const total = totalWeight(rows, weights);
  return {
    meanAbs: options.meanAbs ? absolute.map((sum) => sum / total) : undefined,
    groupMeans: groupMeansOf(sums, inputCount, options),
    rowsUsed: rows.rowCount,
  };
}
