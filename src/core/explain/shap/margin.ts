import type { Job } from '../../job';
import type { Model, Structure } from '../../model/model';
import { predictMargins } from '../../model/structured';
import type { Table } from '../../table/table';

/** The quantity that a structured model's explanations add up to. */
export interface ExplainedMargin {
  readonly structure: Structure;
  readonly inputCount: number;
  /** The weight of each of the predictor's margins in it. */
  readonly contrast: Float64Array;
}

/** Undefined when no sum of margins stands for `output`, so that the model must be treated as a black box. */
export function explainedMargin(model: Model, output: number): ExplainedMargin | undefined {
  const { structure } = model;
  if (!structure) return undefined;
  const contrast = new Float64Array(structure.predictor.base.length);
  if (contrast.length === model.outputCount) contrast[output] = 1;
  // Of two softmax margins, only the difference moves the score.
  else if (model.task === 'binary' && contrast.length === 2)
    contrast.set([structure.scale === 'probability' ? 0 : -1, 1]);
  else return undefined;
  return { structure, inputCount: model.inputs.length, contrast };
}

/** The explained margin of the predictor's margins that start at `offset`. */
export function contrasted({ contrast }: ExplainedMargin, margins: ArrayLike<number>, offset = 0): number {
  let sum = 0;
  for (let i = 0; i < contrast.length; i++) sum += contrast[i] * margins[offset + i];
  return sum;
}

/** The explained margin of each row, by the model's own prediction. */
export async function explainedOutputs(
  margin: ExplainedMargin,
  rows: Table,
  job: Job,
): Promise<Float64Array> {
  const margins = await predictMargins(margin.structure, rows, job);
  const outputs = new Float64Array(rows.rowCount);
  for (let row = 0; row < rows.rowCount; row++)
    outputs[row] = contrasted(margin, margins, row * margin.contrast.length);
  return outputs;
}
