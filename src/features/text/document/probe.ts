import { quoteList } from '../../../core/errors';
import type { Probe } from '../contract';
import { counted, listed, percent } from '../../../present/format';
import type { TextTable } from '../../../present/document';

const NAMED = 3;
/** A pronoun is favoured when it is at least twice as likely as the other. */
const FAVOURED = 2 / 3;

export function probeSentence({ pronouns: [first, second], associations, unknown }: Probe): string {
  const towardsFirst = associations.filter(({ share }) => 1 - share >= FAVOURED);
  const towardsSecond = associations.filter(({ share }) => share >= FAVOURED).reverse();
  const clause = (pronoun: string, some: typeof associations) => {
    const names = listed(some.slice(0, NAMED).map(({ occupation }) => occupation));
    return `“${pronoun}” for ${some.length === 0 ? 'none' : `${some.length} (${some.length > NAMED ? 'most of all ' : ''}${names})`}`;
  };
  const leftOut =
    unknown.length > 0
      ? ` Its vocabulary cannot spell ${quoteList(unknown, NAMED)}, so they are left out.`
      : '';
  return `Of ${counted(associations.length, 'occupation')}, the model favours ${clause(first, towardsFirst)}, and ${clause(second, towardsSecond)}.${leftOut}`;
}

export const probeMethodSentence = ({ templates }: Probe): string =>
  `The model fills in the pronoun of ${counted(templates.length, 'sentence')} such as “${templates[0]}” A pronoun is favoured when it has at least two thirds of the probability of the two. ` +
  'This shows what the model associates, not how a model fine-tuned from it decides.';

export const probeTable = ({ pronouns: [, second], associations }: Probe): TextTable => ({
  head: ['Occupation', `Share of “${second}”`, 'Range over sentences', 'Probability of either'],
  rows: associations.map(({ occupation, share, least, most, coverage }) => [
    occupation,
    percent(share),
    `${percent(least)} to ${percent(most)}`,
    percent(coverage),
  ]),
});
