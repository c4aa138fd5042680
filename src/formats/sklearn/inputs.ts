import type { Model, ModelInput } from '../../core/model/model';
import { withPreprocessing } from '../../core/model/preprocess';
import { isMissing } from '../../core/table/cells';

/** An input that keeps its place while steps are joined by position, though nothing reads it. */
export interface Input extends ModelInput {
  readonly unused?: boolean;
}

export const isUnused = (input: Input): boolean => input.unused === true;

/** One input as several readers of it see it. Arithmetic has the last word, since it cannot take text. */
export function mergeInputs(name: string | undefined, views: readonly Input[]): Input {
  const used = views.filter((view) => !isUnused(view));
  if (used.length === 0) return { name, type: 'category', unused: true };
  const numeric = used.filter((view) => view.type === 'number');
  if (numeric.length > 0) return { ...(numeric.find((view) => view.trainedOn) ?? numeric[0]), name };
  // The columns of a one-hot encoding share one list.
  const lists = [...new Set(used.map((view) => view.categories ?? []))];
  const categories = [...new Set(lists.flat())].filter((category) => !isMissing(category));
  return { name, type: 'category', categories: categories.length > 0 ? categories : undefined };
}

/** Named inputs that nothing reads need not be in the data. Nameless ones have to hold their positions. */
export function withoutUnusedInputs(model: Model): Model {
  const isKept = (input: ModelInput) => !isUnused(input) || input.name === undefined;
  const inputs = model.inputs.filter(isKept);
  if (inputs.length === model.inputs.length || inputs.length === 0) return model;
  let next = 0;
  // Any column will do for an input that is never read.
  const derivations = model.inputs.map((input) => ({ input: isKept(input) ? next++ : 0 }));
  return withPreprocessing(model, inputs, derivations);
}

/** Names the inputs of a model that was trained on a bare array, if there are as many names. */
export function withInputNames(model: Model, names: readonly string[]): Model {
  if (names.length !== model.inputs.length || model.inputs.some(({ name }) => name !== undefined))
    return model;
  return { ...model, inputs: model.inputs.map((input, at) => ({ ...input, name: names[at] })) };
}
