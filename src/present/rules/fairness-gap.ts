import { contextSentence, withCaveats } from '../context';
import { checkSentence } from '../fairness';
import { whole } from '../format';
import { attributeName } from '../groups';
import type { Finding, Rule } from './finding';

/** Every failure, and each attribute's leading check whatever its verdict, so that silence never means "fair". */
export const fairnessGap: Rule = ({ fit, audit }) =>
  (audit?.attributes ?? []).flatMap((attribute) =>
    attribute.checks.flatMap((check, at): Finding[] => {
      const { columns } = attribute;
      const fails = check.verdict === 'fail';
      const isLead = at === 0 && columns.length === 1;
      if (!audit || !(fails || isLead)) return [];
      // An intersection mostly repeats what its attributes' own failures say.
      const isNews =
        columns.length === 1 ||
        !audit.attributes.some(
          (other) =>
            other.columns.length === 1 &&
            columns.includes(other.columns[0]) &&
            other.checks[at].verdict === 'fail',
        );
      return [
        {
          rule: 'fairness-gap',
          subject: attributeName(columns),
          severity: !fails ? 'note' : isNews && !audit.context.preview ? 'warning' : 'information',
          title: withCaveats(checkSentence(attribute, check, audit), audit.context),
          detail: contextSentence(audit.context, whole(audit.rows)),
          span: fit.span,
          place: { view: 'fairness', attribute: columns },
          rank: !fails ? 55 + Number(check.verdict === 'pass') : isLead ? 10 : isNews ? 30 + at : 60 + at,
        },
      ];
    }),
  );
