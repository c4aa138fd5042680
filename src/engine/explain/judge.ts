import type { Judge } from '../../core/explain/counterfactual/trials';
import type { Audit } from '../../protocol/audit';
import type { OpenModel } from '../open/model';
import { fromModel } from '../open/outputs';
import { positiveClass, type ClassNames } from './target';

export const NEEDS_THRESHOLD =
  'This model predicts a quantity, so it makes no decision. Say from which value a prediction counts as positive (--threshold).';

/** Whether a binary model's positive outcome is its first class, so that its scores run against it. */
export const isReversed = ({ positive }: Audit, { model, standIn }: OpenModel, names: ClassNames): boolean =>
  model.task === 'binary' &&
  !standIn &&
  positive !== undefined &&
  positiveClass(names, String(positive)) === 0;

/** Decides as an audit would, but needs no label. `output` is the positive one of many classes. */
export function judgeOf(audit: Audit, opened: OpenModel, names: ClassNames, output: number): Judge {
  const { model } = opened;
  const positive = model.task === 'binary' ? Number(!isReversed(audit, opened, names)) : output;
  const [rule, numbered] = [
    { ...audit, positive },
    { ...model, classes: names.classes.map((_, at) => String(at)) },
  ];
  return async (rows, job) => {
    const { scores, decided } = fromModel(rule, numbered, await model.predict(rows, job));
    return { scores: scores!, decided };
  };
}
