import { blackBoxModel } from '../../core/model/black-box';
import type { Link } from '../../core/model/link';
import type { Model } from '../../core/model/model';
import type { Table } from '../../core/table/table';

const BLOCK_ROWS = 1024;

/** The same model without its structure, for boosters whose margins are not a sum over single-column splits. */
export function withOwnMargins(model: Model, link: Link, marginsOf: (rows: Table) => Float64Array): Model {
  const width = model.outputCount;
  return blackBoxModel(model, BLOCK_ROWS, (block) => {
    const margins = marginsOf(block);
    const marginCount = margins.length / block.rowCount;
    const scores = new Float64Array(block.rowCount * width);
    for (let row = 0; row < block.rowCount; row++) {
      link(
        margins.subarray(row * marginCount, (row + 1) * marginCount),
        scores.subarray(row * width, (row + 1) * width),
      );
    }
    return scores;
  });
}
