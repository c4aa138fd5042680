import { GRADIENT_METHODS } from '../../../src/core/explain/gradient/attribute';
import { METHOD_NAMES, reasonsOf } from '../../../src/features/explain/document/attributions';
import { figure } from '../../../src/present/format';
import {
  gradientAxis,
  gradientNotes,
  gradientSentence,
  gradientTable,
  gradientText,
} from '../../../src/features/explain/document/gradients';
import { bars } from '../../charts/bars';
import { chart } from '../../charts/chart';
import { dropdown } from '../../ui/controls';
import { aside, lead } from '../../ui/dom';
import { foldedTable } from '../../ui/table';
import type { View } from '../view';
import { startedPicker } from './one-row';

const MOST_BARS = 15;

export const gradients: View = (view) => {
  let chosen = 0;
  const names = GRADIENT_METHODS.map((method) => METHOD_NAMES[method]);
  const methods = dropdown('Method', names, chosen, (index) => {
    chosen = index;
    picker.refresh();
  });
  const picker = startedPicker(
    view,
    async (row, task) => {
      const method = GRADIENT_METHODS[chosen];
      const explained = await view.call('gradients', { rows: { first: row, last: row }, method }, task);
      const effects = reasonsOf(explained, 0)
        .slice(0, MOST_BARS)
        .map(({ name, value }) => ({
          name,
          value,
          tone: method === 'saliency' ? undefined : value > 0 ? ('warm' as const) : ('cool' as const),
          text: gradientText(explained, value),
        }));
      return [
        lead(gradientSentence(explained, 0)),
        chart(bars(gradientAxis(explained), effects, figure)),
        foldedTable(gradientTable(explained, 0)),
        aside(gradientNotes(explained).join(' ')),
      ];
    },
    methods,
  );
  return picker.element;
};
