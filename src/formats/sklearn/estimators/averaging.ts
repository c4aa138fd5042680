import type { Model } from '../../../core/model/model';
import { averageModels } from '../../../core/model/rescore';
import { corrupt } from '../../pickle/limits';
import { mergeInputs } from '../inputs';
import { asLabel, namedParts, unsupportedOption } from '../objects';
import { TIE_TO_FIRST_CLASS, type EstimatorReader } from './reading';

/** A single member keeps its structure. */
export function averageOf(
  members: readonly Model[],
  weights: ArrayLike<number> = members.map(() => 1),
): Model {
  const [first] = members;
  const fits = (model: Model) =>
    model.outputCount === first.outputCount && model.inputs.length === first.inputs.length;
  if (members.length === 0 || !members.every(fits))
    throw corrupt('the members of an ensemble do not fit together');
  const threshold = first.task === 'binary' ? TIE_TO_FIRST_CLASS : undefined;
  if (members.length === 1) return { ...first, threshold };
  const inputs = first.inputs.map(({ name }, input) =>
    mergeInputs(
      name,
      members.map((member) => member.inputs[input]),
    ),
  );
  return averageModels({ ...first, inputs, threshold }, members, weights);
}

export const readVoting: EstimatorReader = (ensemble, context) => {
  if (ensemble.get('voting') === 'hard') throw unsupportedOption(ensemble, 'hard voting');
  const members = ensemble
    .list('estimators_')
    .map((member) => context.read(member, { prefer: 'probability' }));
  const parts = namedParts(ensemble, 'estimators');
  const weights = ensemble.get('weights')
    ? ensemble.numbers('weights', parts.length).filter((_, at) => parts[at].part !== 'drop')
    : undefined;
  const model = averageOf(
    members.map((member) => member.model),
    weights,
  );
  // The members were fitted on class numbers.
  const classes = ensemble.get('classes_') ? ensemble.list('classes_').map(asLabel) : undefined;
  const description = `scikit-learn ${ensemble.type.name}, ${members.length} models`;
  return { model: { ...model, classes, description, isXgboost: false }, response: members[0].response };
};
