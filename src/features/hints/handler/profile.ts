import { profileData } from '../../../core/proxies/profile';
import { classesIn } from '../../../engine/open/classes';
import { truthOf } from '../../../engine/open/outputs';
import { attributesOf } from '../../../engine/open/population';
import { candidateFeatures } from '../../../engine/open/stand-in';
import type { Handler } from '../../../engine/request';
import { auditOptions } from '../../fairness/handler/audit';

export const profile: Handler<'profile'> = async ({ audit }, request) => {
  const data = await audit.data();
  const population = await audit.kept();
  const label = await audit.label();
  const hasTwoClasses = classesIn(label)?.labels.length === 2;
  return profileData(
    {
      ...(await auditOptions(audit)),
      features: population.takeAll(candidateFeatures(audit, data)).columns,
      attributes: audit.settings.protected?.length ? attributesOf(data.table, population, audit) : [],
      truth: hasTwoClasses ? await truthOf(audit, label) : undefined,
      people: population.people,
      weights: population.weights,
      seed: audit.seed,
    },
    request.stage('Looking at the data'),
  );
};
