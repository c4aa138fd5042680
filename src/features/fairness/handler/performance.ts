import { InputError } from '../../../core/errors';
import { curvesByGroup } from '../../../core/fairness/curves';
import { rank } from '../../../core/fairness/ranking';
import { rankScores } from '../../../core/fairness/scores';
import { MOST_SWEPT_GROUPS, sweepThresholds, thresholdStops } from '../../../core/fairness/sweep';
import type { Handler } from '../../../engine/request';
import { attributeOf } from './attribute';
import { setBy } from '../../../core/settings';

export const performance: Handler<'performance'> = async ({ audit, attribute: columns }, request) => {
  const { decided, grouping, options, ...result } = await attributeOf(audit, columns, request);
  if (!decided.scores)
    throw new InputError(
      `Curves and thresholds need scores${setBy('model', 'score')}; saved decisions have none.`,
    );
  if (result.attribute.groups.length > MOST_SWEPT_GROUPS) {
    throw new InputError(
      `${grouping.columns.join(' × ')} has more than ${MOST_SWEPT_GROUPS} groups, too many to draw. Choose a coarser attribute.`,
    );
  }
  await request.stage('Tracing curves').checkpoint();
  // People without a label are selected or not like the rest, but lie on no curve.
  const [everyone, { ranking }] = [rank(decided.scores, decided), rankScores(decided, decided.scores)];
  const [least, most] = [everyone.sorted[0], everyone.sorted.at(-1)!];
  if (!Number.isFinite(most - least))
    throw new InputError('The scores are not all finite, so they cannot be drawn.');
  const sweep = sweepThresholds(
    decided,
    grouping,
    everyone,
    thresholdStops(everyone, decided, decided.threshold),
  );
  return {
    ...result,
    curves: curvesByGroup(decided, grouping, ranking, sweep),
    sweep,
    options: { ...options, chosen: audit.settings.criterion },
  };
};
