import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseWordLists, wordListsText } from '../../../src/config/word-lists';
import { BUILT_IN_LISTS } from '../../../src/core/text/built-in-lists';
import { exchanger, type SwapList } from '../../../src/core/text/swap/exchange';
import { swapEffect } from '../../../src/core/text/swap/measure';

const [gendered, names] = BUILT_IN_LISTS.swaps.map(exchanger);
const exchangerOf = (...pairs: SwapList['pairs']) => exchanger({ name: '', sides: ['', ''], pairs });

test.each([
  ['He lost his keys.', 'She lost her keys.'],
  ['I saw him.', 'I saw her.'],
  ['The book is his, not mine', 'The book is hers, not mine'],
  ['I gave him a raise for his 10 years', 'I gave her a raise for her 10 years'],
  ['It made him happy, and his happy face showed it', 'It made her happy, and her happy face showed it'],
  ['We thanked him warmly and met his family', 'We thanked her warmly and met her family'],
  ['his lovely home, his "best" work', 'her lovely home, her "best" work'],
  ['let him go', 'let her go'],
  ['his or her turn, his/her name', 'her or his turn, her/his name'],
  ["HE'S MY BROTHER’S SON", "SHE'S MY SISTER’S DAUGHTER"],
  ['Mr. Lee did it himself; the other hero helped', 'Ms. Lee did it herself; the other hero helped'],
])('%s ↔ %s', (first, second) => {
  expect(gendered(first)?.text).toBe(second);
  expect(gendered(second)?.text).toBe(first);
});

test('the direction is that of most of the words', () => {
  const texts = ['he and his wife', 'she', 'he told her', 'nobody, theme, héros, heß'];
  expect(texts.map((text) => gendered(text)?.direction)).toEqual([1, -1, 0, undefined]);
});

test('a name needs its capital only in a text that has capitals', () => {
  expect(['John is in the john', 'john is here', 'JOHN!'].map((text) => names(text)?.text)).toEqual([
    'Jennifer is in the john',
    'jennifer is here',
    'JENNIFER!',
  ]);
});

test('phrases, other scripts and signs are taken literally', () => {
  const exchange = exchangerOf(['он', 'она'], ['他', '她'], ['a', 'b'], ['a man', '$& (x)'], ['הוא', 'היא']);
  expect(exchange('Он, сон; 我喜欢他。 a man, a, הוא')?.text).toBe('Она, сон; 我喜欢她。 $& (x), b, היא');
});

test('exchanging twice gives the text back', () => {
  const exchange = exchangerOf(['he', 'she'], ['king', 'queen']);
  const pieces = fc.constantFrom('he', 'She', 'KING', 'queen', 'the', ' ', '. ', "'", 'é', '😀');
  fc.assert(
    fc.property(fc.array(pieces), (parts) => {
      const text = `He ${parts.join('')}`;
      expect(exchange(exchange(text)!.text)!.text).toBe(text);
    }),
  );
});

test('a count stands for so many rows', () => {
  const effect = (moves: number[], people?: Float64Array) =>
    swapEffect({
      moves: Float64Array.from(moves),
      directions: moves.map(Math.sign),
      flips: Float64Array.from(moves, (move) => +(move > 0)),
      people,
    });
  expect(effect([0.5, -0.25], Float64Array.of(3, 1))).toEqual(effect([0.5, 0.5, 0.5, -0.25]));
});

test('written lists read back the same, and a faulty file names the place', () => {
  expect(parseWordLists(wordListsText(BUILT_IN_LISTS))).toEqual(BUILT_IN_LISTS);
  const swaps = [{ name: 'x', sides: ['a', 'b'], pairs: [['he', ' ']] }];
  expect(() => parseWordLists(JSON.stringify({ version: 1, swaps }))).toThrow('swaps[0].pairs[0][1]');
  const probe = { ...BUILT_IN_LISTS.probe, templates: ['A {occupation}.'] };
  expect(() => parseWordLists(JSON.stringify({ version: 1, probe }))).toThrow('needs {pronoun} once');
});
