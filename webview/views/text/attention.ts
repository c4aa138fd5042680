import { percent } from '../../../src/present/format';
import {
  ATTENTION_CAVEAT,
  attentionMethodSentence,
  attentionSentence,
  attentionTable,
  layersTable,
  mapLabels,
  mapSentence,
  mapTable,
} from '../../../src/features/text/document/attention';
import { classText, methodNotes } from '../../../src/features/text/document/words';
import type { TextAttention } from '../../../src/features/text/contract';
import { chart } from '../../charts/chart';
import { heatMap } from '../../charts/heat-map';
import { dropdown } from '../../ui/controls';
import { aside, h, lead, notice, section, toolbar, type Child } from '../../ui/dom';
import { slot } from '../../ui/loading';
import { foldedTable } from '../../ui/table';
import type { ViewContext } from '../view';
import { colouredExplanation, colouredText, directionLegend } from './coloured';
import { truncationNotice, type TextChoice } from './words';

const numbered = (none: string, count: number) => [
  none,
  ...Array.from({ length: count }, (_, at) => String(at + 1)),
];

function attentionMap(attention: TextAttention): HTMLElement {
  const labels = mapLabels(attention);
  // A heat map puts its first row at the bottom.
  const axes = [
    { title: 'From', labels: labels.toReversed() },
    { title: 'To', labels },
  ];
  return chart(
    heatMap('Attention from each token to each', axes, attention.map.weights.toReversed(), 0, (weight) =>
      percent(weight),
    ),
  );
}

function results(attention: TextAttention): Child {
  const { gradients, values } = attention;
  return [
    lead(attentionSentence(attention)),
    notice(ATTENTION_CAVEAT),
    truncationNotice(gradients),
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
    ),
    [attentionMethodSentence(attention), methodNotes(gradients)[0]].map(aside),
    foldedTable(attentionTable(attention)),
    foldedTable(layersTable(attention), 'Agreement by layer'),
    section(
      'Between tokens',
      h('p', {}, mapSentence(attention)),
      attentionMap(attention),
      foldedTable(mapTable(attention)),
    ),
  ];
}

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
      return results(attention);
    });
  }
  show();
  return [choosers, element];
}
