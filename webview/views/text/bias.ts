import { WORD_LISTS_FILE } from '../../../src/features/text/contract';
import { button } from '../../ui/controls';
import { probeDocument } from '../../../src/features/text/document/probe';
import { aside, toolbar } from '../../ui/dom';
import { slot } from '../../ui/loading';
import type { ViewContext, View } from '../view';
import { render } from '../../ui/document';
import { SWAP_CAVEAT, swapsDocument } from '../../../src/features/text/document/swaps';

const saveListsButton = ({ call }: ViewContext): HTMLElement =>
  button('Save word lists to edit…', async () =>
    call('saveFile', { name: WORD_LISTS_FILE, text: await call('wordLists', {}) }),
  );

export const probe: View = (view) => {
  const { element, fill } = slot(view.life);
  const run = () => fill(async (task) => render(probeDocument(await view.call('probeText', {}, task))));
  run();
  return [
    aside(
      'This is a masked language model. It has no classes to explain, so this shows the pronouns that it expects for occupations.',
    ),
    toolbar(button('Run again', run), saveListsButton(view)),
    element,
  ];
};

export const swaps: View = (view) => {
  const { element, fill } = slot(view.life);
  const start = () => fill(async (task) => render(swapsDocument(await view.call('swapTest', {}, task))));
  return [aside(SWAP_CAVEAT), toolbar(button('Start', start, 'primary'), saveListsButton(view)), element];
};
