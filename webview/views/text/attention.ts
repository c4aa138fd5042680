import { percent } from '../../../src/present/format';
import { attentionDocument } from '../../../src/features/text/document/attention';
import { classText } from '../../../src/features/text/document/words';
import type { TextAttention } from '../../../src/features/text/contract';
import { dropdown } from '../../ui/controls';
import { h, section, toolbar, type Child } from '../../ui/dom';
import { slot } from '../../ui/loading';
import type { ViewContext } from '../view';
import { colouredExplanation, colouredText, directionLegend } from './coloured';
import { type TextChoice } from './words';
import { render, control } from '../../ui/document';

const numbered = (none: string, count: number) => [
  none,
  ...Array.from({ length: count }, (_, at) => String(at + 1)),
];

const sideBySide = ({ gradients, values }: TextAttention) =>
  h(
    'div',
    { class: 'side-by-side' },
    section(
      'Attention',
      colouredText(gradients, values, (share) => percent(share, 1), false),
    ),
    section(
      'Integrated Gradients',
      colouredExplanation(gradients),
      directionLegend(classText(gradients.target)),
    ),
  );

export function attentionPage(
  { call, life, place, remember }: ViewContext,
  choice: TextChoice,
  classChooser: Child,
): Child {
  const { element, fill } = slot(life);
  const choosers = toolbar(classChooser);
  // 0 stands for all.
  const chosen = { layer: Number(place.layer) || 0, head: 0 };
  let headChooser: HTMLElement | undefined;

  const choose = (changes: Partial<typeof chosen>) => {
    remember({ layer: String(Object.assign(chosen, changes).layer) });
    show();
  };
  function show() {
    const layer = chosen.layer || undefined;
    fill(async (task) => {
      const attention = await call(
        'textAttention',
        { ...choice, layer, head: (layer && chosen.head) || undefined },
        task,
      );
      if (!headChooser) {
        headChooser = dropdown('Head', numbered('Mean', attention.heads), 0, (head) => choose({ head }));
        const layers = numbered('All (rollout)', attention.layers);
        choosers.prepend(
          dropdown('Layer', layers, chosen.layer, (at) => choose({ layer: at })),
          headChooser,
        );
      }
      headChooser.hidden = layer === undefined;
      return render(attentionDocument(attention, control(sideBySide(attention))));
    });
  }
  show();
  return [choosers, element];
}
