import type { GroupErrors } from '../../../core/fairness/mistakes';
import type { Mistake, MistakesResult } from '../contract';
import { counted, percent, whole } from '../../../present/format';
import { groupName } from '../../../present/groups';
import type { TextTable } from '../../../present/document';

export const errorGroupName = ({ columns, values }: GroupErrors): string => groupName(columns, values);

export function mistakesSentence({ groups, group, overall, medium }: MistakesResult): string {
  if (groups.length === 0) return `The model makes no mistakes on these ${medium}s.`;
  const { rate, people } = groups[group];
  const name = errorGroupName(groups[group]);
  return (
    `${group === 0 ? `The model does worst for ${name}: it` : `For ${name}, the model`} gets ${percent(rate.value)} of ` +
    `${counted(people, medium)} wrong, against ${percent(overall)} overall.` +
    (rate.low <= overall && overall <= rate.high ? ' That difference may be chance.' : '')
  );
}

export const RANKING_SENTENCE =
  'Groups are ranked by the lower end of the interval, so that a small one does not lead by bad luck.';

export const errorRatesTable = ({ groups }: MistakesResult): TextTable => ({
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
