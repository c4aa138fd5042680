import {
  importanceMethodSentence,
  importanceSentence,
  importanceTable,
  importanceText,
  importanceUnit,
  nameOfItem,
} from '../../../src/features/effects/document/importance';
import { STRONG_ASSOCIATION, type Importance } from '../../../src/features/effects/contract';
import { bars } from '../../charts/bars';
import { chart } from '../../charts/chart';
import { link } from '../../ui/controls';
import { chooser } from '../../ui/chooser';
import { aside, lead } from '../../ui/dom';
import { loading } from '../../ui/loading';
import { table } from '../../ui/table';
import type { View, ViewContext } from '../view';

const MOST_BARS = 20;
const MEASURES = [
  ['Shuffling each column', { method: 'permutation' }],
  ['Shuffling correlated columns together', { method: 'permutation', groupFrom: STRONG_ASSOCIATION }],
  ['Mean |SHAP|', { method: 'shap' }],
  ['Gain in training (trees)', { method: 'gain' }],
] as const;

function details(result: Importance, { go, place }: ViewContext) {
  const { importances } = result;
  const text = (value: number) => importanceText(result, value);
  const rows = importances.slice(0, MOST_BARS).map((item) => ({
    ...item,
    name: nameOfItem(item),
    tone:
      place.feature !== undefined && item.features.includes(place.feature) ? ('warm' as const) : undefined,
    text: text(item.value),
  }));
  const figures = importanceTable(result);
  const linked = figures.rows.map(([name, ...rest], at) => [
    link(
      name,
      () => go({ ...place, view: 'effects', feature: importances[at].features[0] }),
      `Effect of ${name}`,
    ),
    ...rest,
  ]);
  return [
    lead(importanceSentence(result)),
    chart(bars(importanceUnit(result), rows, text)),
    table({ head: figures.head, rows: linked }),
    aside(importanceMethodSentence(result)),
  ];
}

export const importance: View = (view) =>
  chooser(
    'Measure',
    MEASURES.map(([title]) => title),
    0,
    (at) =>
      loading(view.life, async (task) => details(await view.call('importance', MEASURES[at][1], task), view)),
  );
