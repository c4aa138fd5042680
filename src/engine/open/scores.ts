import { InputError, quoteList } from '../../core/errors';
import { requireColumn, type Column } from '../../core/table/table';
import type { OpenAudit } from './audit';
import { asInRun } from './observed';
import { setBy, setting } from '../../core/settings';

/** For the audited rows: a model's outputs, row by row, or the column of saved scores or decisions. */
export type Scores =
  | { readonly from: 'model'; readonly values: Float64Array; readonly notes: readonly string[] }
  | { readonly from: 'score' | 'prediction'; readonly column: Column };

export const areProbabilities = (scores: Float64Array): boolean =>
  !scores.some((score) => score < 0 || score > 1);

export async function scoreRows(audit: OpenAudit): Promise<Scores> {
  const { spec, request } = audit;
  const { population } = await audit.sample();
  if (!audit.hasModel) {
    const from = spec.score === undefined ? 'prediction' : 'score';
    const name = spec[from];
    if (name === undefined)
      throw new InputError(
        `There is nothing to audit. Give ${setting('model')}, ${setting('score')} or ${setting('prediction')}, or ${setting('preview')} for a stand-in model.`,
      );
    return { from, column: population.take(requireColumn((await audit.data()).table, name, `the ${from}`)) };
  }
  const { model, rows } = await audit.anyModel();
  if (model.multiLabel)
    throw new InputError(
      `The model says yes or no to each of ${model.classes ? quoteList(model.classes) : `${model.outputCount} unnamed classes`}. ` +
        `To audit one, give a label column of the same name${setBy('label')}, or name the classes after the columns${setBy('classes')}.`,
    );
  const inputs = population.takeAll(rows);
  const values = await model.predict(inputs, request.stage('Predicting'));
  if (values.includes(NaN))
    throw new InputError(
      'The model gives no score for some rows. Do they have missing values that it cannot take?',
    );
  const { observed } = await audit.data();
  return {
    from: 'model',
    values: observed ? asInRun(values, observed) : values,
    notes: (await model.notesOn?.(inputs, request.job)) ?? [],
  };
}
