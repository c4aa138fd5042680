import { classesOf } from '../../core/fairness/outcomes';
import { profileData } from '../../core/fairness/profile';
import { tidyLevels } from '../../core/table/tidy';
import { openData } from '../open/data';
import { openLabel, truthOf } from '../open/label';
import { attributesOf, populationOf } from '../open/population';
import { keptRows } from '../open/sample';
import { candidateFeatures } from '../open/stand-in';
import type { Handler } from '../request';
import { auditOptions } from '../fairness/audit';

const MOST_SPELLINGS = 8;

export const profile: Handler<'profile'> = async ({ audit }, request) => {
  const data = await openData(audit, request);
  const population = populationOf(data.table, keptRows(data), audit);
  const label = openLabel(audit, data, population);
  const hasTwoClasses =
    label &&
    tidyLevels(label.column, MOST_SPELLINGS) &&
    classesOf(label.column, 'The label').labels.length === 2;
  return profileData(
    {
      ...auditOptions(audit),
      features: population.takeAll(candidateFeatures(audit, data)).columns,
      attributes: audit.protected?.length ? attributesOf(data.table, population, audit) : [],
      truth: hasTwoClasses ? truthOf(audit, label).outcomes : undefined,
      people: population.people,
      weights: population.weights,
      seed: audit.seed ?? 0,
    },
    request.stage('Looking at the data'),
  );
};
