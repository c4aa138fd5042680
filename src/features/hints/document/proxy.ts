import { withCaveats } from '../../../present/context';
import { auc } from '../../../present/format';
import { pairName, proxyName, proxySentence } from '../../proxies/document/proxies';
import { spanOfFeature, type Finding, type Rule } from './finding';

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
