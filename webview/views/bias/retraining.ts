import type { Retraining } from '../../../src/core/proxies/retrain';
import { percent, ratio } from '../../../src/present/format';
import {
  retrainingSentence,
  retrainingTable,
  roundName,
} from '../../../src/features/proxies/document/retraining';
import { bars } from '../../charts/bars';
import { chart } from '../../charts/chart';
import { button } from '../../ui/controls';
import { aside, lead, toolbar } from '../../ui/dom';
import { loading, slot } from '../../ui/loading';
import { table } from '../../ui/table';
import type { View } from '../view';
import { gapChooser } from './gap-chooser';

function rounds(columns: readonly string[], result: Retraining) {
  const rows = result.rounds.map((round) => ({
    name: roundName(round),
    value: round.ratio,
    text: `accuracy ${percent(round.accuracy, 1)}`,
  }));
  return [
    lead(retrainingSentence(columns, result)),
    chart(bars('Selection ratio after each removal (1 is parity)', rows, ratio)),
    table(retrainingTable(columns, result)),
  ];
}

export const retraining: View = (view) =>
  loading(view.life, async (task) =>
    gapChooser(view, await view.call('proxies', {}, task), ({ columns, pair }) => {
      const { element, fill } = slot(view.life);
      const start = () =>
        fill(async (own) => rounds(columns, await view.call('removeAndRetrain', pair, own)));
      return [
        aside(
          'Trains a stand-in model on your features, removes its top proxy and trains again. Your own model may respond differently.',
        ),
        toolbar(button('Start', start, 'primary')),
        element,
      ];
    }),
  );
