import type { FlipTest } from '../../src/core/individuals/flip';
import { contextSentence } from '../../src/present/context';
import { percent } from '../../src/present/format';
import {
  consistencyByGroup,
  consistencyFigure,
  consistencySentence,
  consistencyTable,
  consistencyText,
  DISTANCE_SENTENCE,
  distanceTable,
  flipCaveat,
  flipName,
  flipSentence,
  flipTable,
  pairsSentence,
  pairsTable,
} from '../../src/features/individuals/document';
import { percentTick } from '../charts/axes';
import { bars } from '../charts/bars';
import { chart } from '../charts/chart';
import { button, textField } from '../ui/controls';
import { aside, fields, h, lead, section, toolbar } from '../ui/dom';
import { loading, slot } from '../ui/loading';
import { foldedTable, table } from '../ui/table';
import { largest, thinnedNote } from './fairness/parts';
import type { View, ViewContext } from './view';
import type { IndividualsResult } from '../../src/features/individuals/contract';

const MOST_BARS = 30;

function consistencyChart(result: IndividualsResult) {
  const groups = consistencyByGroup(result);
  const rows = largest(groups, MOST_BARS).map(({ name, consistency }) => ({
    name,
    ...consistency,
    text: consistencyText(consistency),
  }));
  const chance = {
    name: 'At random',
    value: result.byChance,
    tone: 'muted' as const,
    text: consistencyFigure(result.byChance),
  };
  return [
    chart(bars('Consistency, with 95% interval', [...rows, chance], (value) => value.toFixed(1))),
    thinnedNote(rows, groups),
  ];
}

function flipDetails(test: FlipTest) {
  const rows = test.flips.slice(0, MOST_BARS).map((flip) => ({
    name: flipName(test.column, flip),
    value: flip.gain + flip.lose,
    text: `${percent(flip.gain, 1)} gain, ${percent(flip.lose, 1)} lose`,
  }));
  return [
    h('p', {}, flipSentence(test)),
    test.changed > 0 && [chart(bars('Decisions changed', rows, percentTick)), foldedTable(flipTable(test))],
  ];
}

function distanceEditor(result: IndividualsResult, { call, life }: ViewContext) {
  const typed = new Map(result.distance.map(({ column, weight }) => [column, String(weight)]));
  const { element, fill } = slot(life);
  const save = (distance: () => Record<string, number> | null) => () =>
    fill(async () => call('saveSettings', { distance: distance() }));
  const weights = () =>
    Object.fromEntries(
      [...typed].map(([column, text]) => {
        if (Number(text) >= 0) return [column, Number(text)];
        throw new Error(`The weight of ${column} must be a number from 0.`);
      }),
    );
  return h(
    'details',
    {},
    h('summary', {}, 'Change the weights (0 leaves a column out)'),
    fields(
      'Weights',
      [...typed].map(([column, text]) => textField(column, text, (entered) => typed.set(column, entered))),
    ),
    toolbar(
      button('Save', save(weights), 'primary'),
      button(
        'Reset',
        save(() => null),
      ),
    ),
    element,
  );
}

export const individuals: View = (view) =>
  loading(view.life, async (task) => {
    const result = await view.call('individuals', {}, task);
    return [
      lead(consistencySentence(result)),
      consistencyChart(result),
      foldedTable(consistencyTable(result)),
      section(
        'Distance',
        h('p', {}, DISTANCE_SENTENCE),
        table(distanceTable(result)),
        distanceEditor(result, view),
      ),
      section(
        'Most alike pairs',
        h('p', {}, pairsSentence(result)),
        result.pairs.length > 0 && table(pairsTable(result)),
      ),
      section('Flip test', result.flipTests?.map(flipDetails), aside(flipCaveat(result))),
      aside(contextSentence(result.context, 'the')),
      result.context.notes.map(aside),
    ];
  });
