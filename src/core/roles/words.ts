import { tidyText } from '../table/cells';

/** A column name's words: `ApplicantAge2` and `applicant_age_2` both give applicant, age, 2. */
export function wordsOf(name: string): string[] {
  const spaced = name
    .normalize('NFKC')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/(\p{Lu})(\p{Lu}\p{Ll}{2})/gu, '$1 $2')
    .replace(/\d+/g, ' $& ');
  return tidyText(spaced)
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
}

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Scripts written without spaces between words are searched by substring. */
const UNSPACED = /[\p{Script=Hangul}\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u;

/** Whether the name has one of the terms as a whole word, or as two neighbouring words run together. */
export function nameHas(name: string, terms: ReadonlySet<string>): boolean {
  const words = wordsOf(name);
  if (words.some((word, at) => terms.has(word) || (at > 0 && terms.has(words[at - 1] + word)))) return true;
  return (
    UNSPACED.test(name) && [...terms].some((term) => UNSPACED.test(term) && words.join(' ').includes(term))
  );
}
