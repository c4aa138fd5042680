import type { Handler } from '../../../engine/request';
import { cohortOf, featuresOf, locatePair, singleScores } from '../../../engine/open/cohort';

/** Uses all of the data, since what features reveal does not depend on the rows that the model learnt from. */
export const revealTogether: Handler<'revealTogether'> = ({ audit, ...pair }, request) =>
  audit.remember('together', [], pair, async (audit) => {
    const decided = await singleScores(audit);
    const { data } = decided;
    const cohort = cohortOf(audit, data, await audit.kept(), featuresOf(audit, decided));
    const { attribute, ...contrast } = locatePair(cohort.attributes, pair);
    const features = cohort.features.filter(({ name }) => name !== pair.column);
    const { revealedTogether } = await import('../../../core/proxies/together');
    return revealedTogether(
      { ...cohort, features, attributes: [attribute] },
      contrast,
      request.stage('Learning the group from all features'),
    );
  });
