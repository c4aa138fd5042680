import type { GapSources } from '../../src/core/proxies/proxies';
import { auc } from '../../src/present/format';
import {
  gapSourcesSentence,
  proxiesTable,
  proxyName,
  togetherSentence,
} from '../../src/features/proxies/document/proxies';
import { bars } from '../charts/bars';
import { chart } from '../charts/chart';
import { proxyMap } from '../charts/proxy-map';
import { aside, h, lead } from '../ui/dom';
import { loading, slot } from '../ui/loading';
import { table } from '../ui/table';
import type { View } from './view';
import { gapChooser } from './bias/gap-chooser';

const MOST_BARS = 20;

function revealsChart({ proxies }: GapSources) {
  const rows = proxies
    .toSorted((a, b) => b.reveals - a.reveals)
    .slice(0, MOST_BARS)
    .map((proxy) => ({
      name: proxyName(proxy),
      value: Math.max(0, proxy.reveals - 0.5),
      tone: proxy.revealing ? ('warm' as const) : ('cool' as const),
      text: `AUC ${auc(proxy.reveals)}`,
    }));
  return chart(bars('Reveals the group (held-out AUC; 0.5 is chance)', rows, (lift) => auc(0.5 + lift)));
}

const gapDetails = (columns: readonly string[], sources: GapSources) => [
  lead(gapSourcesSentence(columns, sources)),
  sources.gap !== null && sources.significant
    ? [
        chart(proxyMap(sources.proxies)),
        aside(
          'A proxy lies in the shaded corner: it reveals the group, and the model turns that into a gap. Single features’ shares add up to the whole gap in mean score.',
        ),
      ]
    : revealsChart(sources),
  table(proxiesTable(sources)),
];

export const proxies: View = (view) =>
  loading(view.life, async (task) => {
    const result = await view.call('proxies', {}, task);
    const together = slot(view.life);
    return gapChooser(view, result, ({ columns, sources, pair }) => {
      if (sources.proxies.length === 0)
        return lead('The data has no other column that could be a proxy. Add the model’s inputs to it.');
      together.fill(async (own) =>
        h('p', {}, togetherSentence(columns, sources, await view.call('revealTogether', pair, own))),
      );
      return [gapDetails(columns, sources), together.element];
    });
  });
