import { UNWATCHED, type Job } from '../job';
import { rowBlocks } from '../table/blocks';
import type { Table } from '../table/table';
import { encodeFeatures } from './features';
import { linearMargins } from './linear';
import type { Model, Structure } from './model';
import { treeMargins } from './tree-margins';

const BLOCK_ROWS = 4096;

/** The predictor's margins, row by row, before the link. */
export async function predictMargins(structure: Structure, rows: Table, job: Job = UNWATCHED) {
  const { predictor } = structure;
  const margins = new Float64Array(rows.rowCount * predictor.base.length);
  for (const { start, rows: block } of rowBlocks(rows, BLOCK_ROWS)) {
    const features = encodeFeatures(structure.features, block);
    margins.set(
      predictor.kind === 'trees'
        ? treeMargins(predictor, features, block.rowCount)
        : linearMargins(predictor, features, block.rowCount),
      start * predictor.base.length,
    );
    job.progress((start + block.rowCount) / rows.rowCount);
    await job.checkpoint();
  }
  return margins;
}

/** A model that predicts from its structure. */
export function structuredModel(parts: Omit<Model, 'predict'> & { structure: Structure }): Model {
  const { structure, outputCount } = parts;
  return {
    ...parts,
    async predict(rows, job) {
      const margins = await predictMargins(structure, rows, job);
      const rowMargins = new Float64Array(structure.predictor.base.length);
      const rowScores = new Float64Array(outputCount);
      const scores = new Float64Array(rows.rowCount * outputCount);
      for (let row = 0; row < rows.rowCount; row++) {
        for (let i = 0; i < rowMargins.length; i++) rowMargins[i] = margins[row * rowMargins.length + i];
        structure.link(rowMargins, rowScores);
        for (let i = 0; i < outputCount; i++) scores[row * outputCount + i] = rowScores[i];
      }
      return scores;
    },
  };
}
