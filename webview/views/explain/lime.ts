import { SCALE_NAMES } from '../../../src/features/explain/document/attributions';
import { figure } from '../../../src/present/format';
import {
  fitSentence,
  limeMethodSentence,
  limeReasons,
  limeSentence,
  limeTable,
} from '../../../src/features/explain/document/lime';
import { bars, signedBars } from '../../charts/bars';
import { chart } from '../../charts/chart';
import { textField } from '../../ui/controls';
import { aside, h, lead } from '../../ui/dom';
import { foldedTable } from '../../ui/table';
import type { View } from '../view';
import { startedPicker } from './one-row';

const MOST_BARS = 15;

export const lime: View = (view) => {
  let kernelWidth: number | undefined;
  const width = textField('Kernel width', '', (text) => {
    kernelWidth = text.trim() === '' ? undefined : Number(text) || 0;
    picker.refresh();
  });
  const picker = startedPicker(
    view,
    async (row, task) => {
      const explained = await view.call('lime', { rows: { first: row, last: row }, kernelWidth }, task);
      width.lastElementChild?.setAttribute('placeholder', figure(explained.kernelWidth));
      const weights = signedBars(limeReasons(explained, 0).slice(0, MOST_BARS));
      return [
        lead(limeSentence(explained, 0)),
        h('p', {}, fitSentence(explained, 0)),
        chart(bars(`Weight towards ${explained.target} (${SCALE_NAMES[explained.scale]})`, weights, figure)),
        foldedTable(limeTable(explained, 0)),
        aside(limeMethodSentence(explained)),
      ];
    },
    width,
  );
  return picker.element;
};
