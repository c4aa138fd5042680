import type { AttributeResult } from '../../../core/fairness/audit';
import type { Point } from '../../../core/fairness/curves';
import { auditAtStop } from '../../../core/fairness/sweep';
import { shownChecks } from '../../../core/fairness/check';
import type { PerformanceResult } from '../contract';
import { criterionName, gapPhrase } from './sentences';
import { capitalized, figure, percent } from '../../../present/format';
import { attributeName, groupName } from '../../../present/groups';
import { confusionTable, definedMeasures, ratesTable } from './rates';
import type { TextTable } from '../../../present/document';

export function performanceSentence({ attribute }: PerformanceResult): string {
  const check = attribute.checks.find(({ criterion }) => criterion === 'auc-parity');
  if (!check)
    return `Without a label, only scores and selection rates by ${attributeName(attribute.columns)} can be shown.`;
  const verdict = {
    pass: 'Scores rank people about equally well in each group',
    fail: 'Scores rank people better in some groups than in others',
    inconclusive: 'The data cannot settle whether scores rank people equally well in each group',
  }[check.verdict];
  return `${verdict}: ${gapPhrase(attribute, check, false)}.`;
}

function overall({ groups }: AttributeResult): string {
  if (!groups[0].confusion) return '';
  const total = (cell: 'tn' | 'fp' | 'fn' | 'tp') =>
    groups.reduce((sum, { confusion }) => sum + confusion![cell], 0);
  const all = total('tn') + total('fp') + total('fn') + total('tp');
  return `, ${percent((total('tp') + total('fp')) / all, 1)} are positive and ${percent((total('tp') + total('tn')) / all, 1)} of decisions are right`;
}

/** All that the threshold slider shows at one of its stops. */
export function atStop({ sweep, options }: PerformanceResult, stop: number) {
  const attribute = auditAtStop(sweep, stop, options);
  const checks = [
    ...shownChecks(attribute),
    ...attribute.checks.filter(
      ({ criterion, role }) => criterion === 'predictive-parity' && role === 'further',
    ),
  ];
  return {
    sentence: `At a threshold of ${sweep.thresholds[stop]}${overall(attribute)}.`,
    checks: checks.map((check) => ({
      verdict: check.verdict,
      name: capitalized(criterionName(check.criterion)),
      sentence: `${capitalized(gapPhrase(attribute, check, options.eitherWay ? undefined : options.adverse))}.`,
    })),
    groups: attribute.groups,
    rates: ratesTable(
      attribute,
      definedMeasures(attribute, ['selectionRate', 'tpr', 'fpr', 'ppv', 'accuracy']),
    ),
    confusion: confusionTable(attribute),
  };
}

type Axes = readonly {
  readonly title: string;
  format(this: void, value: number): string;
  min?: number;
  max?: number;
}[];

const shareAxis = (title: string, max?: number) => ({
  title,
  format: (share: number) => percent(share),
  min: 0,
  max,
});

export const CURVE_AXES = {
  roc: [shareAxis('False positive rate', 1), shareAxis('True positive rate', 1)],
  calibration: [{ title: 'Mean score', format: figure }, shareAxis('Label is positive', 1)],
  lift: [
    shareAxis('Share of the group taken, from the top score', 1),
    { title: 'Lift', format: figure, min: 0 },
  ],
  density: [{ title: 'Score', format: figure }, shareAxis('Share in the band')],
} satisfies Record<string, Axes>;

/** Each group's points of one curve. */
export function curveTable(
  { columns }: AttributeResult,
  curves: readonly { values: readonly string[]; points: readonly Point[] }[],
  [x, y]: Axes,
): TextTable {
  return {
    head: [attributeName(columns), x.title, y.title],
    rows: curves.flatMap(({ values, points }) =>
      points.map((point) => [groupName(columns, values), x.format(point.x), y.format(point.y)]),
    ),
  };
}
