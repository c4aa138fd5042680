import { blackBoxModel } from './black-box';
import type { Link } from './link';
import type { Model } from './model';
import { structuredModel } from './structured';
import { rowCyclesOfAll } from './work';

const BLOCK_ROWS = 4096;

/** Applies `link` in place to each row of `width` scores. */
export function relinkRows(scores: Float64Array, width: number, link: Link): Float64Array {
  const before = new Float64Array(width);
  const after = new Float64Array(width);
  for (let start = 0; start < scores.length; start += width) {
    for (let i = 0; i < width; i++) before[i] = scores[start + i];
    link(before, after);
    for (let i = 0; i < width; i++) scores[start + i] = after[i];
  }
  return scores;
}

/** Passes a model's scores through a further link, such as a calibration. Margins stay as they are. */
export function withFinalLink(model: Model, final: Link): Model {
  const { structure, outputCount } = model;
  if (!structure) {
    return {
      ...model,
      network: model.network && { ...model.network, scale: 'margin' },
      combining: model.combining && { ...model.combining, scale: 'margin' },
      predict: async (rows, job) => relinkRows(await model.predict(rows, job), outputCount, final),
    };
  }
  const between = new Float64Array(outputCount);
  const link: Link = (margins, scores) => {
    structure.link(margins, between);
    final(between, scores);
  };
  return structuredModel({ ...model, structure: { ...structure, link, scale: 'margin' } });
}

/** The weighted mean of models that share their inputs and outputs. */
export function averageModels(
  parts: Omit<Model, 'predict'>,
  members: readonly Model[],
  weights: ArrayLike<number>,
) {
  const totalWeight = members.reduce((sum, _, member) => sum + weights[member], 0);
  return blackBoxModel({ ...parts, rowCycles: rowCyclesOfAll(members) }, BLOCK_ROWS, async (block) => {
    const sums = new Float64Array(block.rowCount * parts.outputCount);
    for (const [member, model] of members.entries()) {
      (await model.predict(block)).forEach((score, at) => (sums[at] += weights[member] * score));
    }
    return sums.map((sum) => sum / totalWeight);
  });
}
