import { attributeName } from '../../../src/present/groups';
import { gapsOf, pairName, proxyCaveats } from '../../../src/features/proxies/document/proxies';
import type { ProxiesResult } from '../../../src/features/proxies/contract';
import { chooser } from '../../ui/chooser';
import { aside, type Child } from '../../ui/dom';
import { chosenAttribute, type ViewContext } from '../view';

export type Gap = ReturnType<typeof gapsOf>[number];

/** One of the result's gaps at a time, with the caveats that go with all of them. */
export function gapChooser(
  { place, remember }: ViewContext,
  result: ProxiesResult,
  render: (gap: Gap) => Child,
): Child {
  const gaps = gapsOf(result);
  const names = gaps.map(
    ({ columns, sources }) => `${attributeName(columns)}: ${pairName(columns, sources)}`,
  );
  return [
    gaps.length > 0 &&
      chooser('Gap', names, chosenAttribute(place, gaps), (at) => {
        remember({ attribute: gaps[at].columns });
        return render(gaps[at]);
      }),
    aside(proxyCaveats(result)),
  ];
}
