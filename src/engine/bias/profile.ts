import { profileData } from '../../core/fairness/profile';
import { classesIn } from '../open/classes';
import { truthOf } from '../open/outputs';
import { attributesOf } from '../open/population';
import { candidateFeatures } from '../open/stand-in';
import type { Handler } from '../request';
import { auditOptions } from '../fairness/audit';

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
