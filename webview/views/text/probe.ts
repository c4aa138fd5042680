import { percent } from '../../../src/present/format';
import { probeMethodSentence, probeSentence, probeTable } from '../../../src/features/text/document/probe';
import { listsSentence } from '../../../src/features/text/document/swaps';
import type { Probe } from '../../../src/features/text/contract';
import { bars, type Bar } from '../../charts/bars';
import { chart } from '../../charts/chart';
import { button } from '../../ui/controls';
import { aside, lead, toolbar } from '../../ui/dom';
import { slot } from '../../ui/loading';
import { foldedTable } from '../../ui/table';
import type { View } from '../view';
import { saveListsButton } from './lists';

const EVEN = 0.5;
/** At each end of a long list. */
const CHARTED = 20;

function probeChart({ pronouns: [, second], associations }: Probe): HTMLElement {
  const rows = associations
    .filter((_, at) => at < CHARTED || at >= associations.length - CHARTED)
    .map(({ occupation, share, least, most }): Bar => ({
      name: occupation,
      value: share - EVEN,
      low: least - EVEN,
      high: most - EVEN,
      tone: share > EVEN ? 'warm' : 'cool',
      text: `${percent(share)} “${second}”`,
    }));
  const title = `Share of “${second}”, with its range over the sentences`;
  return chart(bars(title, rows, (lean) => percent(lean + EVEN), { min: -EVEN, max: EVEN }));
}

export const probe: View = (view) => {
  const { element, fill } = slot(view.life);
  const run = () =>
    fill(async (task) => {
      const result = await view.call('probeText', {}, task);
      return [
        lead(probeSentence(result)),
        probeChart(result),
        foldedTable(probeTable(result)),
        [probeMethodSentence(result), listsSentence(result.listsFile)].map(aside),
      ];
    });
  run();
  return [
    aside(
      'This is a masked language model. It has no classes to explain, so this shows the pronouns that it expects for occupations.',
    ),
    toolbar(button('Run again', run), saveListsButton(view)),
    element,
  ];
};
