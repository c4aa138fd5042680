import { UNWATCHED } from '../../core/job';
import type { Link } from '../../core/model/link';
import type { Model } from '../../core/model/model';
import { sliceRows, type Table } from '../../core/table/table';

const BLOCK_ROWS = 1024;

/** The same model without its structure, for boosters whose margins are not a sum over single-column splits. */
export function withOwnMargins(model: Model, link: Link, marginsOf: (rows: Table) => Float64Array): Model {
  const width = model.outputCount;
  return {
    ...model,
    structure: undefined,
    async predict(rows, job = UNWATCHED) {
      const scores = new Float64Array(rows.rowCount * width);
      for (let start = 0; start < rows.rowCount; start += BLOCK_ROWS) {
        const block = sliceRows(rows, start, start + BLOCK_ROWS);
        const margins = marginsOf(block);
        const marginCount = margins.length / block.rowCount;
        for (let row = 0; row < block.rowCount; row++) {
          const at = (start + row) * width;
          link(margins.subarray(row * marginCount, (row + 1) * marginCount), scores.subarray(at, at + width));
        }
        job.progress((start + block.rowCount) / rows.rowCount);
        await job.checkpoint();
      }
      return scores;
    },
  };
}
