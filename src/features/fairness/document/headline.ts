import { isAlarm, heldChecks } from '../../../core/fairness/check';
import type { AttributeResult } from '../../../core/fairness/judge';
import { openFacts, missingDecisions } from '../../../present/basis';
import { positiveOutcome } from '../../../present/context';
import { listed } from '../../../present/format';
import { attributeName } from '../../../present/groups';
import type { AuditResult } from '../contract';
import { type GapFinding, gapFindings } from './findings';
import { criterionName } from './sentences';

function heldHeadline(result: AuditResult, findings: readonly GapFinding[]): string {
  const open = openFacts(result).map(({ fact }) => fact);
  if (open.includes('rule'))
    return 'No verdict can be given until it is known how a score becomes a decision.';
  const named = (some: readonly GapFinding[]) =>
    listed(some.map(({ attribute }) => attributeName(attribute.columns)));
  const failing = findings.filter(({ check }) => check.verdict === 'fail');
  const singles = failing.filter(({ attribute }) => attribute.columns.length === 1);
  if (failing.length > 0) return `Outcomes differ by ${named(singles.length > 0 ? singles : failing)}.`;
  if (findings.some(({ check }) => isAlarm(check)))
    return `Outcomes differ, and the verdict depends on whether ${positiveOutcome(result.context)} is good for a person.`;
  const [missing] = missingDecisions(result);
  if (missing) return `No gap fails, but scores or decisions are missing unevenly by ${missing.column}.`;
  const isOpen = (attribute: AttributeResult) =>
    heldChecks(attribute).some(({ verdict }) => verdict !== 'pass');
  const unsettled = findings.filter(({ attribute }) => isOpen(attribute));
  if (unsettled.length > 0) return `No gap fails, but the data cannot rule one out for ${named(unsettled)}.`;
  const caveat = open.includes('rows')
    ? ', but on rows that the model may have learnt from'
    : result.attributes.some(isOpen)
      ? ', though the data cannot settle every intersection'
      : '';
  return `The gaps by ${named(findings)} are within tolerance${caveat}.`;
}

/** The whole audit in a sentence, on the criteria that the model is held to. */
export function auditHeadline(result: AuditResult): string {
  const held = heldHeadline(result, gapFindings(result));
  return result.criterion
    ? `On ${criterionName(result.criterion)}, ${held[0].toLowerCase()}${held.slice(1)}`
    : held;
}
