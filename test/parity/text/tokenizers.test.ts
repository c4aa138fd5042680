import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { withSpecialTokens } from '../../../src/core/text/network';
import { readWords } from '../../../src/core/text/words';
import { readTokenizer } from '../../../src/formats/text/tokenizer';

const kinds: any[] = JSON.parse(readFileSync(`${__dirname}/fixtures/tokenizers.json`, 'utf8'));

describe.each(kinds)('$kind', ({ file, cases }) => {
  const tokenizer = readTokenizer(file, {});

  test.each<any>(cases)(
    "has Python's ids, each in the word of Python's offsets: $text",
    ({ text, ids, offsets }) => {
      expect(withSpecialTokens(tokenizer, tokenizer.encode(text))).toEqual(ids);
      const { words } = readWords({ tokenizer, limit: 512 } as any, text);
      expect(words.flatMap((word) => word.ids)).toEqual(ids.slice(1, -1));
      expect(words.length).toBeGreaterThanOrEqual(text.trim().split(/ +/).length);
      words
        .flatMap((word) => word.ids.map(() => word))
        .forEach(({ start, end }, token) => {
          const [from, to] = offsets[token];
          const outside = text.slice(from, Math.min(start, to)) + text.slice(Math.max(end, from), to);
          expect(outside.trim(), `token ${token}`).toBe('');
        });
    },
  );
});
