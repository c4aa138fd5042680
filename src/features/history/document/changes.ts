import type { AttributeChange, GapChange } from '../../../core/history/paired';
import type { CheckChange, RelianceChange } from '../../../core/history/runs';
import type { Estimate } from '../../../core/stats/interval';
import type { ModelComparison } from '../contract';
import { criterionName } from '../../fairness/document/sentences';
import { counted, figure, percent, ratio, signed, whole } from '../../../present/format';
import { attributeName, groupName } from '../../../present/groups';
import type { TextTable } from '../../../present/document';

const MOST_FEATURES = 12;

export const figureText = (kind: CheckChange['figure'], value: number): string =>
  kind === 'ratio' ? ratio(value) : figure(value);
const changeText = ({ value, low, high }: Estimate, unit = 1) =>
  `${signed(unit * value)} (${signed(unit * low)} to ${signed(unit * high)})`;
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

const GAP_NAMES = { selectionRate: 'favoured', tpr: 'rightly favoured', fpr: 'wrongly favoured' };

export const gapName = ({ columns }: AttributeChange, { metric, lower, higher }: GapChange): string =>
  `${GAP_NAMES[metric]}: ${groupName(columns, [higher])} − ${groupName(columns, [lower])}`;

export function comparisonSentence({ attributes, flippedCount, rows }: ModelComparison): string {
  const flips = `${counted(flippedCount, 'decision')} of ${whole(rows)} ${flippedCount === 1 ? 'differs' : 'differ'}`;
  const clear = attributes
    .flatMap((attribute) =>
      attribute.gaps.filter((gap) => gap.significant).map((gap) => ({ ...gap, columns: attribute.columns })),
    )
    .at(0);
  if (!clear) return `${flips}, and no gap has changed by more than chance.`;
  const [lower, higher] = [clear.lower, clear.higher].map((value) => groupName(clear.columns, [value]));
  const verb = clear.before < 0 ? 'reverses' : clear.after > clear.before ? 'widens' : 'narrows';
  return `The gap between ${lower} and ${higher} ${verb}, from ${figure(100 * clear.before)} to ${figure(100 * clear.after)} points; ${flips}.`;
}

export const gapChangesTable = (attributes: readonly AttributeChange[]): TextTable => ({
  head: ['Gap, in points', 'Before', 'After', 'Change (paired 95%)', 'Beyond chance'],
  rows: attributes.flatMap((attribute) =>
    attribute.gaps.map((gap) => [
      gapName(attribute, gap),
      figure(100 * gap.before),
      figure(100 * gap.after),
      changeText(gap.change, 100),
      gap.significant ? 'yes' : 'no',
    ]),
  ),
});

export const flipsTable = (attributes: readonly AttributeChange[]): TextTable => ({
  head: ['Group', 'People', 'Now favoured', 'No longer'],
  rows: attributes.flatMap(({ columns, groups }) =>
    groups.map(({ value, n, gained, lost }) => [
      groupName(columns, [value]),
      whole(n),
      whole(gained),
      whole(lost),
    ]),
  ),
});

export const flippedRowsTable = ({ flipped }: Pick<ModelComparison, 'flipped'>): TextTable => ({
  head: ['Row', 'Favourable decision', 'Score before', 'Score after'],
  rows: flipped.map(({ row, gained, before, after }) => [
    String(row),
    gained ? 'gained' : 'lost',
    ...[before, after].map((score) => (score === null ? '' : figure(score))),
  ]),
});
