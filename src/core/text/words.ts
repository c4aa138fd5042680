import { InputError } from '../errors';
import { roomOf, type Ids, type TextNetwork } from './network';

/** A word or a punctuation mark: the least stretch of the text that has whole tokens of its own. */
export interface Word {
  /** Its place in the text, in UTF-16 code units. */
  readonly start: number;
  readonly end: number;
  readonly ids: Ids;
}

/** A text as the network reads it. */
export interface Reading {
  readonly words: readonly Word[];
  readonly ids: Ids;
  /** How many tokens at the end are past the network's limit. */
  readonly unread: number;
}

const MOST_CHARACTERS = 100_000;
const MOST_TOKENS = 1024;

/**
 * The tokenizer reports no offsets, so they are found by trial: where Unicode says that a word ends, so does a
 * token if the text up to there gives the same tokens as the whole text begins with.
 */
export function readWords(network: TextNetwork, text: string): Reading {
  if (text.length > MOST_CHARACTERS)
    throw new InputError(`The text has more than ${MOST_CHARACTERS} characters, the most that is explained.`);
  const { tokenizer } = network;
  const all = tokenizer.encode(text);
  const ids = all.slice(0, roomOf(network));
  if (ids.length > MOST_TOKENS)
    throw new InputError(`The text has ${ids.length} tokens; at most ${MOST_TOKENS} are explained.`);
  const words: Word[] = [];
  let taken = 0;
  let start: number | undefined;
  for (const { segment, index } of new Intl.Segmenter('en', { granularity: 'word' }).segment(text)) {
    if (segment.trim() === '') continue;
    const end = index + segment.length;
    const prefix = tokenizer.encode(text.slice(0, end));
    start ??= index;
    if (prefix.some((id, at) => id !== all[at])) continue;
    if (prefix.length > taken) {
      if (taken >= ids.length) break;
      words.push({ start, end, ids: ids.slice(taken, prefix.length) });
      taken = prefix.length;
    } else if (words.at(-1)?.end === start) {
      // One unknown token can stand for a whole run of words that have no spaces between them.
      words.push({ ...words.pop()!, end });
    }
    start = undefined;
  }
  if (words.length === 0) throw new InputError('The text has no words.');
  // Some tokenizers give trailing space a token.
  const last = words.pop()!;
  words.push({ ...last, ids: [...last.ids, ...ids.slice(taken)] });
  return { words, ids, unread: all.length - ids.length };
}

/** Each word's sum of `values`, which has one for each token that the network is fed. */
export function sumByWord(
  { tokenizer }: TextNetwork,
  { words }: Reading,
  values: ArrayLike<number>,
): number[] {
  let token = tokenizer.before.length;
  return words.map(({ ids }) => ids.reduce((sum) => sum + values[token++], 0));
}
