import { singlesOf } from '../../../core/proxies/judge';
import type { GapSources, Proxy } from '../../../core/proxies/proxies';
import type { Rate } from '../../../core/stats/interval';
import type { GroupPair, ProxiesResult } from '../contract';
import { contextSentence } from '../../../present/context';
import { auc, figure, listed, percent, signed } from '../../../present/format';
import { attributeName, groupName } from '../../../present/groups';
import type { TextTable } from '../../../present/document';

export const proxyName = ({ features }: Proxy): string => features.join(' + ');

export const pairName = (columns: readonly string[], { lower, higher }: Omit<GroupPair, 'column'>): string =>
  `${groupName(columns, [lower])} and ${groupName(columns, [higher])}`;

/** Other features can pull the opposite way, so one feature's share can exceed the whole. */
export const sharePhrase = (share: number): string =>
  share > 1.005 ? 'more than the whole gap' : `${percent(share)} of the gap`;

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
  // A column may be in several pairs, and counts once.
  const involved = singlesOf(sources.proxies).filter(({ features: [name] }) =>
    flagged.some(({ features }) => features.includes(name)),
  );
  const share = sharePhrase(involved.reduce((sum, proxy) => sum + (proxy.gapShare ?? 0), 0));
  const [stand, carry] = flagged.length === 1 ? ['stands', 'carries'] : ['stand', 'together carry'];
  return `${listed(flagged.map(proxyName))} ${stand} in for ${attributeName(columns)} and ${carry} ${share} between ${pair}.${directly}`;
}

function roleOf({ features, flagged, direct, revealing, gapShare }: Proxy, isGap: boolean): string {
  if (direct) return 'the attribute itself';
  if (features.length > 1) return flagged ? 'proxy, only as a pair' : 'reveals the group, only as a pair';
  if (flagged) return 'proxy';
  return !revealing
    ? ''
    : gapShare === null || !isGap
      ? 'reveals the group'
      : 'reveals the group, carries little';
}

const shareText = ({ gapShare, gapShareError }: Proxy): string =>
  `${percent(gapShare!)}${gapShareError ? ` ± ${(196 * gapShareError).toFixed(1)}` : ''}`;

export function proxiesTable({ proxies, significant }: GapSources): TextTable {
  return {
    head: ['Feature', 'Reveals (AUC)', 'Share of gap', 'Finding'],
    rows: proxies.map((proxy) => [
      proxyName(proxy),
      auc(proxy.reveals),
      proxy.gapShare === null || !significant ? '–' : shareText(proxy),
      roleOf(proxy, significant),
    ]),
  };
}

/** Every gap that a result traces, each attribute's clearest first. */
export const gapsOf = ({ attributes }: ProxiesResult) =>
  attributes.flatMap(({ columns, otherGaps, ...clearest }) =>
    [clearest, ...otherGaps].map((sources: GapSources) => ({
      columns,
      sources,
      isClearest: sources === clearest,
      pair: { column: columns[0], lower: sources.lower, higher: sources.higher },
    })),
  );

export const QUALIFIED_NOTE =
  'Among the truly qualified: only people whose label is the favourable one are compared, as equal opportunity asks.';

/** Each feature's part of the gap, the largest either way first. */
export const gapSteps = ({ proxies }: GapSources) =>
  singlesOf(proxies)
    .map((proxy) => ({ name: proxyName(proxy), value: proxy.contribution ?? 0 }))
    .sort((a, b) => Math.abs(b.value) - Math.abs(a.value));

export function gapStepsSentence(columns: readonly string[], sources: GapSources, scale: string): string {
  const [lower, higher] = [sources.lower, sources.higher].map((value) => groupName(columns, [value]));
  const [start, [largest]] = [sources.lowerMean!, gapSteps(sources)];
  return `The mean output (${scale}) goes from ${figure(start)} for ${lower} to ${figure(start + sources.gap!)} for ${higher}; the largest step is ${largest.name} (${signed(largest.value)}).`;
}

export function gapStepsTable(sources: GapSources, scale: string): TextTable {
  let level = sources.lowerMean!;
  return {
    head: ['Feature', `Step (${scale})`, 'Running total'],
    rows: gapSteps(sources).map(({ name, value }) => [name, signed(value), figure((level += value))]),
  };
}

export function togetherSentence(columns: readonly string[], sources: GapSources, together: Rate): string {
  const pair = pairName(columns, sources);
  if (together.value === null)
    return `How well all features together tell ${pair} apart is unknown: ${together.reason}.`;
  const figures = `a held-out AUC of ${auc(together.value)} (${auc(together.low)} to ${auc(together.high)})`;
  if (together.low <= 0.5)
    return `All features together tell ${pair} apart no better than chance, with ${figures}.`;
  const [best] = singlesOf(sources.proxies)
    .filter(({ direct }) => !direct)
    .sort((a, b) => b.reveals - a.reveals);
  return `All features together tell ${pair} apart with ${figures}; the best alone is ${proxyName(best)} (${auc(best.reveals)}).`;
}

export function proxyCaveats({ context, exact, attributes, qualified }: ProxiesResult): string {
  const none =
    attributes.length === 0
      ? `Every protected attribute has only one group${qualified ? ' among the truly qualified' : ''}, so there is no gap to trace. `
      : '';
  return `${none}${contextSentence(context, 'the')}${exact ? '' : ' Shares of the gap are estimated from a sample; any ± is a 95% margin of error, in points.'}`;
}
