import { InputError } from '../errors';
import type { Job } from '../job';
import type { Rate } from '../stats/interval';
import { pooled, scoreArms, type Split } from './dml';
import {
  acrossSplits,
  centred,
  influence,
  norm,
  partiallyLinear,
  solve,
  type EffectEstimate,
  type Moments,
} from './moments';
import type { Overlap } from './overlap';
import { residuals, type Study } from './study';

export type Method = 'dml' | 'forest';

export const ESTIMATORS = ['partially-linear', 'doubly-robust'] as const;
export type Estimator = (typeof ESTIMATORS)[number];

export interface AverageEffects {
  /** The headline: a copy of the estimate that `estimator` names. */
  readonly ate: EffectEstimate;
  readonly estimator: Estimator;
  readonly partiallyLinear: EffectEstimate;
  readonly doublyRobust: { readonly ate: Rate; readonly att: Rate };
}

/** In standard errors of their difference. */
const DISAGREEMENT = 3;

/** The difference in mean outcome, or for an amount the least-squares slope, with no controls. */
export const rawDifference = ({ treatment, outcome, weights }: Study): EffectEstimate =>
  acrossSplits([
    partiallyLinear(centred(treatment.values, weights), centred(outcome.values, weights), weights),
  ]);

/**
 * The partially linear estimate is the steadier, but counts rows by how open their treatment was. So the
 * doubly robust one leads where the two plainly disagree. `scores` are the moments by which to compare groups: the
 * doubly robust ones where there are any.
 */
export async function averageEffects(
  study: Study,
  splits: readonly Split[],
  overlap: Overlap,
  job: Job,
): Promise<{ effects: AverageEffects; scores: Moments }> {
  const moments = splits.map((split) => split.partiallyLinear);
  const [linear, linearScores] = [acrossSplits(moments), pooled(moments)];
  const ledByLinear = (doublyRobust: AverageEffects['doublyRobust']) => ({
    effects: { ate: linear, estimator: 'partially-linear' as const, partiallyLinear: linear, doublyRobust },
    scores: linearScores,
  });
  if (!study.treatment.isBinary || overlap.verdict !== 'good') {
    const reason = study.treatment.isBinary
      ? 'too many rows have no counterpart'
      : 'the treatment is an amount';
    return ledByLinear({ ate: { value: null, reason }, att: { value: null, reason } });
  }
  const arms = await scoreArms(study, splits, job);
  const [ate, scores] = [acrossSplits(arms.ate), pooled(arms.ate)];
  const result = ledByLinear({ ate, att: acrossSplits(arms.att) });
  const gap = Math.abs(solve(scores).value - solve(linearScores).value);
  const isBeyondChance = gap > DISAGREEMENT * norm(residuals(influence(scores), influence(linearScores)));
  const disagree = isBeyondChance && (ate.value < linear.low || ate.value > linear.high);
  return { effects: disagree ? ledBy(result.effects, 'doubly-robust') : result.effects, scores };
}

export function ledBy<Effects extends AverageEffects>(effects: Effects, estimator: Estimator): Effects {
  const ate = estimator === 'partially-linear' ? effects.partiallyLinear : effects.doublyRobust.ate;
  if (ate.value === null) throw new InputError(`There is no doubly robust estimate, since ${ate.reason}.`);
  return { ...effects, ate, estimator };
}
