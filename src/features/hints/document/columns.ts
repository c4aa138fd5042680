import type { Spread } from '../../../core/fairness/spread';
import type { Interval } from '../../../core/stats/interval';
import { auc, figure, percent, ratio, whole } from '../../../present/format';
import { groupName } from '../../../present/groups';
import type { TextTable } from '../../../present/document';
import type { ColumnResult, Retrained } from '../contract';

function spreadText({ quartiles, levels, missing }: Spread): string {
  const parts = quartiles
    ? [`median ${figure(quartiles[1])} (${figure(quartiles[0])} to ${figure(quartiles[2])})`]
    : (levels ?? []).map(({ value, share }) => `${value}: ${percent(share)}`);
  return [...parts, ...(missing > 0 ? [`missing: ${percent(missing)}`] : [])].join(', ');
}

export const spreadTable = (attribute: string, spread: readonly Spread[]): TextTable => ({
  head: [attribute, 'People', 'Values'],
  rows: spread.map((group) => [groupName([attribute], [group.group]), whole(group.n), spreadText(group)]),
});

export function revealsSentence(attribute: string, reveals: number): string {
  const strength =
    reveals >= 0.8 ? 'Strongly reveals' : reveals >= 0.6 ? 'Partly reveals' : 'Says little about';
  return `${strength} ${attribute} (held-out AUC ${auc(reveals)}).`;
}

export function importanceSentence({
  share,
  rank,
  of,
  preview,
}: NonNullable<ColumnResult['importance']>): string {
  return `${percent(share)} of the ${preview ? 'stand-in ' : ''}model's importance, ranked ${rank} of ${of}.`;
}

const isOutside = (value: number, interval?: Interval) =>
  interval !== undefined && (value < interval.low || value > interval.high);

/** What retraining without a feature did to a stand-in model, a line for each figure. */
export function retrainingLines(before: Retrained, after: Retrained): string[] {
  const gaps = before.ratios.map(({ column, ratio: was, interval: wasWithin }, at) => {
    const { ratio: now, interval: nowWithin } = after.ratios[at];
    if (was === null || now === null) return `${column}: no selection ratio to compare`;
    const direction = now > was ? 'the gap narrows' : 'the gap WIDENS';
    const isClear = isOutside(now, wasWithin) && isOutside(was, nowWithin);
    const change =
      Math.abs(now - was) < 0.02 ? 'about the same' : isClear ? direction : 'which may be chance';
    return `${column}: selection ratio ${ratio(was)} → ${ratio(now)}, ${change}`;
  });
  return [...gaps, `Accuracy: ${percent(before.accuracy, 1)} → ${percent(after.accuracy, 1)}`];
}
