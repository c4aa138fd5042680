import type { Handler } from '../../../engine/request';
import { splitRowsOf } from './rows';

/** One score for each row of the file; null for a row that the training script filters out. */
export const predict: Handler<'predict'> = async ({ audit }, request) => {
  const data = await audit.data();
  const { model: turned, asTrained: model = turned, target, rows, notes } = await audit.anyModel();
  const kept = await audit.kept();
  const flat = await model.predict(kept.takeAll(rows), request.stage('Predicting'));
  const scores = new Array<number | number[] | null>(rows.rowCount).fill(null);
  (model.outputCount === 1 ? flat : splitRowsOf(flat, model.outputCount)).forEach((score, at) => {
    scores[kept.rows?.[at] ?? at] = score;
  });
  return {
    scores,
    classes: model.classes,
    notes: [...data.notes, ...notes, ...(target ? [`Scores are ${target}, as the model gives them.`] : [])],
  };
};
