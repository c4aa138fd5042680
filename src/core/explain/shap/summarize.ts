import type { Job } from '../../job';
import { rowBlocks } from '../../table/blocks';
import type { Table } from '../../table/table';
import type { ShapSummary, SummaryOptions } from './types';

const BLOCK_VALUES = 2 ** 18;

/** Keeps the weighted sums of a summary, so that no row's values need be kept. */
export class Summarizer {
  private readonly inputCount: number;
  private readonly absolute: Float64Array;
  private readonly groups: { codes: Int32Array; sums: Float64Array; weights: Float64Array }[];
  private totalWeight = 0;
  private rowsUsed = 0;

  constructor(
    rows: Table,
    private readonly options: SummaryOptions,
  ) {
    this.inputCount = rows.columns.length;
    this.absolute = new Float64Array(this.inputCount);
    this.groups = (options.groupings ?? []).map(({ codes, count }) => ({
      codes,
      sums: new Float64Array(count * this.inputCount),
      weights: new Float64Array(count),
    }));
  }

  /** Takes the values of the rows from `start`. */
  add(start: number, values: Float64Array): void {
    const { inputCount, absolute } = this;
    const rowCount = values.length / inputCount;
    const rowWeights =
      this.options.weights?.subarray(start, start + rowCount) ?? new Float64Array(rowCount).fill(1);
    for (let row = 0; row < rowCount; row++) this.totalWeight += rowWeights[row];
    for (let i = 0; this.options.meanAbs && i < inputCount; i++) {
      let sum = 0;
      for (let row = 0; row < rowCount; row++)
        sum += rowWeights[row] * Math.abs(values[row * inputCount + i]);
      absolute[i] += sum;
    }
    for (const { codes, sums, weights } of this.groups) {
      for (let row = 0; row < rowCount; row++) {
        const weight = rowWeights[row];
        const group = codes[start + row];
        weights[group] += weight;
        for (let i = 0; i < inputCount; i++)
          sums[group * inputCount + i] += weight * values[row * inputCount + i];
      }
    }
    this.rowsUsed += rowCount;
  }

  finish(): Omit<ShapSummary, 'exact' | 'base'> {
    return {
      meanAbs: this.options.meanAbs ? this.absolute.map((sum) => sum / this.totalWeight) : undefined,
      groupMeans: this.groups.map(({ sums, weights }) =>
        sums.map((sum, cell) => sum / weights[Math.floor(cell / this.inputCount)]),
      ),
      rowsUsed: this.rowsUsed,
    };
  }
}

/** Summarises every row's values, holding one block of them at a time. */
export async function summarizeBlocks(
  rows: Table,
  options: SummaryOptions,
  valuesOf: (block: Table) => Float64Array | Promise<Float64Array>,
  job: Job,
): Promise<Omit<ShapSummary, 'exact' | 'base'>> {
  const summarizer = new Summarizer(rows, options);
  const blockRows = Math.ceil(BLOCK_VALUES / rows.columns.length);
  for (const { start, rows: block } of rowBlocks(rows, blockRows)) {
    summarizer.add(start, await valuesOf(block));
    job.progress((start + block.rowCount) / rows.rowCount);
    await job.checkpoint();
  }
  return summarizer.finish();
}
