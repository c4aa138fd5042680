import { quietly, type Job } from '../../../job';
import { sliceRows, type Table } from '../../../table/table';
import { checkAdditivity } from '../additivity';
import { explainedOutputs, type ExplainedMargin } from '../margin';
import { Summarizer } from '../summarize';
import type { SummaryOptions } from '../types';
import type { Schedule } from './schedule';
import { attributionWidth } from './tasks';

/** A summary returns no outputs, so it predicts only this many rows of each block to check them. */
const CHECKED_ROWS = 256;

/** Exact, at a cost of rows plus background for every leaf. */
export function byPatterns(schedule: Schedule, margin: ExplainedMargin) {
  const { inputCount } = margin;
  return {
    async attribute(rows: Table, pairs: boolean, job: Job) {
      const width = attributionWidth(inputCount, pairs);
      const values = new Float64Array(rows.rowCount * width);
      for await (const block of schedule.blocks(rows, pairs, job))
        values.set(block.values, block.start * width);
      const outputs = await explainedOutputs(margin, rows, quietly(job));
      return { base: await schedule.base(job), outputs, values, errors: undefined };
    },

    async summary(rows: Table, options: SummaryOptions, job: Job) {
      const summarizer = new Summarizer(rows, options);
      for await (const block of schedule.blocks(rows, false, job)) {
        summarizer.add(block.start, block.values);
        const outputs = await explainedOutputs(margin, sliceRows(block.rows, 0, CHECKED_ROWS), quietly(job));
        const checked = block.values.subarray(0, CHECKED_ROWS * inputCount);
        checkAdditivity(await schedule.base(job), checked, outputs);
      }
      return { exact: true, base: await schedule.base(job), ...summarizer.finish() };
    },
  };
}
