import { Option } from 'commander';
import type { AttributeResult } from '../../../core/fairness/audit';
import { shownChecks } from '../../../core/fairness/check';
import { checksTable } from '../../../present/checks';
import { contextSentence } from '../../../present/context';
import { auditHeadline, checkSentence, furtherPhrase } from '../../../present/fairness';
import { capitalized, whole } from '../../../present/format';
import { attributeName } from '../../../present/groups';
import { inequalitySentence, inequalityTable, mainTable } from '../../../present/rates';
import type { AuditResult } from '../../../protocol/fairness';
import { defineCommand } from '../../command';
import { tableLines, VERDICT_MARKS, type Paragraph } from '../../terminal';
import { criterionOptions } from './options';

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
    for (const plan of await plans()) {
      const result = await call('audit', { audit: plan.audit });
      results.push({ title: plan.title, ...result });
    }
    const [first, ...otherAudits] = results;
    return {
      json: { ...first, otherAudits },
      text: () =>
        results.flatMap((result) => [
          [result.title, auditHeadline(result), contextSentence(result.context, whole(result.rows))],
          ...result.attributes.flatMap((attribute) =>
            attributeText(attribute, result, flags.allCriteria ?? false),
          ),
        ]),
    };
  },
});
