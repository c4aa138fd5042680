import { TEXT_METHODS, type TextMethod } from '../../../src/core/text/methods';
import { classText, TEXT_METHOD_NAMES, wordsDocument } from '../../../src/features/text/document/words';
import { dropdown } from '../../ui/controls';
import { h, setContent, toolbar, type Child } from '../../ui/dom';
import { slot } from '../../ui/loading';
import type { ViewContext } from '../view';
import { colouredExplanation, directionLegend } from './coloured';
import { control, render } from '../../ui/document';

/** Which text, and which of its classes. */
export interface TextChoice {
  readonly row?: number;
  readonly class?: number;
}

export function wordsPage(
  { call, life, place, remember }: ViewContext,
  choice: TextChoice,
  classChooser: Child,
): Child {
  const { element, fill } = slot(life);
  const methodChooser = h('span');
  const offerMethods = (shown: TextMethod) =>
    setContent(
      methodChooser,
      dropdown(
        'Method',
        TEXT_METHODS.map((method) => TEXT_METHOD_NAMES[method]),
        TEXT_METHODS.indexOf(shown),
        (at) => {
          remember({ method: TEXT_METHODS[at] });
          show(TEXT_METHODS[at]);
        },
      ),
    );
  /** Unless one is chosen, the engine picks a method that this model allows. */
  const show = (chosen?: TextMethod) =>
    fill(async (task) => {
      const explained = await call('explainText', { ...choice, method: chosen }, task);
      const { method } = explained;
      if (!chosen) offerMethods(method);
      const coloured = control([
        colouredExplanation(explained),
        method !== 'saliency' && directionLegend(classText(explained.target)),
      ]);
      task.meanwhile(render(wordsDocument(explained, undefined, coloured)));
      const deletion = await call('textDeletion', { ...choice, method }, task);
      return render(wordsDocument(explained, deletion, coloured));
    });
  const first = TEXT_METHODS.find((method) => method === place.method);
  offerMethods(first ?? TEXT_METHODS[0]);
  show(first);
  return [toolbar(methodChooser, classChooser), element];
}
