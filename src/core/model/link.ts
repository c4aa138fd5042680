/** Turns one row's margins into its scores. The two may differ in number. */
export type Link = (margins: Float64Array, scores: Float64Array) => void;

export const sigmoid = (margin: number): number => 1 / (1 + Math.exp(-margin));
export const logit = (probability: number): number => Math.log(probability / (1 - probability));

/** A link that treats each margin on its own. */
export const eachMargin =
  (transform: (margin: number) => number): Link =>
  (margins, scores) => {
    for (let output = 0; output < scores.length; output++) scores[output] = transform(margins[output]);
  };

export const identityLink = eachMargin((margin) => margin);
export const logisticLink = eachMargin(sigmoid);
export const exponentialLink = eachMargin(Math.exp);

export const softmaxLink: Link = (margins, scores) => {
  let largest = -Infinity;
  for (const margin of margins) largest = Math.max(largest, margin);
  let total = 0;
  for (let output = 0; output < scores.length; output++) {
    total += scores[output] = Math.exp(margins[output] - largest);
  }
  for (let output = 0; output < scores.length; output++) scores[output] /= total;
};
