import { SCALE_NAMES } from '../../../src/features/explain/document/attributions';
import { groupName } from '../../../src/present/groups';
import {
  gapSourcesSentence,
  gapSteps,
  gapStepsSentence,
  gapStepsTable,
  QUALIFIED_NOTE,
} from '../../../src/features/proxies/document/proxies';
import type { ProxiesResult } from '../../../src/features/proxies/contract';
import { chart } from '../../charts/chart';
import { waterfall } from '../../charts/waterfall';
import { chooser } from '../../ui/chooser';
import { aside, h, lead } from '../../ui/dom';
import { slot } from '../../ui/loading';
import { foldedTable } from '../../ui/table';
import type { View } from '../view';
import { gapChooser, type Gap } from './gap-chooser';

function steps({ columns, sources }: Gap, { scale, qualified }: ProxiesResult) {
  if (!scale)
    return lead(
      'Only the model can split a gap among features; saved outputs are not enough. Put its file in the workspace.',
    );
  const unit = SCALE_NAMES[scale];
  return [
    lead(gapStepsSentence(columns, sources, unit)),
    h('p', {}, gapSourcesSentence(columns, sources)),
    qualified && aside(QUALIFIED_NOTE),
    chart(
      waterfall({
        axis: `Towards the favourable outcome (${unit})`,
        start: { name: groupName(columns, [sources.lower]), value: sources.lowerMean! },
        steps: gapSteps(sources),
        endName: groupName(columns, [sources.higher]),
      }),
    ),
    foldedTable(gapStepsTable(sources, unit)),
  ];
}

export const gapWaterfall: View = (view) => {
  const { element, fill } = slot(view.life);
  return chooser('Among', ['Everyone', 'The truly qualified'], 0, (at) => {
    fill(async (task) => {
      const result = await view.call('proxies', { qualified: at === 1 }, task);
      return gapChooser(view, result, (gap) => steps(gap, result));
    });
    return element;
  });
};
