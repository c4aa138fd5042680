import type { CheckChange, RelianceChange } from '../../../core/history/runs';
import type { Estimate } from '../../../core/stats/interval';
import { criterionName } from '../../fairness/document/sentences';
import { figure, percent, ratio, signed } from '../../../present/format';
import { attributeName } from '../../../present/groups';
import type { TextTable } from '../../../present/document';

const MOST_FEATURES = 12;

export const figureText = (kind: CheckChange['figure'], value: number): string =>
  kind === 'ratio' ? ratio(value) : figure(value);
const changeText = ({ value, low, high }: Estimate) => `${signed(value)} (${signed(low)} to ${signed(high)})`;
const TRENDS = { better: 'better', worse: 'worse', unclear: 'within chance' };

const subjectOf = ({ columns, among }: CheckChange) =>
  `${attributeName(columns)}${among ? ` (${among} largest groups)` : ''}`;

/** "gender: ratio 0.71 → 0.83" */
export const checkChangePhrase = (change: CheckChange): string => {
  const { criterion, figure: kind, before, after } = change;
  return `${subjectOf(change)}: ${criterion === 'demographic-parity' ? '' : `${criterionName(criterion)} `}${kind} ${figureText(kind, before)} → ${figureText(kind, after)}`;
};

export function runChangesSentence(changes: readonly CheckChange[]): string {
  if (changes.length === 0) return 'The two runs have no check in common, so they cannot be compared.';
  const clear =
    changes.find(({ trend }) => trend === 'worse') ?? changes.find(({ trend }) => trend === 'better');
  return clear
    ? `${checkChangePhrase(clear)}, which is significantly ${clear.trend}.`
    : `No change is clear of chance (${checkChangePhrase(changes[0])}).`;
}

export const runChangesTable = (changes: readonly CheckChange[]): TextTable => ({
  head: ['Attribute', 'Criterion', 'Before', 'After', 'Change (95%)', 'Trend'],
  rows: changes.map((each) => [
    subjectOf(each),
    `${criterionName(each.criterion)} (${each.figure})`,
    figureText(each.figure, each.before),
    figureText(each.figure, each.after),
    changeText(each.change),
    TRENDS[each.trend],
  ]),
});

export const largestChanges = (reliance: readonly RelianceChange[]) => reliance.slice(0, MOST_FEATURES);

export const relianceSentence = ([{ name, before, after }]: readonly RelianceChange[]): string =>
  `Reliance changed most for ${name}: from ${percent(before)} to ${percent(after)} of the model's importance.`;

export const relianceTable = (reliance: readonly RelianceChange[]): TextTable => ({
  head: ['Feature', 'Share before', 'Share after'],
  rows: largestChanges(reliance).map(({ name, before, after }) => [
    name,
    percent(before, 1),
    percent(after, 1),
  ]),
});
