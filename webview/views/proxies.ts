import type { ProxiesResult } from '../../src/features/proxies/contract';
import { gapStepsDocument, proxiesDocument, type Gap } from '../../src/features/proxies/document/gaps';
import { gapsOf, proxyCaveats, togetherSentence } from '../../src/features/proxies/document/proxies';
import { retrainingDocument } from '../../src/features/proxies/document/retraining';
import { aside, onRequest } from '../../src/present/document';
import { control, render } from '../ui/document';
import { loading, slot } from '../ui/loading';
import { exactOnRequest, type ViewContext, showing, type View } from './view';

function qualifiedSteps(view: ViewContext, { pair }: Gap) {
  return showing(view, async (task) => {
    const result = await view.call('proxies', { qualified: true }, task);
    const own = gapsOf(result).filter((gap) => gap.pair.column === pair.column);
    const groups = [pair.lower, pair.higher];
    const gap =
      own.find(({ sources }) => groups.includes(sources.lower) && groups.includes(sources.higher)) ??
      own.at(0);
    return gap ? gapStepsDocument(gap, result) : proxyCaveats(result);
  });
}

const retraining = (view: ViewContext, { columns, pair }: Gap) => [
  aside(
    'Trains a stand-in model on your features, removes its top proxy and trains again. Your own model may respond differently.',
  ),
  control(
    showing(view, async (task) =>
      retrainingDocument(columns, await view.call('removeAndRetrain', pair, task)),
    ),
  ),
];

function withSlowerParts(view: ViewContext, result: ProxiesResult) {
  const { element, fill } = slot(view.life);
  const { label, kind } = result.context;
  return proxiesDocument(result, (gap) => {
    const { columns, sources, pair } = gap;
    fill(async (own) =>
      render(togetherSentence(columns, sources, await view.call('revealTogether', pair, own))),
    );
    return [
      control(element),
      result.scale && [
        onRequest('The gap, feature by feature', () => gapStepsDocument(gap, result)),
        label !== undefined &&
          !kind &&
          onRequest('The same, among the truly qualified', () => control(qualifiedSteps(view, gap))),
      ],
      onRequest('Remove the top proxy and retrain', () => retraining(view, gap)),
    ];
  });
}

export const proxies: View = (view) =>
  loading(view.life, (task) =>
    exactOnRequest(
      task,
      (exact, own) => view.call('proxies', { exact }, own),
      (result) => render(withSlowerParts(view, result), view),
    ),
  );
