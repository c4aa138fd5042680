import { InputError } from '../core/errors';

/** The file holds something else, such as a lone scaler or a DataFrame. Discovery passes over it. */
export class NotAModel extends InputError {
  override name = 'NotAModel';
}
