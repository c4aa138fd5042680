import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pairsOfRow } from '../../../src/features/explain/document/interactions';
import type { Interactions } from '../../../src/features/explain/contract/attributions';
import { withIsolatedNames } from '../../../webview/ui/bidi';

const bracketed = (text: string) => withIsolatedNames(text, (name) => `[${name}]`).join('');

test.each([
  ['income = −0.5', 'income = −0.5'],
  ['دخل الأسرة = −0.5', '[دخل الأسرة] = −0.5'],
  ['against المنطقة 3. 25 of 50 fail', 'against [المنطقة 3]. 25 of 50 fail'],
  ['נשים 12.5%, גברים 20%', '[נשים] 12.5%, [גברים] 20%'],
])('right-to-left names are set apart from the figures in %s', (text, expected) => {
  expect(bracketed(text)).toBe(expected);
});

test('no letter is lost in setting them apart', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'دخלa1 .%…_') }), (text) => {
      expect(withIsolatedNames(text, String).join('')).toBe(text);
    }),
  );
});

test("a pair's effect is both of its cells, and pairs that do not interact are left out", () => {
  const matrix = [
    [5, 0.1, -0.3],
    [0.1, 4, 0],
    [-0.3, 0, 3],
  ];
  expect(pairsOfRow({ features: ['a', 'b', 'c'], values: [matrix] } as unknown as Interactions)).toEqual([
    { name: 'a × c', value: -0.6 },
    { name: 'a × b', value: 0.2 },
  ]);
});
