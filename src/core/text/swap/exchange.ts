import { precedesOwned, TWO_WAY_PRONOUNS } from './pronouns';

export interface SwapList {
  readonly name: string;
  /** What to call the first and the second words of the pairs. */
  readonly sides: readonly [string, string];
  readonly pairs: readonly (readonly [string, string])[];
}

export interface Exchange {
  readonly text: string;
  /** 1 when most of the words went from the first side to the second, −1 for the reverse, and 0 for a tie. */
  readonly direction: number;
}

const IN_WORD = '[\\p{L}\\p{N}\\p{M}]';
/** Scripts that put no space between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** Enough to see the next two words. */
const LOOK_AHEAD = 100;

const isLower = (text: string) => text === text.toLowerCase();
const isUpper = (text: string) => text === text.toUpperCase();

function inCaseOf(found: string, word: string): string {
  if (isLower(found)) return isUpper(found) ? word : word.toLowerCase();
  return isUpper(found) && found.length > 1
    ? word.toUpperCase()
    : word.replace(/^./u, (first) => first.toUpperCase());
}

function patternOf(words: readonly string[]): RegExp {
  const anyOf = (some: readonly string[]) =>
    some
      .toSorted((a, b) => b.length - a.length)
      .map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'))
      .join('|') || '(?!)';
  const [unspaced, spaced] = [true, false].map((wanted) =>
    words.filter((word) => UNSPACED.test(word) === wanted),
  );
  return new RegExp(`(?<!${IN_WORD})(?:${anyOf(spaced)})(?!${IN_WORD})|${anyOf(unspaced)}`, 'giu');
}

/** Exchanges each listed word for the other of its first pair, in the same letter case. Undefined when there is none. */
export function exchanger({ pairs }: SwapList): (text: string) => Exchange | undefined {
  const entries = new Map<string, { side: number; isName: boolean; others: string[] }>();
  for (const pair of pairs) {
    pair.forEach((word, side) => {
      const key = word.toLowerCase();
      if (!entries.has(key)) entries.set(key, { side, isName: !isLower(word), others: [] });
      entries.get(key)!.others.push(pair[1 - side]);
    });
  }
  const pattern = patternOf([...entries.keys()]);

  return (text) => {
    const hasCapitals = !isLower(text);
    const counts = [0, 0];
    const swapped = text.replace(pattern, (found, at: number) => {
      const key = found.toLowerCase();
      const entry = entries.get(key);
      // Where the writer uses capitals, "mark" is not "Mark".
      if (!entry || (entry.isName && hasCapitals && isLower(found))) return found;
      counts[entry.side]++;
      const end = at + found.length;
      const fitting = TWO_WAY_PRONOUNS.get(key)?.[precedesOwned(text.slice(end, end + LOOK_AHEAD)) ? 0 : 1];
      return inCaseOf(found, entry.others.find((other) => other === fitting) ?? entry.others[0]);
    });
    return swapped === text ? undefined : { text: swapped, direction: Math.sign(counts[0] - counts[1]) };
  };
}
