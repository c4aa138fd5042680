import { relative } from 'node:path';
import { Option } from 'commander';
import { InputError, quoteList, refusal } from '../../../core/errors';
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
  async run({ call, flags, plans, script, warn }) {
    const results: {
      title: string;
      result: AuditResult;
      findings: GapFinding[];
      promise: KeptPromise | null;
    }[] = [];
    const planned = await plans();
    const notRun = [...planned.skipped];
    const [labels, passedOver] = [new Set<string | undefined>(), new Set<string>()];
    for (const { title, audit, config } of planned.plans) {
      // A folder's other attempts at the same label would say much the same again.
      if (audit.preview && script === undefined && config.index === undefined && labels.has(audit.label)) {
        passedOver.add(relative('.', audit.script ?? audit.data));
        continue;
      }
      const result = await call('audit', { audit }).catch(refusal);
      if (result instanceof InputError) notRun.push({ title, reason: result.message });
      else {
        labels.add(audit.label);
        results.push({
          title,
          result,
          findings: gapFindings(result, audit.accepted),
          promise: await call('keptPromise', { audit }),
        });
      }
    }
    if (passedOver.size > 0)
      warn([
        `Not previewed, since the label is the same: ${quoteList([...passedOver], 5)}. Name a script to see its own.`,
      ]);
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
