import type { Job } from '../job';
import { Z_95 } from '../stats/normal';
import { randomInt, seededRandom } from '../stats/random';
import { sumOf } from '../stats/sums';
import { crossFit } from './cross-fit';
import type { Split } from './dml';
import { acrossSplits, partiallyLinear, type Effect, type EffectEstimate } from './moments';
import { residuals, type Study } from './study';

/** The share of the remaining variance, in both treatment and outcome, that a hidden confounder must explain. */
export interface Sensitivity {
  readonly toErase: number;
  /** To bring zero into the 95% interval. */
  readonly toBlur: number;
}

/** Robustness values (Cinelli and Hazlett, 2020) of the partially linear estimate. */
export function sensitivityOf(
  { value, standardError }: Effect,
  { treatmentResiduals, outcomeResiduals }: Pick<Split, 'treatmentResiduals' | 'outcomeResiduals'>,
  weights: Float64Array,
): Sensitivity {
  const squares = (values: Float64Array) => sumOf(values.map((own, row) => weights[row] * own * own));
  const unexplained = squares(outcomeResiduals.map((own, row) => own - value * treatmentResiduals[row]));
  const strengthFor = (bias: number) =>
    bias > 0 ? 2 / (1 + Math.sqrt(1 + (4 * unexplained) / (bias ** 2 * squares(treatmentResiduals)))) : 0;
  return {
    toErase: strengthFor(Math.abs(value)),
    toBlur: strengthFor(Math.abs(value) - Z_95 * standardError),
  };
}

/**
 * The effect of a made-up treatment, which is zero in truth. It follows the controls as the real one
 * does, so unlike a shuffled treatment it is confounded, and tests the adjustment.
 */
export async function placeboEffect(study: Study, split: Split, job: Job): Promise<EffectEstimate> {
  const { treatment, weights } = study;
  const random = seededRandom(study.seed + 2);
  const values = split.expectedTreatment.map((expected) =>
    treatment.isBinary
      ? Number(random() < expected)
      : expected + split.treatmentResiduals[randomInt(random, weights.length)],
  );
  const expected = await crossFit(split.folds, { ...treatment, values }, weights, job);
  return acrossSplits([partiallyLinear(residuals(values, expected), split.outcomeResiduals, weights)]);
}
