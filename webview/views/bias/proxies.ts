import type { GapSources } from '../../../src/core/proxy/proxies';
import { auc } from '../../../src/present/format';
import { attributeName } from '../../../src/present/groups';
import {
  gapSourcesSentence,
  pairName,
  proxiesTable,
  proxyCaveats,
  proxyName,
} from '../../../src/present/proxies';
import { bars } from '../../charts/bars';
import { chart } from '../../charts/chart';
import { proxyMap } from '../../charts/proxy-map';
import { chooser } from '../../ui/chooser';
import { aside, lead } from '../../ui/dom';
import { loading } from '../../ui/loading';
import { table } from '../../ui/table';
import { chosenAttribute, type View } from '../view';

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
          'A proxy lies in the shaded corner: it reveals the group, and the model turns that into a gap. Shares add up to the whole gap in mean score.',
        ),
      ]
    : revealsChart(sources),
  table(proxiesTable(sources)),
];

export const proxies: View = ({ call, life, place, remember }) =>
  loading(life, async (task) => {
    const result = await call('proxies', {}, task);
    const gaps = result.attributes.flatMap(({ columns, otherGaps, ...clearest }) =>
      [clearest, ...otherGaps].map((sources) => ({ columns, sources })),
    );
    const names = gaps.map(
      ({ columns, sources }) => `${attributeName(columns)}: ${pairName(columns, sources)}`,
    );
    return [
      gaps.length > 0 &&
        chooser('Gap', names, chosenAttribute(place, gaps), (at) => {
          remember({ attribute: gaps[at].columns });
          return gapDetails(gaps[at].columns, gaps[at].sources);
        }),
      aside(proxyCaveats(result)),
    ];
  });
