import { whole } from '../../../src/present/format';
import * as present from '../../../src/features/media/document/mistakes';
import type { Mistake, MistakesResult } from '../../../src/features/media/contract';
import { button, dropdown, link } from '../../ui/controls';
import { aside, h, toolbar } from '../../ui/dom';
import { successiveLives } from '../../ui/life';
import { loading, slot } from '../../ui/loading';
import type { View, ViewContext } from '../view';
import { DISPLAYS } from './displays';
import { render, control } from '../../ui/document';

const PAGE = 8;

function cards({ medium, mistakes }: MistakesResult, view: ViewContext): HTMLElement {
  // One after another, so that the first appears early.
  let turn: Promise<unknown> = Promise.resolve();
  const card = ({ row }: Mistake, at: number) =>
    h(
      'li',
      {},
      link(`Row ${row}`, () => view.go({ view: 'inspect', row })),
      `: ${present.mixUpPhrase(mistakes[at])}`,
      loading(view.life, (task) => {
        const glance = turn.then(() => DISPLAYS[medium].glance(view, row, task));
        turn = glance.catch(() => undefined);
        return glance;
      }),
    );
  return h('ul', { class: `cards ${medium}` }, mistakes.map(card));
}

export const mistakes: View = (view) => {
  const { element, fill } = slot(view.life);
  const nextPage = successiveLives(view.life);
  const show = (group: number, offset: number): void =>
    fill(async (task) => {
      const life = nextPage();
      const result = await view.call('mistakes', { group, offset, limit: PAGE }, task);
      const { groups, count } = result;
      const end = Math.min(count, offset + PAGE);
      const explained = [
        toolbar(
          dropdown('Group', groups.map(present.errorGroupName), group, (chosen) => show(chosen, 0)),
          `Mistakes ${offset + 1} to ${end} of ${whole(count)}`,
          offset > 0 && button('Previous', () => show(group, offset - PAGE)),
          end < count && button('Next', () => show(group, end)),
        ),
        aside(
          'Evidence that keeps falling on something irrelevant shows that the model has learnt a shortcut.',
        ),
        cards(result, { ...view, life }),
      ];
      return render(present.mistakesDocument(result, control(explained)));
    });
  show(0, 0);
  return element;
};
