import { withCaveats } from '../../../present/context';
import { auc, listed } from '../../../present/format';
import { spanOfFeature, type Finding, type Rule } from './finding';
import { attributeName } from '../../../present/groups';
import { gapsOf, pairName, proxyName, sharePhrase } from '../../proxies/document/proxies';
import { protectedInputs } from './protected-input';
import { groupedBy } from '../../../core/maps';
import { sumOf } from '../../../core/stats/sums';
import { gapFindings, peopleAffected } from '../../fairness/document/findings';
import { reasonAccepted } from './acceptance';

/** One for each proxy, naming all that it stands for. Those that carry the gaps of most people come first. */
export const proxy: Rule = (evidence) => {
  const { fit, plan, audit, proxies: result } = evidence;
  if (!result) return [];
  // Dropping a protected input answers both findings.
  const warned = (protectedInputs(evidence) ?? []).filter(
    (subject) => reasonAccepted(plan?.audit.accepted, { rule: 'protected-input', subject }) === undefined,
  );
  const affected = new Map(
    (audit ? gapFindings(audit) : []).map((each) => [
      attributeName(each.attribute.columns),
      peopleAffected(each),
    ]),
  );
  const uses = gapsOf(result).flatMap(({ columns, sources, isClearest }) =>
    sources.proxies
      .filter((found) => found.flagged && !warned.includes(proxyName(found)))
      .map((found) => ({ columns, sources, isClearest, found, attribute: attributeName(columns) })),
  );
  const reach = ({ found, attribute, isClearest }: (typeof uses)[number]) =>
    Math.min(1, found.gapShare!) * (1 + (isClearest ? (affected.get(attribute) ?? 0) : 0));
  return [...groupedBy(uses, ({ found }) => proxyName(found))].map(([name, all]): Finding => {
    // An attribute's clearest gap comes first, and speaks for it.
    const own = [...groupedBy(all, ({ attribute }) => attribute).values()]
      .map(([clearest]) => clearest)
      .sort((a, b) => Number(b.isClearest) - Number(a.isClearest) || b.found.gapShare! - a.found.gapShare!);
    const [{ columns, sources, isClearest, found }] = own;
    const whichGap = !isClearest
      ? ` between ${pairName(columns, sources)}`
      : own.length > 1
        ? ` by ${attributeName(columns)}`
        : '';
    const title = `${name}: proxy for ${listed(own.map(({ attribute }) => attribute))}, carries ${sharePhrase(found.gapShare!)}${whichGap}`;
    const [feature] = found.features;
    const lines = own.map(
      (each) =>
        `${pairName(each.columns, each.sources)} apart (held-out AUC ${auc(each.found.reveals)}), and carries ${sharePhrase(each.found.gapShare!)}`,
    );
    return {
      rule: 'proxy',
      subject: name,
      severity: result.context.preview ? 'information' : 'warning',
      title: withCaveats(title, result.context),
      detail: lines
        .map((line) => `${found.features.length > 1 ? 'Only as a pair, it' : 'It'} tells ${line}.`)
        .join(' '),
      span: spanOfFeature(fit, feature),
      feature,
      place: { view: 'proxies', attribute: columns },
      rank: 20 + 1 / (1 + sumOf(own.map(reach))),
    };
  });
};

const LEAST_CANDIDATE_AUC = 0.7;
/** From here on a column is the attribute under another name. */
const DISGUISE_AUC = 0.95;

/** Features that reveal a group. Once a model shows which of them it relies on, `proxy` speaks instead. */
export const proxyCandidate: Rule = (evidence) => {
  const { fit, profile, proxies } = evidence;
  const spoken = [
    ...(protectedInputs(evidence) ?? []),
    ...(proxies ? gapsOf(proxies) : []).flatMap(({ sources }) =>
      sources.proxies.flatMap(({ flagged, features }) => (flagged ? features : [])),
    ),
  ];
  const least = proxies ? DISGUISE_AUC : LEAST_CANDIDATE_AUC;
  const revealed = (profile?.reveals ?? [])
    .flatMap((sources) =>
      sources.proxies
        .filter(({ revealing, reveals }) => revealing && reveals >= least)
        .map(({ features: [feature], reveals }) => ({ sources, feature, reveals })),
    )
    .filter(({ feature }) => fit.features?.includes(feature) && !spoken.includes(feature))
    .sort((a, b) => b.reveals - a.reveals);
  return [...groupedBy(revealed, ({ feature }) => feature)].map(([feature, own]): Finding => {
    const [{ sources, reveals }] = own;
    const isDisguise = reveals >= DISGUISE_AUC;
    const names = listed(own.map((each) => attributeName(each.sources.columns)));
    return {
      rule: 'proxy-candidate',
      subject: feature,
      severity: isDisguise ? 'warning' : 'information',
      title: `${feature}: ${isDisguise ? `${attributeName(sources.columns)} in disguise` : `reveals ${names}`} (AUC ${auc(reveals)})`,
      detail: `It tells ${own.map((each) => pairName(each.sources.columns, each.sources)).join(' apart, and ')} apart, so a model could use it as a proxy.`,
      span: spanOfFeature(fit, feature),
      feature,
      place: { view: 'proxies', attribute: sources.columns },
      rank: isDisguise ? 16 : 51 - reveals,
    };
  });
};
