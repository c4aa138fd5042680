import type { Check } from '../../../core/fairness/check';
import { CRITERIA } from '../../../core/fairness/criteria';
import { criterionName } from './sentences';
import { figure, ratio, ratioAgainst } from '../../../present/format';
import { numberText, range, tenths } from './rates';
import type { TextTable } from '../../../present/document';

function differenceText({ criterion, difference, differenceInterval }: Check): string {
  if (difference === null) return 'undefined';
  return CRITERIA[criterion].judgedBy === 'deviations'
    ? numberText({ value: difference, ...differenceInterval! })
    : `${tenths(difference)} points (${range(differenceInterval!, tenths)})`;
}

function ratioText({ ratio: value, ratioInterval, tolerance }: Check): string {
  const format = tolerance && 'ratio' in tolerance ? ratioAgainst(tolerance.ratio) : ratio;
  return value === null ? 'undefined' : `${format(value)} (${range(ratioInterval!, format)})`;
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
      ratioText(check),
      limitText(check),
      check.reason ? `${check.verdict}: ${check.reason}` : check.verdict,
    ]),
  };
}
