import { withCaveats } from '../../../present/context';
import { auc } from '../../../present/format';
import { spanOfFeature, type Finding, type Rule } from './finding';
import { attributeName } from '../../../present/groups';
import { pairName, proxyName, proxySentence } from '../../proxies/document/proxies';
import { protectedInputs } from './protected-input';

export const proxy: Rule = ({ fit, proxies: result }) =>
  (result?.attributes ?? []).flatMap(({ columns, otherGaps, ...clearest }) => {
    const findings = new Map<string, Finding>();
    for (const sources of [clearest, ...otherGaps]) {
      for (const found of sources.proxies.filter(({ flagged }) => flagged)) {
        const [feature] = found.features;
        if (findings.has(proxyName(found))) continue;
        findings.set(proxyName(found), {
          rule: 'proxy',
          subject: proxyName(found),
          severity: result!.context.preview ? 'information' : 'warning',
          title: withCaveats(proxySentence(columns, found), result!.context),
          detail: `${found.features.length > 1 ? 'Only as a pair, it' : 'It'} tells ${pairName(columns, sources)} apart with a held-out AUC of ${auc(found.reveals)}, and the model relies on it.`,
          span: spanOfFeature(fit, feature),
          feature,
          place: { view: 'proxies', attribute: columns },
          rank: (sources === clearest ? 21 : 41) - Math.min(1, found.gapShare ?? 0),
        });
      }
    }
    return [...findings.values()];
  });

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
