import { THIN_GROUP } from '../../../core/fairness/contrasts';
import { sumOf } from '../../../core/stats/sums';
import { isThin, worstFirst, type AttributeChange, type GapChange } from '../../../core/history/paired';
import type { RelianceChange } from '../../../core/history/runs';
import { barChart, percentTick, type Bar } from '../../../present/charts';
import { contextSentence, outcomeWords } from '../../../present/context';
import {
  aside,
  bullets,
  choice,
  folded,
  inText,
  lead,
  onPage,
  section,
  withRowLinks,
  type Document,
  type TextTable,
} from '../../../present/document';
import { capitalized, counted, figure, percent, signed, whole } from '../../../present/format';
import { groupName } from '../../../present/groups';
import type { ModelComparison } from '../contract';
import { largestChanges, relianceSentence, relianceTable } from './changes';

const ROWS_PRINTED = 10;
const MOST_FURTHER = 3;
const MOST_THIN_LISTED = 3;

/** A gap under the names that the audit gives its rate and groups, of which the one that is behind comes first. */
interface NamedGap extends GapChange {
  readonly column: string;
  readonly rate: string;
  readonly groups: readonly { readonly name: string; readonly before: number; readonly after: number }[];
}

function favouredAndDenied({ context }: ModelComparison): [string, string] {
  const { yes, no, isTurned } = outcomeWords(context);
  return isTurned ? [no, yes] : [yes, no];
}

/** The worst change first. */
function namedGaps(result: ModelComparison): NamedGap[] {
  const [favoured, denied] = favouredAndDenied(result);
  const names = { selectionRate: favoured, tpr: `wrongly ${denied}`, fpr: `wrongly ${favoured}` };
  return result.attributes
    .flatMap(({ columns, gaps }) =>
      gaps.map((gap) => {
        const shown = (rate: number) => (gap.metric === 'tpr' ? 1 - rate : rate);
        const groups = (['lower', 'higher'] as const).map((side) => {
          const { before, after, size } = gap.rates[side];
          return { name: groupName(columns, [gap[side]], size), before: shown(before), after: shown(after) };
        });
        return { ...gap, column: columns[0], rate: names[gap.metric], groups };
      }),
    )
    .sort(worstFirst);
}

function gapName({ rate, metric, groups }: NamedGap): string {
  const [more, less] = metric === 'tpr' ? groups : groups.toReversed();
  return `${capitalized(rate)}: ${more.name} vs ${less.name}`;
}

const path = ({ before, after }: NamedGap['groups'][number]) =>
  `${percent(before, 1)} → ${percent(after, 1)}`;
const inPoints = (share: number) => percent(share, 1).replace('%', '');

function gapSentence({ column, rate, groups: [a, b], trend, before, after }: NamedGap): string {
  const [from, to] = [before, after].map((gap) => inPoints(Math.abs(gap)));
  const change =
    trend === 'reverses'
      ? `reverses, from ${from} points one way to ${to} the other`
      : `${trend} from ${from} to ${to} points`;
  return `The gap by ${column} in being ${rate} ${change}: ${a.name} ${path(a)}, ${b.name} ${path(b)}.`;
}

/** For each attribute its worst clear change, and its change in decisions where that one went the other way. */
function gapSentences(gaps: readonly NamedGap[]): string[] {
  const clear = gaps.filter(({ significant }) => significant);
  const told = clear.filter((gap) => {
    const worst = clear.find(({ column }) => column === gap.column)!;
    return (
      gap === worst ||
      (gap.metric === 'selectionRate' && gap.trend === 'narrows' && worst.trend !== 'narrows')
    );
  });
  const sentences = told.slice(0, 1 + MOST_FURTHER).map(gapSentence);
  if (told.length === 0) return ['No gap has changed by more than chance.'];
  return isThin(told[0])
    ? ['Only gaps that rest on few people have changed by more than chance.', ...sentences]
    : sentences;
}

function accuracySentence({ accuracy }: ModelComparison): string[] {
  if (!accuracy) return [];
  const { before, after, change } = accuracy;
  const verb = change.low > 0 ? 'rises' : change.high < 0 ? 'falls' : 'goes';
  return [
    `Accuracy ${verb} from ${percent(before, 1)} to ${percent(after, 1)}${verb === 'goes' ? ', within chance' : ''}.`,
  ];
}

