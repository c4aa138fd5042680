import { InputError } from '../../../errors';
import { quietly, UNWATCHED, type Job } from '../../../job';
import type { TreeEnsemble } from '../../../model/trees';
import { sliceRows, type Table } from '../../../table/table';
import { checkAdditivity } from '../additivity';
import { explainedOutputs, type ExplainedMargin } from '../margin';
import { Summarizer } from '../summarize';
import type { Background, Explainer } from '../types';
import { prepareForest } from './forest';
import { Schedule } from './schedule';

/** A summary returns no outputs, so it predicts only this many rows of each block to check them. */
const CHECKED_ROWS = 256;

export function treeExplainer(
  trees: TreeEnsemble,
  margin: ExplainedMargin,
  background?: Background,
): Explainer {
  if (!background && !trees.cover) {
    throw new InputError(
      'Path-dependent SHAP needs the training weight of each tree node, which this model file does not keep. Explain it against background data.',
    );
  }
  const { inputCount, structure } = margin;
  const schedule = new Schedule(prepareForest(trees, margin), background);

  /** The model's own outputs for `rows`, which `values` must reproduce. */
  async function checkedOutputs(rows: Table, values: Float64Array, job: Job): Promise<Float64Array> {
    const outputs = await explainedOutputs(margin, rows, quietly(job));
    checkAdditivity(await schedule.base(job), values, outputs);
    return outputs;
  }

  return {
    exact: true,
    scale: structure.scale,
    backgroundRows: schedule.backgroundRows,

    async values(rows, job = UNWATCHED) {
      const values = new Float64Array(rows.rowCount * inputCount);
      const outputs = new Float64Array(rows.rowCount);
      for await (const block of schedule.blocks(rows, false, job)) {
        values.set(block.values, block.start * inputCount);
        outputs.set(await checkedOutputs(block.rows, block.values, job), block.start);
      }
      return { base: await schedule.base(job), outputs, values };
    },

    async summary(rows, options, job = UNWATCHED) {
      const summarizer = new Summarizer(rows, options);
      for await (const block of schedule.blocks(rows, false, job)) {
        summarizer.add(block.start, block.values);
        await checkedOutputs(
          sliceRows(block.rows, 0, CHECKED_ROWS),
          block.values.subarray(0, CHECKED_ROWS * inputCount),
          job,
        );
      }
      return { base: await schedule.base(job), ...summarizer.finish() };
    },

    async interactions(rows, job = UNWATCHED) {
      const size = inputCount ** 2;
      const values = new Float64Array(rows.rowCount * size);
      for await (const block of schedule.blocks(rows, true, job)) {
        const matrices = values.subarray(block.start * size, (block.start + block.rows.rowCount) * size);
        unfold(block.values, matrices, inputCount);
        await checkedOutputs(block.rows, matrices, job);
      }
      return { base: await schedule.base(job), values };
    },
  };
}

/** From lower triangles with Shapley values on the diagonal, to the layout of `ShapInteractions`. */
function unfold(triangles: Float64Array, matrices: Float64Array, size: number): void {
  for (let corner = 0, cell = 0; corner < matrices.length; corner += size * size) {
    for (let i = 0; i < size; i++) {
      let shared = 0;
      for (let j = 0; j < i; j++) {
        const half = triangles[cell++] / 2;
        matrices[corner + i * size + j] = matrices[corner + j * size + i] = half;
        matrices[corner + j * size + j] -= half;
        shared += half;
      }
      matrices[corner + i * size + i] = triangles[cell++] - shared;
    }
  }
}
