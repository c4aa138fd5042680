import type { Model } from '../../../core/model/model';
import { averageModels } from '../../../core/model/rescore';
import { corrupt } from '../../pickle/limits';
import { mergeInputs } from '../inputs';
import { asLabel, namedParts } from '../objects';
import { asChoices, TIE_TO_FIRST_CLASS, type EstimatorReader } from './reading';

const misfit = () => corrupt('the members of an ensemble do not fit together');

/** The inputs of models that are all handed the same columns. */
export function sharedInputs(members: readonly Model[]): Model['inputs'] {
  if (members.length === 0 || members.some(({ inputs }) => inputs.length !== members[0].inputs.length))
    throw misfit();
  return members[0].inputs.map((_, input) => {
    const views = members.map((member) => member.inputs[input]);
    return mergeInputs(views.find(({ name }) => name !== undefined)?.name, views);
  });
}

/** A single member keeps its structure. */
export function averageOf(
  members: readonly Model[],
  weights: ArrayLike<number> = members.map(() => 1),
): Model {
  const inputs = sharedInputs(members);
  const [first] = members;
  if (members.some(({ outputCount }) => outputCount !== first.outputCount)) throw misfit();
  const threshold = first.task === 'binary' ? TIE_TO_FIRST_CLASS : undefined;
  const parts = { ...first, threshold, decidesApart: undefined };
  return members.length === 1 ? parts : averageModels({ ...parts, inputs }, members, weights);
}

export const readVoting: EstimatorReader = (ensemble, context) => {
  const isHard = ensemble.get('voting') === 'hard';
  const members = ensemble.list('estimators_').map((member) => {
    const { model } = context.read(member, { prefer: isHard ? 'choice' : 'probability' });
    return isHard ? asChoices(model) : model;
  });
  const parts = namedParts(ensemble, 'estimators');
  const weights = ensemble.get('weights')
    ? ensemble.numbers('weights', parts.length).filter((_, at) => (parts[at].part ?? 'drop') !== 'drop')
    : undefined;
  const model = averageOf(members, weights);
  // The members were fitted on class numbers.
  const classes = ensemble.get('classes_') ? ensemble.list('classes_').map(asLabel) : undefined;
  const description = `scikit-learn ${ensemble.type.name}, ${members.length} models`;
  const witnesses = members.flatMap((member) => member.witnesses ?? []);
  return {
    model: { ...model, classes, description, witnesses, isXgboost: false },
    response: classes ? 'probability' : 'value',
  };
};
