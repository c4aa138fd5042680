import { surfaceDocument, effectsDocument } from '../../../src/features/effects/document/curves';
import { dependenceDocument } from '../../../src/features/effects/document/dependence';
import type { Result } from '../../../src/protocol/methods';
import { dropdown } from '../../ui/controls';
import { render } from '../../ui/document';
import { aside, h, setContent, toolbar } from '../../ui/dom';
import { loading, slot, type Task } from '../../ui/loading';
import type { View, ViewContext } from '../view';

const PLOTS = [
  { title: 'Average (PDP)', method: 'pdp' },
  { title: 'Row by row (ICE)', method: 'ice' },
  { title: 'Row by row, centred', method: 'ice', centred: true },
  { title: 'Local changes (ALE)', method: 'ale' },
  { title: 'Two columns', method: 'pair' },
  { title: 'SHAP dependence', method: 'shap' },
] as const satisfies { title: string; method: string; centred?: true }[];

function explorer(
  { call, life, place, remember }: ViewContext,
  { features: names, attributes }: Result<'listFeatures'>,
) {
  const chosen = { feature: Math.max(0, names.indexOf(place.feature ?? '')), plot: 0, other: 0, by: 0 };
  const content = slot(life);
  const extra = h('div');

  async function details(task: Task) {
    const { method, ...plot } = PLOTS[chosen.plot];
    const feature = names[chosen.feature];
    if (method === 'shap') return dependenceDocument(await call('dependence', { feature }, task));
    if (method === 'pair')
      return surfaceDocument(
        await call('pairEffects', { feature, other: others()[chosen.other] ?? feature }, task),
      );
    return effectsDocument(
      await call(
        'effects',
        { feature, method, centred: 'centred' in plot, by: attributes[chosen.by - 1] },
        task,
      ),
    );
  }
  const shown = async (task: Task) => render(await details(task));
  const others = () => names.filter((_, at) => at !== chosen.feature);
  const choice = (label: string, choices: readonly string[], key: keyof typeof chosen) =>
    dropdown(label, choices, chosen[key], (at) => {
      chosen[key] = at;
      remember({ feature: names[chosen.feature] });
      if (key === 'feature' || key === 'plot') offerExtra();
      content.fill(shown);
    });
  function offerExtra() {
    const { method } = PLOTS[chosen.plot];
    const canSplit = method !== 'shap' && attributes.length > 0;
    const control =
      method === 'pair'
        ? choice('With', others(), 'other')
        : canSplit && choice('Split by', ['nothing', ...attributes], 'by');
    setContent(extra, control);
  }

  offerExtra();
  content.fill(shown);
  return [
    toolbar(
      choice('Column', names, 'feature'),
      choice(
        'Plot',
        PLOTS.map(({ title }) => title),
        'plot',
      ),
      extra,
    ),
    place.feature !== undefined &&
      !names.includes(place.feature) &&
      aside(`The model does not read ${place.feature}.`),
    content.element,
  ];
}

export const effects: View = (view) =>
  loading(view.life, async (task) => explorer(view, await view.call('listFeatures', {}, task)));
