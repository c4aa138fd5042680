import { InputError } from '../../core/errors';
import { matchInputs } from '../../core/model/bind/match';
import type { ScriptPlace } from '../../protocol/workspace';
import type { FitInput } from '../../script/analysis';
import { columnsOf } from '../../script/certainty';
import type { Request } from '../request';
import { dataEntry, modelEntry } from './catalogue';
import type { LocatedFit } from './located-fit';

/** Where the script leaves its columns in doubt, the names that its saved model reads settle which are handed over. */
export async function settleInputs(
  located: LocatedFit,
  place: ScriptPlace,
  request: Request,
): Promise<LocatedFit> {
  const { fit, models, training } = located;
  if (fit.unknown === undefined || !training || models.length === 0) return located;
  const [model, data] = [
    await modelEntry(models[0], place, request),
    await dataEntry(training.data, request),
  ];
  if (!model || model instanceof InputError || data instanceof InputError) return located;
  const known = new Map<string, FitInput>([
    ...data.columns.map((name) => [name, { name, from: [name] as string[] }] as const),
    // A ColumnTransformer puts the name of its step in front.
    ...(fit.inputs ?? []).map((input) => [input.name.replace(/^\w+?__/, ''), input] as const),
  ]);
  const match = matchInputs(model, [...known.keys()]);
  if (match.share < 1 || model.inputs.some(({ name }) => name === undefined)) return located;
  const handed = match.columns.map((name) => ({ ...known.get(name)!, maybe: undefined }));
  const { inputs, ...columns } = { assumed: undefined, ...columnsOf(handed, fit.label) };
  return {
    ...located,
    fit: { ...fit, ...columns, inputs, isSettledByModel: true },
    training: { ...training, ...columns },
  };
}
