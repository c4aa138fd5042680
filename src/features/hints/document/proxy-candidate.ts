import { auc } from '../../../present/format';
import { attributeName } from '../../../present/groups';
import { pairName } from '../../proxies/document/proxies';
import { spanOfFeature, type Finding, type Rule } from './finding';
import { protectedInputs } from './protected-input';

const LEAST_CANDIDATE_AUC = 0.7;
/** From here on a column is the attribute under another name. */
const DISGUISE_AUC = 0.95;

/** Features that reveal a group. Once a model shows which of them it relies on, `proxy` speaks instead. */
export const proxyCandidate: Rule = (evidence) => {
  const { fit, profile, proxies } = evidence;
  const known = protectedInputs(evidence) ?? [];
  return (profile?.reveals ?? []).flatMap((sources) => {
    const { columns } = sources;
    const traced = proxies?.attributes.find((attribute) => attribute.columns[0] === columns[0]);
    return sources.proxies.flatMap(({ features: [feature], reveals, revealing }): Finding[] => {
      if (
        !revealing ||
        reveals < LEAST_CANDIDATE_AUC ||
        known.includes(feature) ||
        !fit.features?.includes(feature)
      )
        return [];
      const isDisguise = reveals >= DISGUISE_AUC;
      const isFlagged = traced?.proxies.some((proxy) => proxy.flagged && proxy.features.includes(feature));
      if (isFlagged || (proxies && !proxies.context.preview && !isDisguise)) return [];
      return [
        {
          rule: 'proxy-candidate',
          subject: feature,
          severity: isDisguise ? 'warning' : 'information',
          title: `${feature}: ${isDisguise ? `${attributeName(columns)} in disguise` : `reveals ${attributeName(columns)}`} (AUC ${auc(reveals)})`,
          detail: `It tells ${pairName(columns, sources)} apart, so a model could use it as a proxy.`,
          span: spanOfFeature(fit, feature),
          feature,
          place: { view: 'proxies', attribute: columns },
          rank: isDisguise ? 16 : 51 - reveals,
        },
      ];
    });
  });
};
