import type { AttributeResult } from '../core/fairness/audit';
import type { Check, Criterion, Tolerances } from '../core/fairness/criteria';
import type { Verdict } from '../core/fairness/gap';
import { METRIC_NAMES, type Metric } from '../core/fairness/metrics';
import type { Interval, Rate } from '../core/stats/interval';
import type { AuditResult } from '../protocol/fairness';
import { counted, listed, percent, points, ratio, whole } from './format';
import { attributeName, groupName } from './groups';
import type { TextTable } from './table';

export const METRIC_TITLES: Record<Metric, string> = {
  selectionRate: 'Selection rate',
  baseRate: 'Base rate',
  tpr: 'True positive rate',
  fpr: 'False positive rate',
  fnr: 'False negative rate',
  ppv: 'Precision',
  accuracy: 'Accuracy',
};

const METRIC_HEADS: Record<Metric, string> = {
  ...METRIC_TITLES,
  selectionRate: 'Selected',
  tpr: 'TPR',
  fpr: 'FPR',
  fnr: 'FNR',
  ppv: 'PPV',
};

export const criterionName = (criterion: Criterion): string => criterion.replaceAll('-', ' ');

function ruleName(criterion: Criterion, tolerances: Tolerances): string {
  if (criterion !== 'demographic-parity') return criterionName(criterion);
  return tolerances.ratio === 0.8 ? 'four-fifths' : `the ${tolerances.ratio} ratio`;
}

const verdictOn = (verdict: Verdict, rule: string) =>
  ({ pass: `passes ${rule}`, fail: `fails ${rule}`, inconclusive: `inconclusive on ${rule}` })[verdict];

/** The gap that a check found, in words. Its rates are of the favourable outcome. */
export function gapPhrase(
  { columns, groups }: AttributeResult,
  { pair, reason }: Check,
  adverse: boolean,
): string {
  if (!pair) return reason ?? 'no groups to compare';
  const [lower, higher] = [pair.lower, pair.higher].map(({ group }) =>
    groupName(columns, groups[group].values),
  );
  const apart = points(pair.higher.rate - pair.lower.rate);
  const favoured = adverse ? 'cleared' : 'selected';
  switch (pair.metric) {
    case 'tpr':
      return `${lower} wrongly ${adverse ? 'flagged' : 'rejected'} ${apart} more often than ${higher}`;
    case 'fpr':
      return `${higher} wrongly ${favoured} ${apart} more often than ${lower}`;
    default:
      if (pair.higher.rate === 0) return `nobody is ${favoured}`;
      return `${lower} ${favoured} at ${ratio(pair.lower.rate / pair.higher.rate)}× the rate of ${higher}`;
  }
}

/** "gender: women selected at 0.58× the rate of men · fails four-fifths" */
export const checkSentence = (
  attribute: AttributeResult,
  check: Check,
  { context, tolerances }: AuditResult,
): string =>
  `${attributeName(attribute.columns)}: ${gapPhrase(attribute, check, context.adverse)} · ${verdictOn(check.verdict, ruleName(check.criterion, tolerances))}`;

/** The whole audit in one sentence. */
export function auditHeadline({ attributes }: AuditResult): string {
  const checks = attributes.flatMap((attribute) => attribute.checks);
  const tally = (verdict: Verdict) => checks.filter((check) => check.verdict === verdict).length;
  const failing = attributes.filter((attribute) =>
    attribute.checks.some(({ verdict }) => verdict === 'fail'),
  );
  const shown = failing.some(({ columns }) => columns.length === 1)
    ? failing.filter(({ columns }) => columns.length === 1)
    : failing;
  if (failing.length > 0) {
    const verb = tally('fail') === 1 ? 'fails' : 'fail';
    return `Outcomes differ by ${listed(shown.map(({ columns }) => attributeName(columns)))}: ${tally('fail')} of ${counted(checks.length, 'check')} ${verb}.`;
  }
  if (tally('pass') === checks.length) return 'Every gap that was checked is within tolerance.';
  return `No check fails, but the data cannot settle ${tally('inconclusive')} of ${counted(checks.length, 'check')}.`;
}

const range = ({ low, high }: Interval, format: (value: number) => string) =>
  `${format(low)}–${format(high)}`;
const tenths = (share: number) => (100 * share).toFixed(1);

export const rateText = (rate: Rate): string =>
  rate.value === null ? 'undefined' : `${percent(rate.value, 1)} (${range(rate, tenths)})`;

export const definedMetrics = ({ groups }: AttributeResult): Metric[] =>
  METRIC_NAMES.filter((metric) => groups.some((group) => group[metric].value !== null));

export function ratesTable(attribute: AttributeResult, metrics = definedMetrics(attribute)): TextTable {
  return {
    head: [attributeName(attribute.columns), 'People', ...metrics.map((metric) => METRIC_HEADS[metric])],
    rows: attribute.groups.map((group) => [
      group.values.join(', '),
      whole(group.n),
      ...metrics.map((metric) => rateText(group[metric])),
    ]),
  };
}

export function confusionTable({ columns, groups }: AttributeResult): TextTable {
  return {
    head: [attributeName(columns), 'True positives', 'False positives', 'False negatives', 'True negatives'],
    rows: groups.flatMap(({ values, confusion: cells }) =>
      cells ? [[values.join(', '), ...[cells.tp, cells.fp, cells.fn, cells.tn].map(whole)]] : [],
    ),
  };
}

export function checksTable({ checks }: AttributeResult): TextTable {
  return {
    head: ['Criterion', 'Verdict', 'Difference, in points', 'Ratio'],
    rows: checks.map((check) => [
      criterionName(check.criterion),
      check.reason ? `${check.verdict}: ${check.reason}` : check.verdict,
      check.difference === null
        ? 'undefined'
        : `${tenths(check.difference)} (${range(check.differenceInterval!, tenths)})`,
      check.ratio === null ? 'undefined' : `${ratio(check.ratio)} (${range(check.ratioInterval!, ratio)})`,
    ]),
  };
}
