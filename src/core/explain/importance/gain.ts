import { InputError } from '../../errors';
import type { Model } from '../../model/model';
import { treesOf } from '../effects/scorer';

export function gainShares(model: Model): number[] {
  const structure = treesOf(model);
  throw new InputError(structure ? 'The model file keeps no gains.' : 'Only tree models have gains.');
}
