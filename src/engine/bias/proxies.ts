import { findProxies } from '../../core/proxy/proxies';
import type { Audit } from '../../protocol/audit';
import type { ProxiesResult } from '../../protocol/bias';
import { openDecisions } from '../open/decisions';
import { openExplainer } from '../open/explainer';
import { dependsOn } from '../open/keys';
import { attributesOf } from '../open/population';
import { candidateFeatures } from '../open/stand-in';
import type { Handler, Request } from '../request';

async function hunt(audit: Audit, request: Request): Promise<ProxiesResult> {
  const { data, opened, population, context, scores, decided, output } = await openDecisions(audit, request);
  const attributes = attributesOf(data.table, population, audit);
  const features = population.takeAll(opened?.rows ?? candidateFeatures(audit, data));
  const towardsFavour = context.adverse ? -1 : 1;
  const favourableScores = Float64Array.from(scores ?? decided, (score, row) =>
    decided[row] < 0 ? NaN : towardsFavour * score,
  );

  const explainer = output && (await openExplainer(audit, 'data', output.index, request));
  const groupings = attributes.map(({ codes, values }) => ({ codes, count: values.length }));
  const summary = await explainer?.summary(
    features,
    { weights: population.mass, groupings, meanAbs: false },
    request.stage('Tracing the gap'),
  );
  const sign = output?.reversed ? -towardsFavour : towardsFavour;
  const groupMeans = summary?.groupMeans.map((means) => means.map((mean) => sign * mean));

  const { people, weights } = population;
  const input = {
    features: features.columns,
    attributes,
    favourableScores,
    groupMeans,
    people,
    weights,
    seed: audit.seed ?? 0,
  };
  return {
    attributes: await findProxies(input, request.stage('Looking for proxies')),
    context,
    scale: explainer?.scale,
    exact: !explainer || (explainer.exact && summary?.rowsUsed === features.rowCount),
  };
}

export const proxies: Handler<'proxies'> = ({ audit }, request) =>
  request.cache.get({ ...dependsOn('proxies', audit), compute: () => hunt(audit, request) }, request.job);
