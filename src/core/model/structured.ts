import { UNWATCHED, type Job } from '../job';
import { rowBlocks } from '../table/blocks';
import type { Table } from '../table/table';
import { encodeFeatures, encodeFinite } from './features';
import { linearMargins } from './linear';
import type { Model, Structure } from './model';
import { treeMargins } from './tree-margins';

const MOST_BLOCK_ROWS = 4096;
/** Bounds a block's memory (rows × features) and its time between checkpoints (rows × trees). */
const MOST_BLOCK_CELLS = 2 ** 21;

/** `width` numbers a row, which `finish` makes of the margins of each block of rows. */
async function predictBlocks(
  structure: Structure,
  rows: Table,
  job: Job,
  width: number,
  finish: (margins: Float64Array, into: Float64Array) => void,
) {
  const { predictor } = structure;
  const results = new Float64Array(rows.rowCount * width);
  const cellsPerRow =
    structure.features.length + (predictor.kind === 'trees' ? predictor.treeMargin.length : 0);
  const blockRows = Math.min(MOST_BLOCK_ROWS, Math.ceil(MOST_BLOCK_CELLS / cellsPerRow));
  for (const { start, rows: block } of rowBlocks(rows, blockRows)) {
    const features = (predictor.kind === 'trees' ? encodeFeatures : encodeFinite)(structure.features, block);
    const margins =
      predictor.kind === 'trees'
        ? treeMargins(predictor, features, block.rowCount)
        : linearMargins(predictor, features, block.rowCount);
    finish(margins, results.subarray(start * width));
    job.progress((start + block.rowCount) / rows.rowCount);
    await job.checkpoint();
  }
  return results;
}

/** The predictor's margins, row by row, before the link. */
export function predictMargins(structure: Structure, rows: Table, job: Job = UNWATCHED) {
  return predictBlocks(structure, rows, job, structure.predictor.base.length, (margins, into) =>
    into.set(margins),
  );
}

/** A model that predicts from its structure. */
export function structuredModel(parts: Omit<Model, 'predict'> & { structure: Structure }): Model {
  const { structure, outputCount } = parts;
  const rowMargins = new Float64Array(structure.predictor.base.length);
  const rowScores = new Float64Array(outputCount);
  function applyLink(margins: Float64Array, scores: Float64Array): void {
    const { link } = structure;
    const width = rowMargins.length;
    for (let from = 0, to = 0; from < margins.length;) {
      for (let i = 0; i < width; i++) rowMargins[i] = margins[from++];
      link(rowMargins, rowScores);
      for (let i = 0; i < outputCount; i++) scores[to++] = rowScores[i];
    }
  }
  return {
    ...parts,
    predict: (rows, job = UNWATCHED) => predictBlocks(structure, rows, job, outputCount, applyLink),
  };
}
