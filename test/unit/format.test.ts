import { expect, test } from 'vitest';
import { withoutFlags } from '../../src/present/flags';
import { withArticle } from '../../src/present/format';

test.each(['an 85.2%', 'an 8.0%', 'an 11.5%', 'an 18%', 'a 1.8%', 'a 12.0%', 'a 100.0%', 'a 0.8%'])(
  '%s',
  (phrase) => expect(withArticle(phrase.split(' ')[1])).toBe(phrase),
);

test.each([
  ['It needs a label (--label).', 'It needs a label (Evenhand: Change Set-up).'],
  ['Say which (--date-order).', 'Say which ("dateOrder" in evenhand.json).'],
  ['Name the treatment (--treatment).', 'Name the treatment.'],
])('the editor has no flags: %s', (message, shown) => expect(withoutFlags(message)).toBe(shown));
