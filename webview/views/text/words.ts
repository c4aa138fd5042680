import { TEXT_METHODS, type TextMethod } from '../../../src/core/text/methods';
import {
  classText,
  methodNotes,
  TEXT_METHOD_NAMES,
  truncationNotes,
  wordsSentence,
  wordsTable,
} from '../../../src/features/text/document/words';
import type { ReadText } from '../../../src/features/text/contract';
import { dropdown } from '../../ui/controls';
import { aside, h, lead, notice, setContent, toolbar, type Child } from '../../ui/dom';
import { slot } from '../../ui/loading';
import { foldedTable } from '../../ui/table';
import { deletionSection } from '../deletion';
import type { ViewContext } from '../view';
import { colouredExplanation, directionLegend } from './coloured';

/** Which text, and which of its classes. */
export interface TextChoice {
  readonly row?: number;
  readonly class?: number;
}

export const truncationNotice = (read: ReadText): Child => truncationNotes(read).map(notice);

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
      const className = classText(explained.target);
      const content = [
        lead(wordsSentence(explained)),
        truncationNotice(explained),
        colouredExplanation(explained),
        method !== 'saliency' && directionLegend(className),
        methodNotes(explained).map(aside),
        foldedTable(wordsTable(explained)),
      ];
      task.meanwhile(content);
      const deletion = await call('textDeletion', { ...choice, method }, task);
      return [content, deletionSection(deletion, 'words', className, [TEXT_METHOD_NAMES[method]])];
    });
  const first = TEXT_METHODS.find((method) => method === place.method);
  offerMethods(first ?? TEXT_METHODS[0]);
  show(first);
  return [toolbar(methodChooser, classChooser), element];
}
