import type { Rate } from '../../../core/stats/interval';
import { WORD_LISTS_FILE, type SwapResult, type SwapTest } from '../contract';
import { counted, figure, percent, points, signed, whole } from '../../../present/format';
import { rateText } from '../../fairness/document/rates';
import {
  aside,
  inText,
  lead,
  pageNotes,
  section,
  type Document,
  type TextTable,
} from '../../../present/document';
import { type Bar, barChart } from '../../../present/charts';
import { contextSentence } from '../../../present/context';

const SHOWN_CHARACTERS = 120;
/** Shown before the first change in a long text. */
const LEAD_IN = 30;

export const listsSentence = (listsFile: string | null): string =>
  listsFile === null
    ? `The word lists are the built-in English ones. To edit them, save them in the project as ${WORD_LISTS_FILE}.`
    : `The word lists are from ${listsFile}.`;

const scoreName = ({ context }: SwapTest) =>
  `the score for ${context.label ?? 'class'} = ${context.positive ?? 1}`;
const inPoints = (value: number): string => signed(100 * value);

function swapSentence(test: SwapTest, list: SwapResult): string {
  const { name, sides, found, tested, shift, flipped } = list;
  if (flipped.value === null) return `No text has any of the ${name}.`;
  const texts = `${counted(found, 'text')} that ${found === 1 ? 'has' : 'have'} any${tested < found ? `, by a sample of ${whole(tested)}` : ''}`;
  const flips = `Swapping them changes ${percent(flipped.value, 1)} of the decisions on the ${texts}.`;
  if (shift.value === null) return `The ${name} show no direction. ${shift.reason} ${flips}`;
  const interval = `95% interval ${inPoints(shift.low)} to ${inPoints(shift.high)}`;
  const [first, second] = sides;
  return shift.low > 0 || shift.high < 0
    ? `With ${second}, ${scoreName(test)} is ${points(shift.value)} ${shift.value > 0 ? 'higher' : 'lower'} than with ${first} (${interval}). ${flips}`
    : `Neither ${first} nor ${second} clearly raise ${scoreName(test)} (${interval} points). ${flips}`;
}

const pointsText = (rate: Rate, format: (value: number) => string) =>
  rate.value === null
    ? '–'
    : `${format(100 * rate.value)} (${format(100 * rate.low)} to ${format(100 * rate.high)})`;

const swapsTable = ({ lists }: SwapTest): TextTable => ({
  head: ['List', 'Texts', 'Shift (points)', 'Mean move (points)', 'Decisions changed'],
  rows: lists.map(({ name, tested, shift, size, flipped }) => [
    name,
    whole(tested),
    pointsText(shift, signed),
    pointsText(size, figure),
    flipped.value === null ? '–' : rateText(flipped),
  ]),
});

export const SWAP_CAVEAT =
  'Each listed word is exchanged for its counterpart, and nothing else changes. A swap can make a text untrue or odd, so read the largest movers.';

/** The stretch of `text` where it first differs from `other`. */
function excerpt(text: string, other: string): string {
  const [own, others] = [[...text], [...other]];
  const change = own.findIndex((character, at) => character !== others[at]);
  const start = change > SHOWN_CHARACTERS - LEAD_IN ? change - LEAD_IN : 0;
  const end = start + SHOWN_CHARACTERS;
  return `${start > 0 ? '…' : ''}${own.slice(start, end).join('')}${end < own.length ? '…' : ''}`;
}

const moversTable = ({ movers }: SwapResult): TextTable => ({
  head: ['Row', 'Score', 'Text'],
  rows: movers.flatMap(({ row, text, swapped, before, after }) => [
    [String(row), percent(before, 1), excerpt(text, swapped)],
    ['swapped', percent(after, 1), excerpt(swapped, text)],
  ]),
});

export function swapsDocument(test: SwapTest): Document {
  const { lists, context } = test;
  const sentences = lists.map((list) => swapSentence(test, list));
  const shifts = lists.flatMap(({ sides, shift }, at): Bar[] =>
    shift.value === null ? [] : [{ ...shift, name: sides[1], text: sentences[at] }],
  );
  return [
    sentences.map((sentence, at) => (at === 0 ? lead(sentence) : sentence)),
    shifts.length > 0 && barChart('Shift in score against their counterparts (points)', shifts, inPoints),
    swapsTable(test),
    lists.map(
      (list) =>
        list.movers.length > 0 &&
        section(`Largest movers: ${list.name}`, inText(`Largest movers: ${list.name}`), moversTable(list)),
    ),
    [listsSentence(test.listsFile), contextSentence(context, whole(test.rows))].map(aside),
    pageNotes(context.notes),
  ];
}
