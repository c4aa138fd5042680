import { UNWATCHED } from '../job';
import { sliceRows, type Table } from '../table/table';
import type { Model } from './model';
import { rowCyclesOf } from './work';

/** A model without structure, which scores `blockRows` rows at a time and lets other work in between. */
export function blackBoxModel(
  parts: Omit<Model, 'predict'>,
  blockRows: number,
  predictBlock: (block: Table) => Float64Array | Promise<Float64Array>,
): Model {
  return {
    ...parts,
    rowCycles: rowCyclesOf(parts),
    structure: undefined,
    network: undefined,
    combining: undefined,
    reference: undefined,
    notesOn: undefined,
    async predict(rows, job = UNWATCHED) {
      const scores = new Float64Array(rows.rowCount * parts.outputCount);
      for (let start = 0; start < rows.rowCount; start += blockRows) {
        const block = sliceRows(rows, start, start + blockRows);
        scores.set(await predictBlock(block), start * parts.outputCount);
        job.progress((start + block.rowCount) / rows.rowCount);
        await job.checkpoint();
      }
      return scores;
    },
  };
}

/** Inside a black box a structure is of no use, and could no longer be checked against its own runtime. */
export const trustworthy = (model: Model): Model => model.reference ?? model;
