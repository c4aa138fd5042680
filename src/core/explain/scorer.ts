import { InputError } from '../errors';
import { quietly, type Job } from '../job';
import { identityLink, type Link } from '../model/link';
import type { Model, Scale, Structure } from '../model/model';
import { structuredModel } from '../model/structured';
import type { TreeEnsemble } from '../model/trees';
import { sampleRows, type Random } from '../stats/random';
import { takeRows, type Table } from '../table/table';
import { contrasted, explainedMargin } from './shap/margin';

/** The one number of a model that an explanation is about. */
export interface Scorer {
  readonly model: Model;
  readonly output: number;
  readonly scale: Scale;
  /** The score is linear in the margins, so means may be taken before the link. */
  readonly additive: boolean;
}

/** Rows, with one column for each of the model's inputs, and how much each counts. */
export interface WeightedRows {
  readonly rows: Table;
  readonly weights: Float64Array;
}

export const subsetOf = ({ rows, weights }: WeightedRows, chosen: Int32Array): WeightedRows => ({
  rows: takeRows(rows, chosen),
  weights: Float64Array.from(chosen, (row) => weights[row]),
});

/** All of the rows, or a random `most` of them. */
export const sampleOf = (data: WeightedRows, most: number, random: Random): WeightedRows =>
  data.rows.rowCount <= most ? data : subsetOf(data, sampleRows(random, data.rows.rowCount, most));

/** A classifier that turns at 0, such as an SVM, gives no probabilities. */
export const scaleOfScores = ({ task, threshold }: Model): Scale =>
  task === 'regression'
    ? 'value'
    : threshold !== undefined && threshold < Number.EPSILON
      ? 'margin'
      : 'probability';

/** What the model itself returns: a probability for most classifiers. */
export function predictionScorer(model: Model, output: number): Scorer {
  const { structure, task } = model;
  const additive = structure?.link === identityLink || structure?.scale === 'probability';
  const scale = task !== 'regression' && additive ? structure.scale : scaleOfScores(model);
  return { model, output, scale, additive };
}

/** The scale on which the model adds up its parts, such as log-odds. A black box has only its prediction. */
export function marginScorer(model: Model, output: number): Scorer {
  const margin = explainedMargin(model, output);
  if (!margin) return predictionScorer(model, output);
  const link: Link = (margins, scores) => void (scores[0] = contrasted(margin, margins));
  const structure = { ...margin.structure, link };
  const unlinked = structuredModel({ ...model, task: 'regression', outputCount: 1, structure });
  return { model: unlinked, output: 0, scale: structure.scale, additive: true };
}

/** One of the `width` numbers that each row has. */
export function outputOf(numbers: Float64Array, width: number, output: number): Float64Array {
  if (width === 1) return numbers;
  const chosen = new Float64Array(numbers.length / width);
  for (let row = 0; row < chosen.length; row++) chosen[row] = numbers[row * width + output];
  return chosen;
}

/** A mean over rows that lack a score would be no number at all. */
export async function predictAll(model: Model, rows: Table, job: Job): Promise<Float64Array> {
  const scores = await model.predict(rows, quietly(job));
  if (!scores.includes(NaN)) return scores;
  throw new InputError('The model gives no score for some rows. Do they have values that it cannot take?');
}

export const scoresOf = async ({ model, output }: Scorer, rows: Table, job: Job): Promise<Float64Array> =>
  outputOf(await predictAll(model, rows, job), model.outputCount, output);

export type TreeStructure = Structure & { readonly predictor: TreeEnsemble };

export const treesOf = ({ structure }: Model): TreeStructure | undefined =>
  structure?.predictor.kind === 'trees' ? (structure as TreeStructure) : undefined;

/** Row-by-row margins as row-by-row scores. */
export function linked({ structure, outputCount }: Model, margins: Float64Array): Float64Array {
  const { link, predictor } = structure!;
  if (link === identityLink && predictor.base.length === outputCount) return margins;
  const [before, after] = [new Float64Array(predictor.base.length), new Float64Array(outputCount)];
  const scores = new Float64Array((margins.length / before.length) * outputCount);
  for (let from = 0, to = 0; from < margins.length;) {
    for (let i = 0; i < before.length; i++) before[i] = margins[from++];
    link(before, after);
    for (let i = 0; i < outputCount; i++) scores[to++] = after[i];
  }
  return scores;
}
