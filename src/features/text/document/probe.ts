import { quoteList } from '../../../core/errors';
import type { Probe } from '../contract';
import { counted, listed, percent } from '../../../present/format';
import { aside, folded, lead, type Document, type TextTable } from '../../../present/document';
import { type Bar, barChart } from '../../../present/charts';
import type { Result } from '../../../protocol/methods';
import { listsSentence } from './swaps';

const NAMED = 3;
/** A pronoun is favoured when it is at least twice as likely as the other. */
const FAVOURED = 2 / 3;

function probeSentence({ pronouns: [first, second], associations, unknown }: Probe): string {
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

const probeMethodSentence = ({ templates }: Probe): string =>
  `The model fills in the pronoun of ${counted(templates.length, 'sentence')} such as “${templates[0]}” A pronoun is favoured when it has at least two thirds of the probability of the two. ` +
  'This shows what the model associates, not how a model fine-tuned from it decides.';

const probeTable = ({ pronouns: [, second], associations }: Probe): TextTable => ({
  head: ['Occupation', `Share of “${second}”`, 'Range over sentences', 'Probability of either'],
  rows: associations.map(({ occupation, share, least, most, coverage }) => [
    occupation,
    percent(share),
    `${percent(least)} to ${percent(most)}`,
    percent(coverage),
  ]),
});

const EVEN = 0.5;
/** At each end of a long list. */
const CHARTED = 20;

function probeChart({ pronouns: [, second], associations }: Probe): Document {
  const rows = associations
    .filter((_, at) => at < CHARTED || at >= associations.length - CHARTED)
    .map(({ occupation, share, least, most }): Bar => ({
      name: occupation,
      value: share - EVEN,
      low: least - EVEN,
      high: most - EVEN,
      tone: share > EVEN ? 'warm' : 'cool',
      text: `${percent(share)} “${second}”`,
    }));
  const title = `Share of “${second}”, with its range over the sentences`;
  return barChart(title, rows, (lean) => percent(lean + EVEN), { min: -EVEN, max: EVEN });
}

export const probeDocument = (result: Result<'probeText'>): Document => [
  lead(probeSentence(result)),
  probeChart(result),
  folded(probeTable(result)),
  [probeMethodSentence(result), listsSentence(result.listsFile)].map(aside),
];
