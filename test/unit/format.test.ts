import { expect, test } from 'vitest';
import { withArticle } from '../../src/present/format';

test.each(['an 85.2%', 'an 8.0%', 'an 11.5%', 'an 18%', 'a 1.8%', 'a 12.0%', 'a 100.0%', 'a 0.8%'])(
  '%s',
  (phrase) => expect(withArticle(phrase.split(' ')[1])).toBe(phrase),
);
