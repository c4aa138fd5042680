import { contextSentence } from '../../../present/context';
import { auditHeadline, checkSentence, definedMetrics, ratesTable } from '../../../present/fairness';
import { whole } from '../../../present/format';
import { attributeName } from '../../../present/groups';
import type { AuditResult } from '../../../protocol/fairness';
import { defineCommand, guessNotes } from '../../command';
import { tableLines, VERDICT_MARKS, type Paragraph } from '../../terminal';

/** The rest are in the JSON; these fit a terminal. */
const METRICS_SHOWN = ['selectionRate', 'tpr', 'fpr', 'ppv'];
const MOST_INTERSECTION_ROWS = 12;

function auditText(title: string, result: AuditResult): Paragraph[] {
  return [
    [title, auditHeadline(result), contextSentence(result.context, whole(result.rows))],
    ...result.attributes.map((attribute) => {
      const metrics = definedMetrics(attribute).filter((metric) => METRICS_SHOWN.includes(metric));
      const isLong = attribute.columns.length > 1 && attribute.groups.length > MOST_INTERSECTION_ROWS;
      return [
        ...attribute.checks.map(
          (check) => `${VERDICT_MARKS[check.verdict]} ${checkSentence(attribute, check, result)}`,
        ),
        ...(isLong
          ? [
              `  ${attributeName(attribute.columns)} has ${attribute.groups.length} groups; --json lists them.`,
            ]
          : tableLines(ratesTable(attribute, metrics))),
      ];
    }),
  ];
}

export const auditCommand = defineCommand({
  name: 'audit',
  description: 'compare outcomes between groups, with intervals and verdicts',
  async run({ call, plans, warn }) {
    const results: (AuditResult & { title: string })[] = [];
    for (const plan of await plans()) {
      const result = await call('audit', { audit: plan.audit });
      warn([...guessNotes(plan), ...result.context.notes]);
      results.push({ title: plan.title, ...result });
    }
    const [first, ...otherAudits] = results;
    return {
      json: { ...first, otherAudits },
      text: () => results.flatMap((result) => auditText(result.title, result)),
    };
  },
});
