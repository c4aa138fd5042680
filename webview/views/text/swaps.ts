import { SWAP_CAVEAT, swapsDocument } from '../../../src/features/text/document/swaps';
import { button } from '../../ui/controls';
import { aside, toolbar } from '../../ui/dom';
import { slot } from '../../ui/loading';
import type { View } from '../view';
import { saveListsButton } from './lists';
import { render } from '../../ui/document';

export const swaps: View = (view) => {
  const { element, fill } = slot(view.life);
  const start = () => fill(async (task) => render(swapsDocument(await view.call('swapTest', {}, task))));
  return [aside(SWAP_CAVEAT), toolbar(button('Start', start, 'primary'), saveListsButton(view)), element];
};
