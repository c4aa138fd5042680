import { WEIGHTINGS } from '../../../src/core/effects/anova/cases';
import { surfaceTable } from '../../../src/features/effects/document/curves';
import {
  beforeName,
  decompositionMethodSentence,
  decompositionSentence,
  mainEffectTable,
  rankedMain,
  realPairs,
  termsTable,
} from '../../../src/features/effects/document/decomposition';
import { changeText, scoreName } from '../../../src/features/effects/document/scores';
import { capitalized } from '../../../src/present/format';
import type { Decomposed, MainEffect } from '../../../src/features/effects/contract';
import { chooser } from '../../ui/chooser';
import { aside, lead, section } from '../../ui/dom';
import { loading } from '../../ui/loading';
import { foldedTable } from '../../ui/table';
import type { View, ViewContext } from '../view';
import { curvesChart, scoreAxis, surfaceChart } from './plots';

function mainDetails(result: Decomposed, effect: MainEffect) {
  const { feature, points } = effect;
  const grid = points.map(({ x }) => x);
  const style = result.exact && points.length > 2 ? ('steps' as const) : undefined;
  const curves = [
    { name: 'Purified', grid, style, values: points.map(({ y }) => y) },
    { name: beforeName(result), grid, style, values: points.map(({ before }) => before) },
  ];
  return [
    curvesChart(feature, curves, scoreAxis(result, `Effect on ${scoreName(result)}`, true)),
    foldedTable(mainEffectTable(result, effect)),
  ];
}

const pairDetails = (result: Decomposed, pair: Decomposed['pairs'][number]) => [
  surfaceChart(result, pair, 0, true),
  aside(
    'What the two add beyond their main effects: orange raises the score, and blue, marked with a minus, lowers it.',
  ),
  foldedTable(surfaceTable(pair, (value) => changeText(result, value))),
];

function details(result: Decomposed, view: ViewContext, shown: { feature?: string }) {
  const [main, pairs] = [rankedMain(result), realPairs(result)];
  const titles = main.map(({ feature, flipped }) => (flipped ? `${feature} (flips)` : feature));
  const showMain = (at: number) => {
    view.remember({ feature: (shown.feature = main[at].feature) });
    return mainDetails(result, main[at]);
  };
  const wanted = main.findIndex(({ feature }) => feature === shown.feature);
  return [
    lead(decompositionSentence(result)),
    aside(decompositionMethodSentence(result)),
    foldedTable(termsTable(result), 'All terms'),
    section('Main effects', chooser('Column', titles, Math.max(0, wanted), showMain)),
    pairs.length > 0 &&
      section(
        'Pairs',
        chooser(
          'Pair',
          pairs.map(({ features }) => features.join(' × ')),
          0,
          (at) => pairDetails(result, pairs[at]),
        ),
      ),
  ];
}

export const decomposition: View = (view) => {
  // Kept across weightings, so that one column can be compared under each.
  const shown = { feature: view.place.feature };
  return chooser('Weights', WEIGHTINGS.map(capitalized), 0, (at) =>
    loading(view.life, async (task) =>
      details(await view.call('decompose', { weighting: WEIGHTINGS[at], thinned: true }, task), view, shown),
    ),
  );
};
