import type { ClassChance } from '../../../core/neural/classes';
import type { TextMethod } from '../../../core/text/methods';
import type { ReadText, TextExplanation } from '../contract';
import { METHOD_NAMES } from '../../explain/document/attributions';
import { counted, figure, listed, percent, signed, whole } from '../../../present/format';
import { completenessSentence, GRADIENT_MEANINGS } from '../../explain/document/gradients';
import {
  aside,
  folded,
  lead,
  notice,
  onPage,
  type Document,
  type TextTable,
} from '../../../present/document';
import type { Deletion } from '../../../core/explain/parts/deletion';
import type { Result } from '../../../protocol/methods';
import { deletionSection } from '../../media/document/deletion';

export const TEXT_METHOD_NAMES: Record<TextMethod, string> = {
  ...METHOD_NAMES,
  occlusion: 'Occlusion',
};

const NAMED_WORDS = 3;
/** A word with less than this share of the largest value is not named. */
const LEAST_SHARE = 0.1;

/** A class that has only a number reads badly without the word. */
export const classText = ({ name }: ClassChance): string => (/^\d+$/.test(name) ? `class ${name}` : name);
export const chanceText = (each: ClassChance): string => `${classText(each)} (${percent(each.chance, 1)})`;

/** The words with the largest values of that sign, quoted. Empty where there are none. */
export function strongestWords({ words }: ReadText, values: readonly number[], sign = 1): string {
  const least = LEAST_SHARE * Math.max(...values.map(Math.abs));
  const ranked = [...values.keys()]
    .filter((at) => sign * values[at] > least)
    .sort((a, b) => sign * (values[b] - values[a]));
  return listed([...new Set(ranked.map((at) => `“${words[at].word}”`))].slice(0, NAMED_WORDS));
}

function reasonsSentence(explained: TextExplanation): string {
  const { method, values, target } = explained;
  const [pro, contra] = [1, -1].map((sign) => strongestWords(explained, values, sign));
  if (!pro && !contra) return 'No word changes its score.';
  if (method === 'saliency') return `Its score is most sensitive to ${pro}.`;
  return `For ${classText(target)}: ${pro || 'no word'}. Against: ${contra || 'no word'}.`;
}

export function wordsSentence(explained: TextExplanation): string {
  const { predicted, target } = explained;
  const other = target.index === predicted.index ? '' : `, not ${chanceText(target)}`;
  return `The model says ${chanceText(predicted)}${other}. ${reasonsSentence(explained)}`;
}

export const truncationNotes = ({ limit, unread }: ReadText): string[] =>
  unread === 0
    ? []
    : [
        `The model reads ${whole(limit)} tokens at most, so it does not see the last ${counted(unread, 'token')} of this text.`,
      ];

function meaningOf({ method, samples, r2, exact, base, output }: TextExplanation): string {
  if (method === 'occlusion') return 'Occlusion is the fall in probability when one word is deleted.';
  if (method === 'lime') {
    const fit = typeof r2 === 'number' ? `, and accounts for ${percent(r2)} of their variance` : '';
    return `LIME fits a straight line to the probabilities of ${whole(samples!)} texts with words deleted at random${fit}.`;
  }
  if (method !== 'shap')
    return `${GRADIENT_MEANINGS[method]} It is taken at the token embeddings, and summed over each word.`;
  return `SHAP shares out the change from ${percent(base!, 1)} with every word deleted to ${percent(output, 1)}, ${exact ? 'exactly' : 'by sampling'}.`;
}

/** What the method is, what it compares with, and how well its values add up. */
export function methodNotes(explained: TextExplanation): string[] {
  const { baseline, base = 0, completenessError } = explained;
  if (completenessError === undefined) return [meaningOf(explained)];
  return [
    completenessSentence({ ...explained, base }),
    `${meaningOf(explained)} The baseline has ${baseline} in place of each of the text's tokens.`,
  ];
}

export const valueTitle = ({ method, scale }: TextExplanation): string =>
  `${method === 'saliency' ? 'Slope' : 'Effect'} (${scale})`;
export const valueText = ({ method }: TextExplanation, value: number): string =>
  method === 'saliency' ? figure(value) : signed(value);

const wordsTable = (explained: TextExplanation): TextTable => ({
  head: ['Word', valueTitle(explained), 'Tokens'],
  rows: explained.words.map(({ word, tokens }, at) => [
    word,
    valueText(explained, explained.values[at]),
    tokens.join(' '),
  ]),
});

/** A command prints these to standard error. */
export const truncationNotice = (read: ReadText): Document => onPage(truncationNotes(read).map(notice));

export const wordsDocument = (
  explained: Result<'explainText'>,
  deletion?: Deletion,
  coloured?: Document,
): Document => [
  lead(wordsSentence(explained)),
  truncationNotice(explained),
  coloured,
  methodNotes(explained).map(aside),
  folded(wordsTable(explained)),
  deletion &&
    deletionSection(deletion, 'words', classText(explained.target), [TEXT_METHOD_NAMES[explained.method]]),
];
