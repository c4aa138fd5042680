import type { AttributeResult, GroupResult } from '../../../core/fairness/audit';
import { shownChecks } from '../../../core/fairness/check';
import { factLine } from '../../../present/basis';
import { contextSentence, outcomeWords } from '../../../present/context';
import { assumptionSentences, checkSentence, criterionName } from '../../fairness/document/sentences';
import { whole } from '../../../present/format';
import type { GroupFindings } from '../contract';
import type { AuditResult } from '../../fairness/contract';
import { auditHeadline } from '../../fairness/document/headline';

/** The groups that may be shown, such that those left out cannot be worked out from totals. */
function shownGroups({ columns, groups }: AttributeResult, fewest: number): GroupResult[] {
  const bySize = groups.toSorted((a, b) => a.n - b.n);
  if (bySize[0].n >= fewest) return [...groups];
  // The single attributes' totals would give away a cell of their intersection.
  if (columns.length > 1) return [];
  let hidden = 0;
  while (bySize.length > 0 && (hidden < fewest || bySize[0].n < fewest)) hidden += bySize.shift()!.n;
  return groups.filter((group) => bySize.includes(group));
}

/** An audit's results, less anything about a group of fewer than `fewest` people. */
export function groupFindings(result: AuditResult, fewest: number): GroupFindings {
  return {
    headline: auditHeadline(result),
    words: outcomeWords(result.context),
    context: [
      contextSentence(result.context, whole(result.rows)),
      ...result.attributes.flatMap((attribute) => assumptionSentences(attribute)),
    ].join(' '),
    basis: result.basis.map(factLine),
    attributes: result.attributes.map((attribute) => {
      const groups = shownGroups(attribute, fewest);
      const withheld = attribute.groups.length - groups.length;
      const isShown = ({ group }: { group: number }) => groups.includes(attribute.groups[group]);
      const checks = shownChecks(attribute).map((check) => ({
        verdict: check.verdict,
        finding:
          withheld === 0 || (check.pair && isShown(check.pair.lower) && isShown(check.pair.higher))
            ? checkSentence(attribute, check, result)
            : `${criterionName(check.criterion)}: ${check.verdict}`,
      }));
      return { columns: attribute.columns, checks, groups, withheld };
    }),
  };
}
