import { probeDocument } from '../../../src/features/text/document/probe';
import { button } from '../../ui/controls';
import { aside, toolbar } from '../../ui/dom';
import { slot } from '../../ui/loading';
import type { View } from '../view';
import { saveListsButton } from './lists';
import { render } from '../../ui/document';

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
