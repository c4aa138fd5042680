import { Option } from 'commander';
import { InputError, refusal } from '../../../core/errors';
import { openFacts } from '../../../present/basis';
import type { AuditResult } from '../contract';
import { basisLines, questionLine } from '../../../cli/basis';
import { defineCommand, noneRan } from '../../../cli/command';
import { criterionOptions } from '../../../cli/criterion-options';
import { section } from '../../../present/document';
import { criteriaDocument } from '../document/criteria';
import { overviewDocument } from '../document/overview';

export const auditCommand = defineCommand<{ allCriteria?: boolean }>({
  name: 'audit',
  description: 'compare outcomes between groups, with intervals and verdicts',
  options: [...criterionOptions(), new Option('--all-criteria', 'print the further criteria too')],
  async run({ call, flags, plans }) {
    const results: (AuditResult & { title: string })[] = [];
    const planned = await plans();
    const notRun = [...planned.skipped];
    for (const { title, audit } of planned.plans) {
      const result = await call('audit', { audit }).catch(refusal);
      if (result instanceof InputError) notRun.push({ title, reason: result.message });
      else results.push({ title, ...result });
    }
    if (results.length === 0) throw noneRan(notRun);
    const [first, ...otherAudits] = results;
    return {
      json: { ...first, otherAudits, notRun },
      problems: notRun,
      document: () =>
        results.map((result) =>
          section(
            undefined,
            result.title,
            overviewDocument(result, {
              basis: [openFacts(result).map((fact) => `? ${questionLine(fact)}`), basisLines(result)],
            }),
            criteriaDocument(result, flags.allCriteria),
          ),
        ),
    };
  },
});
