import { InputError } from '../../errors';
import type { Model } from '../../model/model';
import { sumOf } from '../../stats/sums';
import { treesOf } from '../../explain/scorer';

/** Each input's share of the gain of all splits. A one-hot encoded input gets that of all its columns. */
export function gainShares(model: Model): number[] {
  const structure = treesOf(model);
  if (!structure) throw new InputError('Only tree models have gains. Use permutation or SHAP importance.');
  const { gain } = structure.predictor;
  const total = gain ? sumOf(gain) : 0;
  if (!gain || !(total > 0 && total < Infinity))
    throw new InputError('This model keeps no gains for its splits. Use permutation or SHAP importance.');
  const shares = model.inputs.map(() => 0);
  structure.features.forEach(({ input }, feature) => (shares[input] += gain[feature] / total));
  return shares;
}
