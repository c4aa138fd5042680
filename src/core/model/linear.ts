import { InputError } from '../errors';

export interface LinearForm {
  readonly kind: 'linear';
  /** One per margin. */
  readonly base: Float64Array;
  /** `weights[margin][feature]` */
  readonly weights: readonly Float64Array[];
  /** Set where its own library adds up the terms in float32. */
  readonly isFloat32?: boolean;
  /** Set where it only adds up ready-made terms, so that its weights say nothing of the data's scale. */
  readonly onlyAdds?: boolean;
}

/** Margins row by row, from one array of values per feature. */
export function linearMargins(form: LinearForm, features: readonly Float64Array[], rowCount: number) {
  const width = form.base.length;
  const margins = new Float64Array(rowCount * width);
  form.weights.forEach((weights, margin) => {
    for (let row = 0; row < rowCount; row++) margins[row * width + margin] = form.base[margin];
    features.forEach((values, feature) => {
      const weight = weights[feature];
      for (let row = 0; row < rowCount; row++) margins[row * width + margin] += weight * values[row];
    });
  });
  if (margins.includes(NaN)) {
    throw new InputError('The data has missing values, and this linear model has no imputer for them.');
  }
  return margins;
}
