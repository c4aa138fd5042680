import { MAX_GROUPS, withIntersections } from '../../../core/fairness/groups';
import { beyondMedian, impactTable, type ImpactTable } from '../../../core/fairness/impact';
import { attributesOf } from '../../../engine/open/population';
import type { Handler } from '../../../engine/request';

export const impact: Handler<'impact'> = async ({ audit, excludeSmall = false }, request) => {
  const opened = await audit.outputs();
  const outputs = opened.kind === 'quantity' ? opened : await audit.decisions();
  const { data, population, people, scores, context } = outputs;
  const decided = outputs.kind
    ? undefined
    : outputs.decided.map((decision) => (context.adverse && decision >= 0 ? 1 - decision : decision));
  const scored = scores && beyondMedian(scores, people, context.adverse);
  const [selection, scoring]: ImpactTable[][] = [[], []];
  const notes = [...context.notes];
  if (audit.settings.weight !== undefined)
    notes.push('Impact ratios count people, so the sample weights are not used.');
  for (const grouping of withIntersections(attributesOf(data.table, population, audit))) {
    await request.job.checkpoint();
    if (grouping.values.length > MAX_GROUPS) {
      notes.push(`${grouping.columns.join(' × ')} has more than ${MAX_GROUPS} categories and is not listed.`);
      continue;
    }
    if (decided) selection.push(impactTable({ decided, people }, grouping, excludeSmall));
    if (scored) scoring.push(impactTable({ decided: scored.decided, people }, grouping, excludeSmall));
  }
  for (const tables of [selection, scoring]) tables.sort((a, b) => a.columns.length - b.columns.length);
  const { categories, unknown } = selection[0] ?? scoring[0];

  return {
    rows: categories.reduce((all, { n }) => all + n, unknown),
    selection,
    scoring,
    median: scored?.median ?? null,
    context: { ...context, unlabelled: 0, notes },
  };
};