const gapsTable = (gaps: readonly NamedGap[]): TextTable => ({
  head: ['Gap, in points', 'Before', 'After', 'Change (95%)', 'Trend'],
  rows: gaps.map((gap) => [
    gapName(gap),
    inPoints(gap.before),
    inPoints(gap.after),
    `${inPoints(gap.change.low)} to ${inPoints(gap.change.high)}`,
    gap.trend,
  ]),
});

function ratesChart({ rate, groups }: NamedGap): Document {
  const bars = groups.flatMap((group) =>
    (['before', 'after'] as const).map((when): Bar => ({
      name: `${group.name}, ${when}`,
      value: group[when],
      tone: when === 'before' ? 'muted' : 'cool',
      text: percent(group[when], 1),
    })),
  );
  const table = { head: ['Group', capitalized(rate)], rows: bars.map(({ name, text }) => [name, text]) };
  return [barChart(capitalized(rate), bars, percentTick), folded(table)];
}

/** Several thin groups of one attribute share a row. */
function flipsTable(result: ModelComparison): TextTable {
  const rowOf = (name: string, some: AttributeChange['groups']) => [
    name,
    ...(['n', 'gained', 'lost'] as const).map((key) => whole(sumOf(some.map((group) => group[key])))),
  ];
  return {
    head: ['Group', 'People', ...favouredAndDenied(result).map((word) => `Now ${word}`)],
    rows: result.attributes.flatMap(({ columns, groups }) => {
      const thin = groups.filter(({ n }) => n < THIN_GROUP);
      const pooled = thin.length > MOST_THIN_LISTED ? thin : [];
      return [
        ...groups
          .filter((group) => !pooled.includes(group))
          .map((group) => rowOf(groupName(columns, [group.value]), [group])),
        ...(pooled.length > 0 ? [rowOf(`${pooled.length} small groups by ${columns[0]}`, pooled)] : []),
      ];
    }),
  };
}

function flippedRows(result: ModelComparison): Document {
  const { flipped, flippedCount } = result;
  const [favoured, denied] = favouredAndDenied(result);
  const head = ['Row', 'Now', 'Score before', 'Score after'];
  const rows = flipped.map(({ row, gained, before, after }) => [
    String(row),
    gained ? favoured : denied,
    ...[before, after].map((score) => (score === null ? '' : figure(score))),
  ]);
  const linked = withRowLinks({ head, rows }, (_, at) => ({
    text: `Explain row ${flipped[at].row}`,
    to: { view: 'explain', row: flipped[at].row },
  }));
  const title =
    flipped.length < flippedCount ? `The first ${flipped.length} rows that flipped` : 'The rows that flipped';
  return (
    flipped.length > 0 && [
      onPage(folded(linked, title)),
      inText('The first rows that flipped:', { head, rows: rows.slice(0, ROWS_PRINTED) }),
    ]
  );
}

export function comparisonDocument(result: ModelComparison): Document {
  const { names, flippedCount, rows } = result;
  const gaps = namedGaps(result);
  const [first, ...further] = gapSentences(gaps);
  const flips = `${counted(flippedCount, 'decision')} of ${whole(rows)} ${flippedCount === 1 ? 'differs' : 'differ'}.`;
  return [
    lead(first),
    bullets([...further, ...accuracySentence(result), flips]),
    aside(`Before: ${names.before}. After: ${names.after}.`),
    onPage(choice('Gap', gaps.map(gapName), (at) => ratesChart(gaps[at]))),
    folded(gapsTable(gaps), 'Every gap'),
    section('Who gains and who loses', flipsTable(result), flippedRows(result)),
    relianceSection(result.reliance),
    aside(contextSentence(result.context, whole(rows))),
  ];
}

export function relianceSection(reliance: readonly RelianceChange[]) {
  const rows = largestChanges(reliance).map(({ name, before, after }): Bar => ({
    name,
    value: 100 * (after - before),
    tone: after > before ? 'warm' : 'cool',
    text: `${percent(before, 1)} → ${percent(after, 1)}`,
  }));
  return (
    rows.length > 0 &&
    section(
      'Reliance on features',
      relianceSentence(reliance),
      barChart('Change in share of importance, in points', rows, signed),
      folded(relianceTable(reliance)),
    )
  );
}
