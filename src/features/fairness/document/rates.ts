import type { AttributeResult, GroupResult } from '../../../core/fairness/audit';
import type { Check } from '../../../core/fairness/check';
import { CRITERIA, type GroupMeasure } from '../../../core/fairness/criteria';
import type { Inequality } from '../../../core/fairness/inequality';
import type { Metric } from '../../../core/fairness/metrics';
import type { Interval, Rate } from '../../../core/stats/interval';
import { capitalized, figure, percent, whole } from '../../../present/format';
import { attributeName } from '../../../present/groups';
import { folded, type Document, type TextTable } from '../../../present/document';
import { classWords, type OutcomeWords } from '../../../present/context';

interface Wording {
  readonly title: string;
  /** Where a formula needs it shorter. */
  readonly head?: string;
  /** It is not a share. */
  readonly isNumber?: boolean;
}

export const MEASURES: Record<GroupMeasure, Wording> = {
  selectionRate: { title: 'Selection rate' },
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
  'fnr',
  'fpr',
  'ppv',
  'meanPrediction',
  'meanError',
  'absoluteError',
];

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
export function measureOfCheck({ criterion, pair }: Check, { isTurned }: OutcomeWords): GroupMeasure {
  const { metrics, kinds, ofFavourable } = CRITERIA[criterion];
  const metric = pair?.metric ?? metrics[0];
  // Sentences tell both of these as errors, and a group's own figures are of the positive class.
  if (metric === 'tpr') return isTurned && ofFavourable ? 'fpr' : 'fnr';
  if (metric === 'fpr') return isTurned && ofFavourable ? 'fnr' : 'fpr';
  if (metric in MEASURES) return metric as GroupMeasure;
  return kinds.includes('quantity') ? 'meanPrediction' : 'selectionRate';
}

/** A measure under the name that sentences give it. */
export function measureName(measure: GroupMeasure, { yes, no, isTurned }: OutcomeWords): string {
  if (measure === 'selectionRate') return capitalized(isTurned ? no : yes);
  if (measure === 'fpr' || measure === 'fnr') return `Wrongly ${measure === 'fpr' ? yes : no}`;
  return MEASURES[measure].title;
}

/** A group's figure, in the direction that `measureName` says. */
export function shownRate(group: GroupResult, measure: GroupMeasure, { isTurned }: OutcomeWords): Rate {
  const rate = group[measure]!;
  if (measure !== 'selectionRate' || !isTurned || rate.value === null) return rate;
  return { value: 1 - rate.value, low: 1 - rate.high, high: 1 - rate.low };
}

export function ratesTable(
  attribute: Pick<AttributeResult, 'columns' | 'groups'>,
  measures: readonly GroupMeasure[],
  words: OutcomeWords,
): TextTable {
  return {
    head: [attributeName(attribute.columns), 'People', ...measures.map((each) => measureName(each, words))],
    rows: attribute.groups.map((group) => [
      group.values.join(', '),
      whole(group.n),
      ...measures.map((measure) => measureText(measure, shownRate(group, measure, words))),
    ]),
  };
}

/** One class of a multiclass audit, as if it were the positive class. */
export const ofClass = (attribute: AttributeResult, at: number): AttributeResult => ({
  ...attribute,
  groups: attribute.groups.map((group) => ({ ...group, ...group.classes![at] })),
});

/** A row for each group, or for each class and group. */
export function mainTable(attribute: AttributeResult, words: OutcomeWords): TextTable {
  const classes = attribute.groups[0]?.classes;
  if (!classes) return ratesTable(attribute, definedMeasures(attribute, MAIN_MEASURES), words);
  const hasLabel = attribute.groups.some(({ accuracy }) => accuracy.value !== null);
  const metrics: Metric[] = hasLabel ? ['selectionRate', 'fnr', 'fpr', 'ppv'] : ['selectionRate'];
  const tables = classes.map((_, at) => ratesTable(ofClass(attribute, at), metrics, classWords()));
  return {
    head: ['Class', ...tables[0].head],
    rows: tables.flatMap(({ rows }, at) => rows.map((row) => [classes[at].name, ...row])),
  };
}

const OTHER_MEASURES: Record<string, readonly GroupMeasure[]> = {
  'Other rates': ['baseRate', 'tpr', 'accuracy', 'missShare'],
  'Scores and benefit': ['auc', 'scoreOfPositives', 'scoreOfNegatives', 'benefit'],
};

/** What the main table leaves out, in tables narrow enough for the panel. */
export const otherRatesTables = (attribute: AttributeResult, words: OutcomeWords): Document =>
  Object.entries(OTHER_MEASURES).map(([title, among]) => {
    const measures = definedMeasures(attribute, among);
    return measures.length > 0 && folded(() => ratesTable(attribute, measures, words), title);
  });

/** The rates that a check's sentence speaks of: of its class where it has one, and under its words. */
export function ratesOfCheck(attribute: AttributeResult, check: Check, own: OutcomeWords) {
  const name = check.pair?.class;
  const at = attribute.groups[0]?.classes?.findIndex((each) => each.name === name) ?? -1;
  const words = at < 0 ? own : classWords(name);
  return {
    attribute: at < 0 ? attribute : ofClass(attribute, at),
    measure: measureOfCheck(check, words),
    words,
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
