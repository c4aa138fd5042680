import { UNWATCHED, type Job } from '../job';
import { remember } from '../maps';
import { rowBlocks } from '../table/blocks';
import type { Table } from '../table/table';
import { encodeFinite, encodeTested } from './features';
import { withLevelTerms } from './level-terms';
import { linearMargins } from './linear';
import type { Model, Structure } from './model';
import { packForest } from './packed-forest';
import { treeMargins } from './tree-margins';

const MOST_BLOCK_ROWS = 4096;
/** Bounds a block's memory (rows × features) and its time between checkpoints (rows × trees). */
const MOST_BLOCK_CELLS = 2 ** 21;

interface BlockScorer {
  readonly cellsPerRow: number;
  margins(block: Table): Float64Array;
}

function blockScorer({ features, predictor }: Structure): BlockScorer {
  if (predictor.kind === 'trees') {
    return {
      cellsPerRow: packForest(predictor).columns.length + predictor.treeMargin.length,
      margins: (block) => treeMargins(predictor, encodeTested(features, predictor, block), block.rowCount),
    };
  }
  const terms = withLevelTerms({ features, form: predictor });
  return {
    cellsPerRow: terms.features.length,
    margins: (block) => linearMargins(terms.form, encodeFinite(terms.features, block), block.rowCount),
  };
}

const blockScorers = new WeakMap<Structure, BlockScorer>();

/** `width` numbers a row, which `finish` makes of the margins of each block of rows. */
async function predictBlocks(
  structure: Structure,
  rows: Table,
  job: Job,
  width: number,
  finish: (margins: Float64Array, into: Float64Array) => void,
) {
  const scorer = remember(blockScorers, structure, () => blockScorer(structure));
  const results = new Float64Array(rows.rowCount * width);
  const blockRows = Math.min(MOST_BLOCK_ROWS, Math.ceil(MOST_BLOCK_CELLS / scorer.cellsPerRow));
  for (const { start, rows: block } of rowBlocks(rows, blockRows)) {
    finish(scorer.margins(block), results.subarray(start * width));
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
