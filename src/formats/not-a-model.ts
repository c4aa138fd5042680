import { InputError } from '../core/errors';

export type StepKind = 'transformer' | 'encoders' | 'names';

/** The file holds something else, such as a lone scaler or a DataFrame. Discovery passes over it. */
export class NotAModel extends InputError {
  override name = 'NotAModel';

  constructor(
    message: string,
    /** Set where it could go in front of a model. */
    readonly holds?: StepKind,
  ) {
    super(message);
  }
}
