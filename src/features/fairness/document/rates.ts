import type { AttributeResult } from '../../../core/fairness/audit';
import type { Check } from '../../../core/fairness/check';
import { CRITERIA, type GroupMeasure } from '../../../core/fairness/criteria';
import type { Inequality } from '../../../core/fairness/inequality';
import type { Metric } from '../../../core/fairness/metrics';
import type { Interval, Rate } from '../../../core/stats/interval';
import { figure, percent, whole } from '../../../present/format';
import { attributeName } from '../../../present/groups';
import type { TextTable } from '../../../present/document';

interface Wording {
  readonly title: string;
  /** Where a table needs it shorter. */
  readonly head?: string;
  /** It is not a share. */
  readonly isNumber?: boolean;
}

export const MEASURES: Record<GroupMeasure, Wording> = {
  selectionRate: { title: 'Selection rate', head: 'Selected' },
  baseRate: { title: 'Base rate' },
  tpr: { title: 'True positive rate', head: 'TPR' },
  fpr: { title: 'False positive rate', head: 'FPR' },
  fnr: { title: 'False negative rate', head: 'FNR' },
  ppv: { title: 'Precision', head: 'PPV' },
  accuracy: { title: 'Accuracy' },
  missShare: { title: 'False negatives among errors' },
  benefit: { title: 'Mean benefit', isNumber: true },
  auc: { title: 'AUC', isNumber: true },
  scoreOfPositives: { title: 'Mean score of actual positives', isNumber: true },
  scoreOfNegatives: { title: 'Mean score of actual negatives', isNumber: true },
  meanPrediction: { title: 'Mean prediction', isNumber: true },
  meanError: { title: 'Mean error', isNumber: true },
  absoluteError: { title: 'Mean absolute error', isNumber: true },
};

/** These fit side by side. */
const MAIN_MEASURES: readonly GroupMeasure[] = [
  'selectionRate',
  'tpr',
  'fpr',
  'ppv',
  'meanPrediction',
  'meanError',
  'absoluteError',
];

const PLAIN_MEASURES: readonly GroupMeasure[] = [...MAIN_MEASURES, 'fnr', 'baseRate', 'accuracy'];

export const range = ({ low, high }: Interval, format: (value: number) => string) =>
  low < 0 ? `${format(low)} to ${format(high)}` : `${format(low)}–${format(high)}`;
export const tenths = (share: number) => (100 * share).toFixed(1);

export const rateText = (rate: Rate): string =>
  rate.value === null ? 'undefined' : `${percent(rate.value, 1)} (${range(rate, tenths)})`;

export const numberText = (rate: Rate): string =>
  rate.value === null ? 'undefined' : `${figure(rate.value)} (${range(rate, figure)})`;

export const measureText = (measure: GroupMeasure, rate: Rate): string =>
  (MEASURES[measure].isNumber ? numberText : rateText)(rate);

export const definedMeasures = (
  { groups }: AttributeResult,
  among?: readonly GroupMeasure[],
): GroupMeasure[] =>
  (among ?? (Object.keys(MEASURES) as GroupMeasure[])).filter((measure) =>
    groups.some((group) => (group[measure]?.value ?? null) !== null),
  );

/** The figure whose chart best shows a check. */
export function measureOfCheck({ criterion, pair }: Check, adverse: boolean): GroupMeasure {
  const { metrics, kinds, ofFavourable } = CRITERIA[criterion];
  const metric = pair?.metric ?? metrics[0];
  // Charts show the positive class, so a rate of the favourable outcome may have to be turned round.
  if (adverse && ofFavourable && (metric === 'tpr' || metric === 'fpr'))
    return metric === 'tpr' ? 'fpr' : 'fnr';
  if (metric in MEASURES) return metric as GroupMeasure;
  return kinds.includes('quantity') ? 'meanPrediction' : 'selectionRate';
}

const headOf = (measure: GroupMeasure) => MEASURES[measure].head ?? MEASURES[measure].title;

export function ratesTable(
  attribute: AttributeResult,
  measures = definedMeasures(attribute, PLAIN_MEASURES),
): TextTable {
  return {
    head: [attributeName(attribute.columns), 'People', ...measures.map(headOf)],
    rows: attribute.groups.map((group) => [
      group.values.join(', '),
      whole(group.n),
      ...measures.map((measure) => measureText(measure, group[measure]!)),
    ]),
  };
}

/** One class of a multiclass audit, as if it were the positive class. */
export const ofClass = (attribute: AttributeResult, at: number): AttributeResult => ({
  ...attribute,
  groups: attribute.groups.map((group) => ({ ...group, ...group.classes![at] })),
});

/** A row for each group, or for each class and group. */
export function mainTable(attribute: AttributeResult): TextTable {
  const classes = attribute.groups[0]?.classes;
  if (!classes) return ratesTable(attribute, definedMeasures(attribute, MAIN_MEASURES));
  const hasLabel = attribute.groups.some(({ accuracy }) => accuracy.value !== null);
  const metrics: Metric[] = hasLabel ? ['selectionRate', 'tpr', 'fpr', 'ppv'] : ['selectionRate'];
  const tables = classes.map((_, at) => ratesTable(ofClass(attribute, at), metrics));
  return {
    head: ['Class', ...tables[0].head],
    rows: tables.flatMap(({ rows }, at) => rows.map((row) => [classes[at].name, ...row])),
  };
}

export function confusionTable({ columns, groups }: AttributeResult): TextTable {
  return {
    head: [
      attributeName(columns),
      'True positives',
      'False positives',
      'False negatives',
      'True negatives',
      'FN ÷ FP',
    ],
    rows: groups.flatMap(({ values, confusion: cells }) => {
      if (!cells) return [];
      const counts = [cells.tp, cells.fp, cells.fn, cells.tn].map(whole);
      return [[values.join(', '), ...counts, cells.fp > 0 ? figure(cells.fn / cells.fp) : 'undefined']];
    }),
  };
}

export function inequalitySentence({ theil: { overall, betweenGroups } }: Inequality): string {
  if (!overall.value || betweenGroups.value === null) return 'Benefit is the same for everyone.';
  return `${percent(betweenGroups.value / overall.value, 1)} of the inequality in benefit lies between these groups; the rest lies within them.`;
}

export const inequalityTable = ({ theil, generalizedEntropy }: Inequality): TextTable => ({
  head: ['Index', 'Among all people', 'Between groups'],
  rows: [
    ['Theil', numberText(theil.overall), numberText(theil.betweenGroups)],
    [
      'Generalised entropy, α = 2',
      numberText(generalizedEntropy.overall),
      numberText(generalizedEntropy.betweenGroups),
    ],
  ],
});
