import * as z from 'zod/mini';
import { InputError } from '../core/errors';
import { BUILT_IN_LISTS, type WordLists } from '../core/text/built-in-lists';
import { parseJsonc, validate } from './parse';

const VERSION = 1;
const MOST = { lists: 20, pairs: 10_000, templates: 50, occupations: 1000 };

const word = () => z.string().check(z.trim(), z.minLength(1));
const two = () => z.tuple([word(), word()]);
const some = <T extends z.ZodMiniType>(item: T, most: number) =>
  z.array(item).check(z.minLength(1), z.maxLength(most));

const template = () =>
  word().check(
    z.refine(
      (text) => text.split('{pronoun}').length === 2 && text.includes('{occupation}'),
      'A template needs {pronoun} once, and {occupation}',
    ),
  );

const schema = () =>
  z.strictObject({
    version: z.literal(VERSION),
    swaps: z.optional(
      some(z.strictObject({ name: word(), sides: two(), pairs: some(two(), MOST.pairs) }), MOST.lists),
    ),
    probe: z.optional(
      z.strictObject({
        pronouns: two(),
        templates: some(template(), MOST.templates),
        occupations: some(word(), MOST.occupations),
      }),
    ),
  });

/** What the file leaves out is built in. */
export function parseWordLists(text: string): WordLists {
  const value = parseJsonc(text) as { version?: unknown } | null | undefined;
  if (typeof value?.version === 'number' && value.version > VERSION)
    throw new InputError(`This is format version ${value.version}; update Evenhand to read it.`);
  const { swaps = BUILT_IN_LISTS.swaps, probe = BUILT_IN_LISTS.probe } = validate(schema(), value);
  return { swaps, probe };
}

/** A file to edit, with each pair on one line. */
export const wordListsText = (lists: WordLists): string =>
  `${JSON.stringify({ version: VERSION, ...lists }, null, 2).replace(/\[\n\s*(".*"),\n\s*(".*")\n\s*\]/g, '[$1, $2]')}\n`;
