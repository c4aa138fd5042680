import { profileData } from '../../../core/proxies/profile';
import { classesIn } from '../../../engine/open/classes';
import { truthOf } from '../../../engine/open/outputs';
import { attributesOf } from '../../../engine/open/population';
import { candidateFeatures } from '../../../engine/open/preview-inputs';
import { auditOptions } from '../../fairness/handler/audit';
import { InputError } from '../../../core/errors';
import { spreadByGroup } from '../../../core/fairness/spread';
import { findProxies } from '../../../core/proxies/proxies';
import { sumOf } from '../../../core/stats/sums';
import { requireColumn } from '../../../core/table/table';
import { summarize } from '../../explain/handler/shap';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Handler, Request } from '../../../engine/request';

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

async function importanceOf(column: string, audit: OpenAudit, request: Request) {
  try {
    const { features, meanAbs, preview } = await summarize({ audit }, request);
    const own = meanAbs[features.indexOf(column)] as number | undefined;
    if (own === undefined) return undefined;
    const total = sumOf(meanAbs);
    return {
      share: own / total || 0,
      rank: 1 + meanAbs.filter((other) => other > own).length,
      of: features.length,
      preview,
    };
  } catch (error) {
    // The column's spread is worth showing even where the model cannot be used; the lens says why not.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export const describeColumn: Handler<'describeColumn'> = async ({ audit, column: name }, request) => {
  const data = await audit.data();
  const population = await audit.kept();
  const column = population.take(requireColumn(data.withIndex, name, 'the column to describe'));
  const all = audit.settings.protected?.length ? attributesOf(data.table, population, audit) : [];
  const attributes = all.filter(({ columns }) => columns[0] !== column.name);
  const { people, weights, rowCount } = population;
  const hunt = {
    features: [column],
    attributes,
    favourableScores: new Float64Array(rowCount),
    people,
    weights,
    seed: audit.seed,
  };
  const { attributes: revealed } = await findProxies(hunt, request.job);
  return {
    column: column.name,
    attributes: attributes.map((attribute) => {
      const found = revealed.find(({ columns }) => columns[0] === attribute.columns[0]);
      return {
        column: attribute.columns[0],
        reveals: found && Math.max(...[found, ...found.otherGaps].map(({ proxies }) => proxies[0].reveals)),
        spread: spreadByGroup(column, attribute, people),
      };
    }),
    importance: audit.hasModel ? await importanceOf(column.name, audit, request) : undefined,
  };
};
