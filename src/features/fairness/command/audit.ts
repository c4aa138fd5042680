import { Option } from 'commander';
import { InputError, refusal } from '../../../core/errors';
import type { AttributeResult } from '../../../core/fairness/audit';
import { shownChecks } from '../../../core/fairness/check';
import { missingDecisions, openFacts } from '../../../present/basis';
import { checksTable } from '../document/checks';
import { auditHeadline, checkSentence, furtherPhrase } from '../document/sentences';
import { capitalized } from '../../../present/format';
import { attributeName } from '../../../present/groups';
import { inequalitySentence, inequalityTable, mainTable } from '../document/rates';
import type { AuditResult } from '../contract';
import { basisLines, questionLine } from '../../../cli/basis';
import { defineCommand, noneRan } from '../../../cli/command';
import { tableLines, VERDICT_MARKS, type Paragraph } from '../../../cli/terminal';
import { criterionOptions } from '../../../cli/criterion-options';

const MOST_INTERSECTION_ROWS = 12;

function attributeText(attribute: AttributeResult, result: AuditResult, showsAll: boolean): Paragraph[] {
  const { columns, groups, inequality } = attribute;
  const further = attribute.checks.filter(({ role }) => role === 'further');
  const checks = [...shownChecks(attribute), ...(showsAll ? further : [])];
  const table = mainTable(attribute);
  const isLong = columns.length > 1 && table.rows.length > MOST_INTERSECTION_ROWS;
  const summary = !showsAll && columns.length === 1 && furtherPhrase(attribute);
  return [
    [
      ...checks.map((check) => `${VERDICT_MARKS[check.verdict]} ${checkSentence(attribute, check, result)}`),
      ...(summary ? [`  ${capitalized(summary)} (--all-criteria).`] : []),
      ...(isLong
        ? [`  ${attributeName(columns)} has ${groups.length} groups; --json lists them.`]
        : tableLines(table)),
    ],
    showsAll ? tableLines(checksTable(checks)) : [],
    showsAll && inequality
      ? [inequalitySentence(inequality), ...tableLines(inequalityTable(inequality))]
      : [],
  ];
}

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
      text: () =>
        results.flatMap((result) => [
          [
            result.title,
            auditHeadline(result),
            ...openFacts(result).map((fact) => `? ${questionLine(fact)}`),
            ...basisLines(result),
          ],
          missingDecisions(result).map(
            ({ isFailure, sentence }) => `${VERDICT_MARKS[isFailure ? 'fail' : 'inconclusive']} ${sentence}`,
          ),
          ...result.attributes.flatMap((attribute) =>
            attributeText(attribute, result, flags.allCriteria ?? false),
          ),
        ]),
    };
  },
});
