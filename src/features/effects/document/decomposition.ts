import type { Decomposed, MainEffect } from '../contract';
import { SCALE_NAMES } from '../../explain/document/attributions';
import { cellText, figure, listed, percent, signed } from '../../../present/format';
import {
  aside,
  choice,
  folded,
  lead,
  onPage,
  section,
  type Document,
  type TextTable,
} from '../../../present/document';
import { changeText, dustless, notCauses, rowsText, scoreName } from './scores';
import { surfaceTable } from './curves';
import { curvesChart, scoreAxis, surfaceChart } from './plots';

const MOST_PAIRS = 10;

const rankedMain = ({ main }: Decomposed): MainEffect[] => main.toSorted((a, b) => b.strength - a.strength);

const realPairs = ({ pairs }: Decomposed): Decomposed['pairs'] =>
  pairs.filter(({ strength }) => strength > 1e-9);

function decompositionSentence(decomposed: Decomposed): string {
  const [[main], [pair]] = [rankedMain(decomposed), realPairs(decomposed)];
  const alone =
    main.strength > 1e-9
      ? `On its own, ${main.feature} moves the ${scoreName(decomposed)} most`
      : `No column moves the ${scoreName(decomposed)} on its own`;
  const together = pair ? `the strongest pair is ${pair.features.join(' × ')}` : 'no pair adds anything';
  const flipped = decomposed.main.filter((effect) => effect.flipped).map(({ feature }) => feature);
  const turned = flipped.length > 0 ? ` Purifying reverses the direction of ${listed(flipped)}.` : '';
  return `${alone}; ${together}.${turned}`;
}

const WEIGHTINGS: Record<Decomposed['weighting'], string> = {
  empirical: 'weighted as in the data',
  uniform: 'with all values weighted alike',
  smoothed: 'weighted half as in the data and half alike',
};

const beforeName = ({ exact }: Decomposed): string =>
  exact ? 'Before (as the trees have it)' : 'Before (partial dependence)';

function decompositionMethodSentence(decomposed: Decomposed): string {
  const { exact, beyondPairs, unexplained, weighting } = decomposed;
  const completeness = exact
    ? 'The terms add up to every prediction exactly.'
    : beyondPairs === null || unexplained === null
      ? 'The score does not vary.'
      : `About ${percent(beyondPairs, 1)} of the variance lies beyond these pairs; with values rounded to bins, the terms miss ${percent(unexplained, 1)} on the real rows.`;
  return `Functional ANOVA over ${rowsText(decomposed)}, ${WEIGHTINGS[weighting]}. ${completeness} ${notCauses(decomposed)}`;
}

const termsTable = (decomposed: Decomposed): TextTable => ({
  head: ['Term', `Standard deviation (${SCALE_NAMES[decomposed.scale]})`, ''],
  rows: [
    ['Intercept', '0', `constant at ${figure(dustless(decomposed.intercept))}`],
    ...rankedMain(decomposed).map(({ feature, strength, flipped }) => [
      feature,
      figure(dustless(strength)),
      flipped ? 'direction flips' : '',
    ]),
    ...realPairs(decomposed)
      .slice(0, MOST_PAIRS)
      .map(({ features, strength }) => [features.join(' × '), figure(strength), '']),
  ],
});

const mainEffectTable = (decomposed: Decomposed, { feature, points }: MainEffect): TextTable => ({
  head: [feature, beforeName(decomposed), 'Purified', 'Weight'],
  rows: points.map(({ x, y, before, weight }) => [
    cellText(x),
    signed(dustless(before)),
    signed(dustless(y)),
    percent(weight, 1),
  ]),
});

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
    folded(mainEffectTable(result, effect)),
  ];
}

const pairDetails = (result: Decomposed, pair: Decomposed['pairs'][number]) => [
  surfaceChart(result, pair, 0, true),
  aside(
    'What the two add beyond their main effects: orange raises the score, and blue, marked with a minus, lowers it.',
  ),
  folded(surfaceTable(pair, (value) => changeText(result, value))),
];

/** Text spells out the main effects that flip, or all of them where it `printsAll`. */
export function decompositionDocument(result: Decomposed, printsAll = false): Document {
  const [main, pairs] = [rankedMain(result), realPairs(result)];
  return [
    lead(decompositionSentence(result)),
    aside(decompositionMethodSentence(result)),
    folded(termsTable(result), 'All terms'),
    section(
      'Main effects',
      choice(
        'Column',
        main.map(({ feature, flipped }) => (flipped ? `${feature} (flips)` : feature)),
        (at) => mainDetails(result, main[at]),
        {
          places: main.map(({ feature }) => ({ feature })),
          printed: [...main.keys()].filter((at) => printsAll || main[at].flipped),
        },
      ),
    ),
    pairs.length > 0 &&
      onPage(
        section(
          'Pairs',
          choice(
            'Pair',
            pairs.map(({ features }) => features.join(' × ')),
            (at) => pairDetails(result, pairs[at]),
          ),
        ),
      ),
  ];
}
