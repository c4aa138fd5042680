import type { AttributeResult } from '../../../core/fairness/audit';
import { heldChecks, shownChecks, type Check } from '../../../core/fairness/check';
import type { AuditResult } from '../../fairness/contract';
import { contextSentence, withCaveats } from '../../../present/context';
import { checkSentence } from '../../fairness/document/sentences';
import { whole } from '../../../present/format';
import { attributeName } from '../../../present/groups';
import type { Finding, Rule } from './finding';

const fails = ({ verdict }: Check) => verdict === 'fail';

/** An intersection mostly repeats what its attributes' own failures say. */
const isRepeated = ({ columns }: AttributeResult, { criterion }: Check, { attributes }: AuditResult) =>
  columns.length > 1 &&
  attributes.some(
    (other) =>
      other.columns.length === 1 &&
      columns.includes(other.columns[0]) &&
      other.checks.some((check) => check.criterion === criterion && fails(check)),
  );

/** The criteria cannot all hold, so the further ones speak once, and only for an attribute that is otherwise quiet. */
function reportedChecks(attribute: AttributeResult): Check[] {
  const shown = shownChecks(attribute);
  const isQuiet = attribute.columns.length === 1 && !shown.some(fails);
  return isQuiet ? [...shown, ...attribute.checks.filter(fails).slice(0, 1)] : shown;
}

/** Every failure, and each attribute's leading check whatever its verdict, so that silence never means "fair". */
export const fairnessGap: Rule = ({ fit, audit }) =>
  (audit?.attributes ?? []).flatMap((attribute) =>
    reportedChecks(attribute).flatMap((check, at): Finding[] => {
      const { columns } = attribute;
      const isLead = at === 0 && columns.length === 1;
      if (!audit || !(fails(check) || isLead)) return [];
      const isNews = heldChecks(attribute).includes(check) && !isRepeated(attribute, check, audit);
      const mayFail = Object.values(check.verdicts ?? {}).includes('fail');
      const quietRank = (check.role === 'chosen' || mayFail ? 11 : 55) + Number(check.verdict === 'pass');
      return [
        {
          rule: 'fairness-gap',
          subject: attributeName(columns),
          criterion: check.criterion,
          severity: !fails(check) ? 'note' : isNews && !audit.context.preview ? 'warning' : 'information',
          title: withCaveats(checkSentence(attribute, check, audit), audit.context),
          detail: contextSentence(audit.context, whole(audit.rows)),
          span: fit.span,
          place: { view: 'fairness', attribute: columns },
          rank: !fails(check) ? quietRank : isLead ? 10 : isNews ? 30 + at : 60 + at,
        },
      ];
    }),
  );
