import { proxiesDocument, byGap, gapStepsDocument } from '../../src/features/proxies/document/gaps';
import { togetherSentence } from '../../src/features/proxies/document/proxies';
import { retrainingDocument } from '../../src/features/proxies/document/retraining';
import { chooser } from '../ui/chooser';
import { button } from '../ui/controls';
import { control, render } from '../ui/document';
import { aside, toolbar } from '../ui/dom';
import { slot } from '../ui/loading';
import { showing, type View } from './view';

export const proxies: View = (view) =>
  showing(view, async (task) => {
    const result = await view.call('proxies', {}, task);
    const { element, fill } = slot(view.life);
    return proxiesDocument(result, ({ columns, sources, pair }) => {
      fill(async (own) =>
        render(togetherSentence(columns, sources, await view.call('revealTogether', pair, own))),
      );
      return control(element);
    });
  });

export const gapWaterfall: View = (view) => {
  const { element, fill } = slot(view.life);
  return chooser('Among', ['Everyone', 'The truly qualified'], 0, (at) => {
    fill(async (task) => {
      const result = await view.call('proxies', { qualified: at === 1 }, task);
      return render(
        byGap(result, (gap) => gapStepsDocument(gap, result)),
        view,
      );
    });
    return element;
  });
};

export const retraining: View = (view) =>
  showing(view, async (task) =>
    byGap(await view.call('proxies', {}, task), ({ columns, pair }) => {
      const { element, fill } = slot(view.life);
      const start = () =>
        fill(async (own) =>
          render(retrainingDocument(columns, await view.call('removeAndRetrain', pair, own))),
        );
      return control([
        aside(
          'Trains a stand-in model on your features, removes its top proxy and trains again. Your own model may respond differently.',
        ),
        toolbar(button('Start', start, 'primary')),
        element,
      ]);
    }),
  );
