import { type Document, notice, section } from '../../../present/document';
import { capitalized } from '../../../present/format';
import { attributeName } from '../../../present/groups';
import type { KeptPromise } from '../contract';
import { gapText, metricName, shareText } from './options';

/** The script keeps four decimals. */
const ROUNDING = 5e-5;

/** What an edit to the script promised, beside what the model that it gave achieves. */
export function promiseDocument(kept: KeptPromise | null): Document {
  if (!kept) return false;
  const { promised, achieved } = kept;
  const [low, gap, high] = promised.gap;
  const promise = `${gapText(gap)} (${gapText(low)}–${gapText(high)})`;
  const subject = `the gap for ${attributeName(promised.attribute)}, which was ${gapText(promised.was)} points`;
  if (!achieved)
    return notice(
      `The edit to the script promises ${promise} for ${subject}. Run the script to see what it achieves.`,
    );
  const isKept = (achieved.difference ?? Infinity) <= high + ROUNDING;
  const verdict = `The edit to the script ${isKept ? 'keeps' : 'breaks'} its promise about ${subject}.`;
  return section('Promised and achieved', isKept ? verdict : notice(verdict), {
    head: ['', 'Gap, points', capitalized(metricName(promised.metric)), 'Favoured'],
    rows: [
      ['Promised', promise, shareText(promised.utility), shareText(promised.selected)],
      ['Achieved', gapText(achieved.difference), shareText(achieved.utility), shareText(achieved.selected)],
    ],
  });
}
