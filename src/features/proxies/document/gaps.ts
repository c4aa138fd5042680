import { isAlarm } from '../../../core/fairness/check';
import { sameColumns } from '../../../core/fairness/groups';
import { singlesOf } from '../../../core/proxies/judge';
import type { GapSources } from '../../../core/proxies/proxies';
import { LEAST_GAP_SHARE } from '../../../core/proxies/thresholds';
import { waterfallChart, barChart, proxyChart } from '../../../present/charts';
import { aside, choice, folded, inText, lead, onPage, type Document } from '../../../present/document';
import { auc, listed, percent } from '../../../present/format';
import { attributeName, groupName } from '../../../present/groups';
import { exactHint, SCALE_NAMES } from '../../explain/document/attributions';
import type { GapFinding } from '../../fairness/document/findings';
import type { ProxiesResult } from '../contract';
import {
  gapStepsSentence,
  gapSourcesSentence,
  QUALIFIED_NOTE,
  gapSteps,
  gapStepsTable,
  proxyName,
  gapsOf,
  pairName,
  proxyCaveats,
  proxiesTable,
} from './proxies';
export function gapStepsDocument({ columns, sources }: Gap, { scale, qualified }: ProxiesResult) {
  if (!scale)
    return lead(
      'Only the model can split a gap among features; saved outputs are not enough. Put its file in the workspace.',
    );
  const unit = SCALE_NAMES[scale];
  return [
    lead(gapStepsSentence(columns, sources, unit)),
    gapSourcesSentence(columns, sources),
    qualified && aside(QUALIFIED_NOTE),
    waterfallChart({
      axis: `Towards the favourable outcome (${unit})`,
      start: { name: groupName(columns, [sources.lower]), value: sources.lowerMean! },
      steps: gapSteps(sources),
      endName: groupName(columns, [sources.higher]),
    }),
    folded(gapStepsTable(sources, unit)),
  ];
}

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
  return barChart('Reveals the group (held-out AUC; 0.5 is chance)', rows, (lift) => auc(0.5 + lift));
}

export type Gap = ReturnType<typeof gapsOf>[number];

/** One gap at a time, with the caveats that go with all. Text has each attribute's clearest, and any with a proxy. */
export function byGap(result: ProxiesResult, content: (gap: Gap) => Document): Document {
  const gaps = gapsOf(result);
  return [
    choice(
      'Gap',
      gaps.map(({ columns, sources }) => `${attributeName(columns)}: ${pairName(columns, sources)}`),
      (at) => content(gaps[at]),
      {
        places: gaps.map(({ columns }) => ({ attribute: columns })),
        printed: [...gaps.keys()].filter(
          (at) => gaps[at].isClearest || gaps[at].sources.proxies.some(({ flagged }) => flagged),
        ),
      },
    ),
    aside(proxyCaveats(result)),
    exactHint(result),
  ];
}

/** `slowerParts` are those that a front asks for apart, since they take longer. */
export const proxiesDocument = (result: ProxiesResult, slowerParts: (gap: Gap) => Document): Document => [
  result.qualified && aside(QUALIFIED_NOTE),
  byGap(result, (gap) => {
    const { columns, sources } = gap;
    if (sources.proxies.length === 0)
      return lead('The data has no other column that could be a proxy. Add the model’s inputs to it.');
    return [
      lead(gapSourcesSentence(columns, sources)),
      result.scale &&
        sources.significant &&
        inText(gapStepsSentence(columns, sources, SCALE_NAMES[result.scale])),
      sources.gap !== null && sources.significant
        ? onPage(
            proxyChart(sources.proxies),
            aside(
              'A proxy lies in the shaded corner: it reveals the group, and the model turns that into a gap. Single features’ shares add up to the whole gap in mean score.',
            ),
          )
        : revealsChart(sources),
      proxiesTable(sources),
      slowerParts(gap),
    ];
  }),
];

const MOST_CAUSES = 3;

/** The traced gap that best matches a finding: of its own two groups, or else its attribute's clearest. */
export function gapOfFinding(result: ProxiesResult, { attribute, check }: GapFinding) {
  const own = gapsOf(result).filter(({ columns }) => sameColumns(columns, attribute.columns));
  const pair = [check.pair?.lower, check.pair?.higher].map(
    (side) => side && attribute.groups[side.group].values[0],
  );
  const same = own.find(({ sources }) => pair.includes(sources.lower) && pair.includes(sources.higher));
  return own.length === 0 ? undefined : { ...(same ?? own[0]), isSamePair: same !== undefined };
}

/** "Carried by golf_club (41%, a proxy) and years_experience (22%)." */
export function causesSentence(result: ProxiesResult, finding: GapFinding): string | undefined {
  const gap = isAlarm(finding.check) ? gapOfFinding(result, finding) : undefined;
  if (!gap) return undefined;
  const { columns, sources, isSamePair } = gap;
  const carriers = singlesOf(sources.proxies)
    .filter(({ gapShare }) => (gapShare ?? 0) >= LEAST_GAP_SHARE)
    .sort((a, b) => b.gapShare! - a.gapShare!)
    .slice(0, MOST_CAUSES);
  if (sources.gap === null || !sources.significant || carriers.length === 0)
    return gapSourcesSentence(columns, sources);
  const named = carriers.map(({ features: [name], gapShare, direct }) => {
    const isProxy = sources.proxies.some(({ flagged, features }) => flagged && features.includes(name));
    return `${name}${direct ? ' itself' : ''} (${percent(gapShare!)}${isProxy ? ', a proxy' : ''})`;
  });
  return `${isSamePair ? 'Carried' : `The gap between ${pairName(columns, sources)} is carried`} by ${listed(named)}.`;
}
