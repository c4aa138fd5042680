import type { Estimate } from '../stats/interval';
import { Z_95 } from '../stats/normal';
import { median } from '../stats/quantiles';
import { sumOf, weightedMean } from '../stats/sums';

/** A linear score per row: the effect θ is where the sum of `response − θ × exposure` is zero. */
export interface Moments {
  readonly exposure: Float64Array;
  readonly response: Float64Array;
}

export interface Effect {
  readonly value: number;
  readonly standardError: number;
}

export type EffectEstimate = Effect & Estimate;

/** Cross-fitted predictions for a binary treatment. */
export interface ArmPredictions {
  readonly propensity: Float64Array;
  readonly ifUntreated: Float64Array;
  readonly ifTreated: Float64Array;
}

/** Each row's share of the estimate's error. Their squares sum to its variance. */
export function influence({ exposure, response }: Moments): Float64Array {
  const total = sumOf(exposure);
  const value = sumOf(response) / total;
  return response.map((own, row) => (own - value * exposure[row]) / total);
}

export const norm = (values: Float64Array): number => Math.sqrt(values.reduce((sum, v) => sum + v * v, 0));

/** Chernozhukov et al. (2018), theorems 3.1 and 3.2. */
export const solve = (moments: Moments): Effect => ({
  value: sumOf(moments.response) / sumOf(moments.exposure),
  standardError: norm(influence(moments)),
});

/**
 * For a part of the rows, where a few may carry the estimate: the jackknife's error, and as degrees of
 * freedom those of Satterthwaite, from how evenly the rows contribute to it.
 */
export function solveCautiously(moments: Moments): Effect & { readonly freedom: number } {
  const total = sumOf(moments.exposure);
  const errors = influence(moments).map((own, row) => own / (1 - moments.exposure[row] / total));
  const standardError = norm(errors);
  const freedom = 1 / sumOf(errors.map((own) => (own / standardError) ** 4));
  return { value: sumOf(moments.response) / total, standardError, freedom };
}

export const withInterval = ({ value, standardError }: Effect, z = Z_95): EffectEstimate => ({
  value,
  low: value - z * standardError,
  high: value + z * standardError,
  standardError,
});

export const momentsAt = ({ exposure, response }: Moments, rows: Int32Array): Moments => ({
  exposure: Float64Array.from(rows, (row) => exposure[row]),
  response: Float64Array.from(rows, (row) => response[row]),
});

/** The slope of one residual on the other (Robinson, 1988). */
export const partiallyLinear = (
  treatment: Float64Array,
  outcome: Float64Array,
  weights: Float64Array,
): Moments => ({
  exposure: treatment.map((value, row) => weights[row] * value * value),
  response: treatment.map((value, row) => weights[row] * value * outcome[row]),
});

export function centred(values: Float64Array, weights: Float64Array): Float64Array {
  const mean = weightedMean(values, weights);
  return values.map((value) => value - mean);
}

/** Augmented inverse-propensity scores, for everyone and for the treated. */
export function doublyRobust(
  treatment: Float64Array,
  outcome: Float64Array,
  { propensity, ifUntreated, ifTreated }: ArmPredictions,
  weights: Float64Array,
): { ate: Moments; att: Moments } {
  const [ate, att] = [new Float64Array(weights.length), new Float64Array(weights.length)];
  weights.forEach((weight, row) => {
    const [treated, chance] = [treatment[row], propensity[row]];
    const surprise = outcome[row] - (treated ? ifTreated : ifUntreated)[row];
    const correction = treated ? surprise / chance : -surprise / (1 - chance);
    const predicted = ifTreated[row] - ifUntreated[row];
    ate[row] = weight * (predicted + correction);
    att[row] = weight * (treated * predicted + chance * correction);
  });
  return {
    ate: { exposure: weights, response: ate },
    att: { exposure: weights.map((weight, row) => weight * treatment[row]), response: att },
  };
}

/** The median over splits, its error widened by their spread (Chernozhukov et al., definition 3.3). */
export function acrossSplits(splits: readonly Moments[]): EffectEstimate {
  const effects = splits.map(solve);
  const value = median(effects.map((effect) => effect.value));
  const variance = median(effects.map((own) => own.standardError ** 2 + (own.value - value) ** 2));
  return withInterval({ value, standardError: Math.sqrt(variance) });
}
