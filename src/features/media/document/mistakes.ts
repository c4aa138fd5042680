import type { GroupErrors } from '../../../core/fairness/mistakes';
import type { Mistake, MistakesResult } from '../contract';
import { counted, percent, whole } from '../../../present/format';
import { groupName } from '../../../present/groups';
import {
  aside,
  folded,
  lead,
  pageNotes,
  section,
  type Document,
  type TextTable,
} from '../../../present/document';
import { barChart, percentTick } from '../../../present/charts';
import { contextSentence } from '../../../present/context';

export const errorGroupName = ({ columns, values }: GroupErrors): string => groupName(columns, values);

function mistakesSentence({ groups, group, overall, medium }: MistakesResult): string {
  if (groups.length === 0) return `The model makes no mistakes on these ${medium}s.`;
  const { rate, people } = groups[group];
  const name = errorGroupName(groups[group]);
  return (
    `${group === 0 ? `The model does worst for ${name}: it` : `For ${name}, the model`} gets ${percent(rate.value)} of ` +
    `${counted(people, medium)} wrong, against ${percent(overall)} overall.` +
    (rate.low <= overall && overall <= rate.high ? ' That difference may be chance.' : '')
  );
}

const RANKING_SENTENCE =
  'Groups are ranked by the lower end of the interval, so that a small one does not lead by bad luck.';

const errorRatesTable = ({ groups }: MistakesResult): TextTable => ({
  head: ['Group', 'Size', 'Error rate', '95% interval'],
  rows: groups.map((group) => {
    const { value, low, high } = group.rate;
    return [
      errorGroupName(group),
      whole(group.people),
      percent(value, 1),
      `${percent(low, 1)} to ${percent(high, 1)}`,
    ];
  }),
});

export const mixUpPhrase = ({ label, answer }: Mistake): string => `“${label}” taken for “${answer}”`;

const EXCERPT_LENGTH = 80;

export const excerpt = (input: string): string =>
  input.length > EXCERPT_LENGTH ? `${input.slice(0, EXCERPT_LENGTH)}…` : input;

const errorRatesChart = ({ groups, group }: MistakesResult) =>
  barChart(
    'Error rate',
    groups.map((each, at) => ({
      name: errorGroupName(each),
      ...each.rate,
      tone: at === group ? 'warm' : 'cool',
      text: `${percent(each.rate.value, 1)} of ${whole(each.people)}`,
    })),
    percentTick,
  );

/** `explained` shows the mistakes themselves, each of which takes a call of its own. */
export const mistakesDocument = (result: MistakesResult, explained: Document): Document => [
  lead(mistakesSentence(result)),
  result.groups.length > 0 && [
    explained,
    section('Error rates', errorRatesChart(result), folded(errorRatesTable(result)), aside(RANKING_SENTENCE)),
  ],
  aside(contextSentence(result.context, 'the')),
  pageNotes(result.context.notes),
];
