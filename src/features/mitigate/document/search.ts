import { narrows } from '../../../core/mitigate/gap-change';
import { aside, type Document, summarised, type TextTable } from '../../../present/document';
import { capitalized, counted, listed, points, whole } from '../../../present/format';
import type { Mitigations, Option, SearchRecord } from '../contract';
import { changesText } from './changes';
import { gapText, metricName, optionName, shareText } from './options';

function objection(
  { before, after, change, harmed }: Option,
  { metric }: Mitigations,
  { maxLoss }: SearchRecord,
): string {
  if (!narrows(change)) return 'does not clearly narrow the gap';
  if (harmed.length > 0) return `widens the gap for ${listed(harmed)}`;
  const loss = before.utility - after.utility;
  return loss > maxLoss ? `costs ${points(loss)} of ${metricName(metric)}` : 'decides nearly everyone alike';
}

export function searchVerdict(result: Mitigations, search: SearchRecord): string {
  const finalists = result.options.filter(({ method }) => method === 'search');
  const terms = `that ${search.allowGroup ? '' : 'needs no group at decision time, '}gives up at most ${points(search.maxLoss)} of ${metricName(result.metric)} and harms no other attribute`;
  const ways = counted(search.tried.length - 1, 'way');
  const chosen = finalists.find(({ suggested }) => suggested);
  if (chosen)
    return `Recommended: ${optionName(result, chosen).toLowerCase()}. Of ${ways} to train, it is the fairest ${terms}.`;
  const why = finalists.map(
    (option) => ` ${optionName(result, option)} ${objection(option, result, search)}.`,
  );
  return `No better alternative was found: of ${ways} to train, none ${terms} clearly narrows the gap.${why.join('')}`;
}

export const triedTable = ({ metric }: Mitigations, { tried }: SearchRecord): TextTable => ({
  head: ['Change', 'Gap, points', capitalized(metricName(metric)), 'Remarks'],
  rows: tried.map(({ changes, difference, utility, harms, finalist }) => [
    capitalized(changesText(changes)),
    gapText(difference),
    shareText(utility),
    [finalist && `finalist ${finalist}`, harms && 'harms another attribute'].filter(Boolean).join(', '),
  ]),
});

export const searchMethod = ({ budget, folds, rows }: SearchRecord): string =>
  `Each of at most ${budget} ways was judged on ${whole(rows)} training rows that it had not learnt from, in ${counted(folds, 'fold')}. Only the finalists were measured on the audited rows.`;

export const everythingTried = (result: Mitigations): Document =>
  result.search &&
  summarised(
    'All that the search tried',
    aside(searchMethod(result.search)),
    triedTable(result, result.search),
  );
