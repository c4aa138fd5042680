import type { GapSources, Proxy } from '../core/proxy/proxies';
import type { ProxiesResult } from '../protocol/bias';
import { contextSentence } from './context';
import { auc, listed, percent } from './format';
import { attributeName, groupName } from './groups';
import type { TextTable } from './table';

export const proxyName = ({ features }: Proxy): string => features.join(' + ');

export const pairName = (columns: readonly string[], { lower, higher }: GapSources): string =>
  `${groupName(columns, [lower])} and ${groupName(columns, [higher])}`;

/** Other features can pull the opposite way, so one feature's share can exceed the whole. */
export const sharePhrase = (share: number): string =>
  share > 1.005 ? 'more than the whole gap' : `${percent(share)} of the gap`;

/** "golf_club: proxy for gender, carries 41% of the gap" */
export const proxySentence = (columns: readonly string[], proxy: Proxy): string =>
  `${proxyName(proxy)}: proxy for ${attributeName(columns)}, carries ${sharePhrase(proxy.gapShare ?? 0)}`;

export function gapSourcesSentence(columns: readonly string[], sources: GapSources): string {
  const pair = pairName(columns, sources);
  const flagged = sources.proxies.filter((proxy) => proxy.flagged);
  if (sources.gap === null) {
    const revealing = sources.proxies.filter((proxy) => proxy.revealing).slice(0, 3);
    const found =
      revealing.length > 0 ? `${listed(revealing.map(proxyName))} can tell` : 'No single column can tell';
    return `${found} ${pair} apart. Without the model, nothing shows whether the scores rely on that.`;
  }
  if (!sources.significant)
    return `The mean scores of ${pair} differ by no more than chance, so there is no gap to trace.`;
  const direct = sources.proxies.find((proxy) => proxy.direct && (proxy.gapShare ?? 0) > 0);
  const directly = direct
    ? ` The model also reads ${proxyName(direct)} itself, which carries ${sharePhrase(direct.gapShare!)}.`
    : '';
  if (flagged.length === 0)
    return `No other feature both tells ${pair} apart and carries much of the gap between them.${directly}`;
  const share = sharePhrase(flagged.reduce((sum, proxy) => sum + (proxy.gapShare ?? 0), 0));
  const [stand, carry] = flagged.length === 1 ? ['stands', 'carries'] : ['stand', 'together carry'];
  return `${listed(flagged.map(proxyName))} ${stand} in for ${attributeName(columns)} and ${carry} ${share} between ${pair}.${directly}`;
}

function roleOf({ flagged, direct, revealing, gapShare }: Proxy, isGap: boolean): string {
  if (direct) return 'the attribute itself';
  if (flagged) return 'proxy';
  return !revealing
    ? ''
    : gapShare === null || !isGap
      ? 'reveals the group'
      : 'reveals the group, carries little';
}

export function proxiesTable({ proxies, significant }: GapSources): TextTable {
  return {
    head: ['Feature', 'Reveals (AUC)', 'Share of gap', 'Finding'],
    rows: proxies.map((proxy) => [
      proxyName(proxy),
      auc(proxy.reveals),
      proxy.gapShare === null || !significant ? '–' : percent(proxy.gapShare),
      roleOf(proxy, significant),
    ]),
  };
}

export function proxyCaveats({ context, exact, attributes }: ProxiesResult): string {
  const none =
    attributes.length === 0
      ? 'Every protected attribute has only one group, so there is no gap to trace. '
      : '';
  return `${none}${contextSentence(context, 'the')}${exact ? '' : ' Shares of the gap are estimated from a sample.'}`;
}
