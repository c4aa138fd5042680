import type { Flip, FlipTest } from '../../core/individuals/flip';
import type { Estimate } from '../../core/stats/interval';
import { cellText, figure, percent, whole } from '../../present/format';
import { groupName } from '../../present/groups';
import {
  aside,
  folded,
  lead,
  pageNotes,
  section,
  type Document,
  type TextTable,
} from '../../present/document';
import type { IndividualsResult, Person } from './contract';
import { largest, barChart, thinnedNote, percentTick } from '../../present/charts';
import { contextSentence } from '../../present/context';

const MOST_DIFFERENCES = 4;

const consistencyFigure = (value: number): string => value.toFixed(3);
const consistencyText = ({ value, low, high }: Estimate): string =>
  `${consistencyFigure(value)} (${consistencyFigure(low)} to ${consistencyFigure(high)})`;

function consistencySentence({
  consistency,
  byChance,
  neighbours,
  checked,
  people,
}: IndividualsResult): string {
  const sample =
    checked < people ? ` It is estimated from ${whole(checked)} of ${whole(people)} people.` : '';
  return `Consistency is ${consistencyFigure(consistency.value)} among each person's ${neighbours} nearest: 1 means that alike people always get the same decision, and decisions dealt at random would give ${consistencyFigure(byChance)}.${sample}`;
}

const consistencyByGroup = ({ attributes }: IndividualsResult) =>
  attributes.flatMap(({ columns, groups }) =>
    groups.map((group) => ({ ...group, name: groupName(columns, group.values) })),
  );

const consistencyTable = (result: IndividualsResult): TextTable => ({
  head: ['Group', 'People', 'Consistency'],
  rows: consistencyByGroup(result).map(({ name, n, consistency }) => [
    name,
    whole(n),
    consistencyText(consistency),
  ]),
});

const DISTANCE_SENTENCE =
  'The distance between two people is the root of the summed squares of their weighted differences. Who counts as alike is your choice, and the results follow it.';

const distanceTable = ({ distance }: IndividualsResult): TextTable => ({
  head: ['Column', 'Weight', 'A difference of 1 is'],
  rows: distance.map(({ column, weight, unit }) => [
    column,
    String(weight),
    unit === null ? 'any other value' : figure(unit),
  ]),
});

function differencesText({ differences }: IndividualsResult['pairs'][number]): string {
  const shown = differences
    .slice(0, MOST_DIFFERENCES)
    .map(({ column, refused, favoured }) => `${column} ${cellText(refused)} → ${cellText(favoured)}`);
  const more = differences.length - shown.length;
  return [...shown, ...(more > 0 ? [`${more} more`] : [])].join(', ') || 'nothing that the distance counts';
}

function pairsSentence({ pairs: [closest] }: IndividualsResult): string {
  if (!closest) return 'Everyone gets the same decision, so there are no pairs to compare.';
  return `The most alike people with different decisions are rows ${closest.refused.row} and ${closest.favoured.row}, who differ in ${differencesText(closest)}.`;
}

function pairsTable({ pairs, attributes }: IndividualsResult): TextTable {
  const personText = ({ row, score }: Person) =>
    `row ${row}${score === undefined ? '' : ` (score ${figure(score)})`}`;
  const groupChanges = ({ refused, favoured }: IndividualsResult['pairs'][number]) =>
    attributes.flatMap(({ columns }, at) => {
      const [from, to] = [refused, favoured].map(({ groups }) => groupName(columns, [groups[at]]));
      return from === to ? [] : [`${from} → ${to}`];
    });
  return {
    head: ['Not favoured', 'Favoured', 'Distance', 'They differ in'],
    rows: pairs.map((pair) => [
      personText(pair.refused),
      personText(pair.favoured),
      figure(pair.distance),
      [differencesText(pair), ...groupChanges(pair)].join('; '),
    ]),
  };
}

const flipName = (column: string, { from, to }: Flip): string =>
  `${groupName([column], [from])} → ${groupName([column], [to])}`;

function flipSentence({ column, changed, flips: [largest] }: FlipTest): string {
  if (!largest) return `Everyone is in the same group of ${column}, so there is nothing to flip.`;
  if (changed === 0) return `The model reads ${column}, but changing it alone changes nobody's decision.`;
  return `Changing ${column} alone changes the decision for ${percent(changed, 1)} of people. From ${flipName(column, largest)}, ${percent(largest.gain, 1)} gain the favourable outcome and ${percent(largest.lose, 1)} lose it.`;
}

const flipTable = ({ column, flips }: FlipTest): TextTable => ({
  head: ['Flip', 'Set to', 'People', 'Gain', 'Lose'],
  rows: flips.map((flip) => [
    flipName(column, flip),
    cellText(flip.value),
    whole(flip.n),
    percent(flip.gain, 1),
    percent(flip.lose, 1),
  ]),
});

function flipCaveat({ flipTests }: IndividualsResult): string {
  if (!flipTests) return 'A flip test needs the model; saved outputs are not enough.';
  const none =
    flipTests.length === 0 ? 'The model reads no protected column, so there is nothing to flip. ' : '';
  return `${none}A flip leaves every other column as it was, so it cannot show what a model does through proxies.`;
}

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
    barChart('Consistency, with 95% interval', [...rows, chance], (value) => value.toFixed(1)),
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
    flipSentence(test),
    test.changed > 0 && [barChart('Decisions changed', rows, percentTick), folded(flipTable(test))],
  ];
}

export const individualsDocument = (result: IndividualsResult, distanceEditor?: Document): Document => [
  lead(consistencySentence(result)),
  consistencyChart(result),
  folded(consistencyTable(result)),
  section('Distance', DISTANCE_SENTENCE, distanceTable(result), distanceEditor),
  section('Most alike pairs', pairsSentence(result), result.pairs.length > 0 && pairsTable(result)),
  section('Flip test', result.flipTests?.map(flipDetails), aside(flipCaveat(result))),
  aside(contextSentence(result.context, 'the')),
  pageNotes(result.context.notes),
];
