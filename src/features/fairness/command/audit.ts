import { Option } from 'commander';
import { InputError, refusal } from '../../../core/errors';
import { openFacts } from '../../../present/basis';
import type { AuditResult } from '../contract';
import { basisLines, questionLine } from '../../../cli/basis';
import { defineCommand, noneRan } from '../../../cli/command';
import { criterionOptions } from '../../../cli/criterion-options';
import { section } from '../../../present/document';
import { criteriaDocument } from '../document/criteria';
import { findingsInBrief, missingLines } from '../document/overview';
import { type GapFinding, gapFindings } from '../document/findings';
import type { KeptPromise } from '../../mitigate/contract';
import { promiseDocument } from '../../mitigate/document/promise';
import { auditHeadline } from '../document/headline';

export const auditCommand = defineCommand<{ all?: boolean }>({
  name: 'audit',
  description: 'compare outcomes between groups, with intervals and verdicts',
  needsOnlyRoles: true,
  options: [
    ...criterionOptions(),
    new Option('--all-criteria, --all', 'print every group, intersection and criterion'),
  ],
  async run({ call, flags, plans }) {
    const results: {
      title: string;
      result: AuditResult;
      findings: GapFinding[];
      promise: KeptPromise | null;
    }[] = [];
    const planned = await plans();
    const notRun = [...planned.skipped];
    for (const { title, audit } of planned.plans) {
      const result = await call('audit', { audit }).catch(refusal);
      if (result instanceof InputError) notRun.push({ title, reason: result.message });
      else
        results.push({
          title,
          result,
          findings: gapFindings(result, audit.accepted),
          promise: await call('keptPromise', { audit }),
        });
    }
    if (results.length === 0) throw noneRan(notRun);
    const [first, ...otherAudits] = results.map(({ title, result, promise }) => ({
      title,
      ...result,
      ...(promise && { promise }),
    }));
    return {
      json: { ...first, otherAudits, notRun },
      problems: notRun,
      document: () => [
        results.map(({ title, result, findings, promise }) =>
          section(
            undefined,
            title,
            auditHeadline(result),
            openFacts(result).map((fact) => `? ${questionLine(fact)}`),
            basisLines(result),
            missingLines(result),
            promiseDocument(promise),
            flags.all ? criteriaDocument(result) : findingsInBrief(result, findings),
          ),
        ),
        !flags.all && 'For every group, intersection and criterion, add --all.',
      ],
    };
  },
});
