// With absent inputs drawn from the background, a linear margin's Shapley value is weight × (value − mean).

import { InputError } from '../../errors';
import { quietly, UNWATCHED, type Job } from '../../job';
import { encodeFinite } from '../../model/features';
import { withLevelTerms } from '../../model/level-terms';
import type { LinearForm } from '../../model/linear';
import { rowBlocks } from '../../table/blocks';
import type { Table } from '../../table/table';
import { checkAdditivity } from './additivity';
import { contrasted, explainedOutputs, type ExplainedMargin } from './margin';
import { sharedWork } from './shared-work';
import { summarizeBlocks } from './summarize';
import type { Background, Explainer } from './types';

const BLOCK_CELLS = 2 ** 18;

export function linearExplainer(
  whole: LinearForm,
  margin: ExplainedMargin,
  background: Background,
): Explainer {
  const { inputCount, structure } = margin;
  const { features, form } = withLevelTerms({ features: structure.features, form: whole });
  const slopes = features.map((_, feature) =>
    contrasted(
      margin,
      form.weights.map((weights) => weights[feature]),
    ),
  );

  /** What each input adds to the margin, less `centre`, row by row. */
  function termsOf(rows: Table, centre: Float64Array): Float64Array {
    const terms = new Float64Array(rows.rowCount * inputCount);
    for (let row = 0; row < rows.rowCount; row++) {
      for (let i = 0; i < inputCount; i++) terms[row * inputCount + i] -= centre[i];
    }
    encodeFinite(features, rows).forEach((values, feature) => {
      const { input } = features[feature];
      for (let row = 0; row < rows.rowCount; row++)
        terms[row * inputCount + input] += slopes[feature] * values[row];
    });
    if (terms.includes(NaN)) {
      throw new InputError('The data has missing values, and this linear model has no imputer for them.');
    }
    return terms;
  }

  const learnBackground = sharedWork(async (job) => {
    const { rows, shares } = background;
    const uncentred = new Float64Array(inputCount);
    const options = {
      weights: shares,
      groupings: [{ codes: new Int32Array(rows.rowCount), count: 1 }],
      meanAbs: false,
    };
    const quiet = quietly(job);
    const [centre] = (await summarizeBlocks(rows, options, (block) => termsOf(block, uncentred), quiet))
      .groupMeans;
    return { centre, base: centre.reduce((sum, term) => sum + term, contrasted(margin, form.base)) };
  });

  async function values(rows: Table, job: Job = UNWATCHED) {
    const { centre, base } = await learnBackground(job);
    const values = new Float64Array(rows.rowCount * inputCount);
    for (const { start, rows: block } of rowBlocks(rows, Math.ceil(BLOCK_CELLS / features.length))) {
      values.set(termsOf(block, centre), start * inputCount);
      await job.checkpoint();
    }
    const outputs = await explainedOutputs(margin, rows, job);
    checkAdditivity(base, values, outputs);
    return { exact: true, base, outputs, values };
  }

  return {
    scale: structure.scale,
    backgroundRows: background.rows.rowCount,
    values,
    async summary(rows, options, job = UNWATCHED) {
      const { centre, base } = await learnBackground(job);
      const means = await summarizeBlocks(rows, options, (block) => termsOf(block, centre), job);
      return { exact: true, base, ...means };
    },
    async interactions(rows, job) {
      const { base, values: mainEffects } = await values(rows, job);
      const matrices = new Float64Array(mainEffects.length * inputCount);
      mainEffects.forEach((value, cell) => (matrices[cell * inputCount + (cell % inputCount)] = value));
      return { exact: true, base, values: matrices };
    },
  };
}
