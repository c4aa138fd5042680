// A linear model can absorb most of its preprocessing, which leaves far less to do for each row.
import { requireNumber } from '../../../core/model/features';
import type { LinearForm } from '../../../core/model/linear';
import type { Feature, ModelInput } from '../../../core/model/model';
import { featureOf, type Term } from './values';

interface LinearParts {
  readonly features: readonly Feature[];
  readonly predictor: LinearForm;
}

/** Moves each scaler into the weights. */
export function absorbScalers(terms: readonly Term[], form: LinearForm): LinearParts {
  const scalings = terms.map((term) => term.scaled ?? { source: term, offset: 0, factor: 1 });
  const weights = form.weights.map((row) => row.map((weight, i) => weight * scalings[i].factor));
  const base = form.base.map((intercept, margin) =>
    weights[margin].reduce((sum, weight, i) => sum - weight * scalings[i].offset, intercept),
  );
  return { features: scalings.map(({ source }) => featureOf(source)), predictor: { ...form, base, weights } };
}

/** With a single margin, all of a category's one-hot columns become one feature: its weight. */
export function absorbEncoders(
  { features, predictor }: LinearParts,
  inputs: readonly ModelInput[],
): LinearParts {
  if (predictor.base.length > 1) return { features, predictor };
  const kept: [Feature, number][] = [];
  const encoded = new Map<number, [Feature, number][]>();
  features.forEach((feature, i) => {
    const isCategory = inputs[feature.input].type === 'category';
    if (isCategory && !encoded.has(feature.input)) encoded.set(feature.input, []);
    (encoded.get(feature.input) ?? kept).push([feature, predictor.weights[0][i]]);
  });
  for (const [input, parts] of encoded) {
    const encode: Feature['encode'] = (cell) =>
      parts.reduce((sum, [part, weight]) => sum + weight * (part.encode ?? requireNumber)(cell), 0);
    kept.push([{ input, encode }, 1]);
  }
  const weights = [Float64Array.from(kept, ([, weight]) => weight)];
  return { features: kept.map(([feature]) => feature), predictor: { ...predictor, weights } };
}
