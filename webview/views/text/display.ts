import type { ClassChance } from '../../../src/core/neural/classes';
import { chanceText, truncationNotice, wordsSentence } from '../../../src/features/text/document/words';
import { dropdown, pills } from '../../ui/controls';
import { render } from '../../ui/document';
import { aside, h, setContent } from '../../ui/dom';
import { successiveLives } from '../../ui/life';
import { loading } from '../../ui/loading';
import type { Display } from '../media/displays';
import type { ViewContext } from '../view';
import { attentionPage } from './attention';
import { colouredExplanation } from './coloured';
import { probe } from './bias';
import { wordsPage } from './words';

const ATTENTION = 'attention';

/** Words or attention, for a class that the user chooses. */
function classifierPages(view: ViewContext, classes: readonly ClassChance[], row?: number): HTMLElement {
  const element = h('div');
  let { place } = view;
  const nextPage = successiveLives(view.life);
  const remember: ViewContext['remember'] = (changes) => {
    place = { ...place, ...changes };
    view.remember(changes);
  };
  function show(changes: Partial<typeof place>) {
    remember(changes);

    const own = { ...view, place, remember, life: nextPage() };
    const chosen = Math.max(
      0,
      classes.findIndex(({ index }) => index === place.class),
    );
    const classChooser = dropdown('Class', classes.map(chanceText), chosen, (at) =>
      show({ class: classes[at].index }),
    );
    const isAttention = place.method === ATTENTION;
    const pages = pills('Explanation', ['Words', 'Attention'], +isAttention, (at) =>
      show({ method: at === 0 ? undefined : ATTENTION }),
    );
    const page = (isAttention ? attentionPage : wordsPage)(
      own,
      { row, class: classes[chosen].index },
      classChooser,
    );
    setContent(element, pages, page);
  }
  show({});
  return element;
}

export const textDisplay: Display = {
  inspect: (view, row) =>
    loading(view.life, async (task) => {
      const classes = await view.call('textClasses', { row }, task);
      return classes ? classifierPages(view, classes, row) : probe(view);
    }),

  async glance({ call }, row, task) {
    const explained = await call('explainText', { row, isGlance: true }, task);
    return [
      colouredExplanation(explained),
      aside(wordsSentence(explained)),
      render(truncationNotice(explained)),
    ];
  },
};
