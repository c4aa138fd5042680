import { contextSentence } from '../../../src/present/context';
import { whole } from '../../../src/present/format';
import {
  inPoints,
  listsSentence,
  moversTable,
  SWAP_CAVEAT,
  swapSentence,
  swapsTable,
} from '../../../src/features/text/document/swaps';
import type { SwapTest } from '../../../src/features/text/contract';
import { bars, type Bar } from '../../charts/bars';
import { chart } from '../../charts/chart';
import { button } from '../../ui/controls';
import { aside, h, lead, section, toolbar, type Child } from '../../ui/dom';
import { slot } from '../../ui/loading';
import { table } from '../../ui/table';
import type { View } from '../view';
import { saveListsButton } from './lists';

function results(test: SwapTest): Child {
  const { lists, context } = test;
  const sentences = lists.map((list) => swapSentence(test, list));
  const shifts = lists.flatMap(({ sides, shift }, at): Bar[] =>
    shift.value === null ? [] : [{ ...shift, name: sides[1], text: sentences[at] }],
  );
  return [
    sentences.map((sentence, at) => (at === 0 ? lead(sentence) : h('p', {}, sentence))),
    shifts.length > 0 && chart(bars('Shift in score against their counterparts (points)', shifts, inPoints)),
    table(swapsTable(test)),
    lists.map(
      (list) => list.movers.length > 0 && section(`Largest movers: ${list.name}`, table(moversTable(list))),
    ),
    [listsSentence(test.listsFile), contextSentence(context, whole(test.rows)), ...context.notes].map(aside),
  ];
}

export const swaps: View = (view) => {
  const { element, fill } = slot(view.life);
  const start = () => fill(async (task) => results(await view.call('swapTest', {}, task)));
  return [aside(SWAP_CAVEAT), toolbar(button('Start', start, 'primary'), saveListsButton(view)), element];
};
