import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { bullets, section as sectionOf } from '../../../src/present/document';
import { markdownOf } from '../../../src/present/markdown';

const PIECES = [
  ...'\\`*_[]()<>|~&#!-+=.:$ \na1',
  ...['<b>', '&amp;', '[a](b)', 'https://example.com', '1. ', '---', '    ', '\n\n'],
];
const parsed = (text: string) => {
  const section = sectionOf(text, text, bullets([text]), { head: [text, 'b'], rows: [[text, text]] });
  return new MarkdownIt({ html: true, linkify: true }).parse(
    markdownOf({ title: text, content: section }),
    {},
  );
};

test("users' text stays text, wherever it stands", () => {
  const shape = parsed('plain').map(({ type }) => type);
  const texts = fc.string({ unit: fc.constantFrom(...PIECES) }).filter((text) => text.trim() !== '');
  fc.assert(
    fc.property(texts, (text) => {
      const tokens = parsed(text);
      expect(tokens.map(({ type }) => type)).toEqual(shape);
      const inlines = tokens
        .flatMap(({ children }) => children ?? [])
        .filter(({ content }) => content !== 'b');
      for (const { type, content } of inlines)
        expect([type, content]).toEqual(['text', text.replace(/\n+/g, ' ').trim()]);
    }),
    { numRuns: 400 },
  );
});
