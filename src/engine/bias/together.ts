import { populationOf } from '../open/population';
import { keptRows } from '../open/sample';
import type { Handler } from '../request';
import { remembered } from '../open/keys';
import { cohortOf, featuresOf, locatePair, openScores } from './cohort';

/** Uses all of the data, since what features reveal does not depend on the rows that the model learnt from. */
export const revealTogether: Handler<'revealTogether'> = ({ audit, ...pair }, request) =>
  remembered('together', audit, pair, request, async () => {
    const decided = await openScores(audit, request);
    const { data } = decided;
    const cohort = cohortOf(
      audit,
      data,
      populationOf(data.table, keptRows(data), audit),
      featuresOf(audit, decided),
    );
    const { attribute, ...contrast } = locatePair(cohort.attributes, pair);
    const features = cohort.features.filter(({ name }) => name !== pair.column);
    const { revealedTogether } = await import('../../core/proxy/together');
    return revealedTogether(
      { ...cohort, features, attributes: [attribute] },
      contrast,
      request.stage('Learning the group from all features'),
    );
  });
