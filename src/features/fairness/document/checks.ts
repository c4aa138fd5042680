import type { Check } from '../../../core/fairness/check';
import { CRITERIA } from '../../../core/fairness/criteria';
import { criterionName } from './sentences';
import { figure, ratio } from '../../../present/format';
import { numberText, range, tenths } from './rates';
import type { TextTable } from '../../../present/document';

function differenceText({ criterion, difference, differenceInterval }: Check): string {
  if (difference === null) return 'undefined';
  return CRITERIA[criterion].judgedBy === 'deviations'
    ? numberText({ value: difference, ...differenceInterval! })
    : `${tenths(difference)} points (${range(differenceInterval!, tenths)})`;
}

function limitText({ criterion, tolerance }: Check): string {
  if (!tolerance) return '';
  if ('ratio' in tolerance) return `ratio ${tolerance.ratio}`;
  return CRITERIA[criterion].judgedBy === 'deviations'
    ? figure(tolerance.difference)
    : `${figure(100 * tolerance.difference)} points`;
}

export function checksTable(checks: readonly Check[]): TextTable {
  return {
    head: ['Criterion', 'Difference', 'Ratio', 'Limit', 'Verdict'],
    rows: checks.map((check) => [
      criterionName(check.criterion),
      differenceText(check),
      check.ratio === null ? 'undefined' : `${ratio(check.ratio)} (${range(check.ratioInterval!, ratio)})`,
      limitText(check),
      check.reason ? `${check.verdict}: ${check.reason}` : check.verdict,
    ]),
  };
}
