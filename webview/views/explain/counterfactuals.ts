import {
  counterfactualMethodSentence,
  counterfactualSentence,
  counterfactualTable,
  optionName,
  scoreText,
  scoreTitle,
} from '../../../src/features/explain/document/changes';
import { bars } from '../../charts/bars';
import { chart } from '../../charts/chart';
import { dropdown } from '../../ui/controls';
import { aside, lead } from '../../ui/dom';
import { table } from '../../ui/table';
import type { View } from '../view';
import { startedPicker } from './one-row';

const OPTION_COUNTS = [undefined, 4, 8];

export const counterfactuals: View = (view) => {
  let options: number | undefined;
  const picker = startedPicker(
    view,
    async (row, task) => {
      const result = await view.call('counterfactuals', { row, options }, task);
      const format = (score: number) => scoreText(result, score);
      const scores = [
        { name: 'As it is', value: result.original.score, tone: 'muted' as const },
        ...result.counterfactuals.map(({ score }, at) => ({ name: optionName(at), value: score })),
      ].map((bar) => ({ ...bar, text: format(bar.value) }));
      return [
        lead(counterfactualSentence(result)),
        table(counterfactualTable(result)),
        scores.length > 1 && chart(bars(scoreTitle(result), scores, format)),
        aside(counterfactualMethodSentence(result)),
        aside(
          'To limit the changes, list columns under "immutable", "increaseOnly" or "decreaseOnly" in evenhand.json.',
        ),
      ];
    },
    dropdown(
      'Options',
      OPTION_COUNTS.map((count) => (count ? `Up to ${count}` : 'The simplest')),
      0,
      (at) => {
        options = OPTION_COUNTS[at];
        picker.refresh();
      },
    ),
  );
  return picker.element;
};
