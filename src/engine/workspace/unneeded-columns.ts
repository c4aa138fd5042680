import { refusal, InputError } from '../../core/errors';
import { soundsLikePrediction } from '../../core/roles/guess';
import { mayMarkParts } from '../../core/roles/parts';
import { findColumn } from '../../core/table/table';
import type { Plan } from '../../protocol/workspace';
import type { Request } from '../request';
import { peekColumns } from './columns';

/** Row numbers, totals and footnotes are recognised by a file's first columns. */
const LEADING_COLUMNS = 3;

/** For a process that only compares saved outputs between groups: the plan, told which columns not to parse. */
export async function sparingColumns(plan: Plan, request: Request): Promise<Plan> {
  const { audit } = plan;
  const { model, preview, training, rules, join, heldOut, score, prediction, label } = audit;
  if (model || preview || training || rules?.length || join || heldOut) return plan;
  const table = await peekColumns(audit, request).catch(refusal);
  if (table instanceof InputError) return plan;
  const { count, weight, within, legitimate, protected: attributes = [], groupChances = [] } = audit;
  const needed = [score, prediction, label, count, weight, within, legitimate, ...attributes, ...groupChances]
    .filter((name) => name !== undefined)
    .map((name) => findColumn(table, name));
  // The message on a wrong name lists every column.
  if (needed.includes(undefined)) return plan;
  const unneeded = table.columns
    .slice(LEADING_COLUMNS)
    .filter(
      (column) => !needed.includes(column) && !soundsLikePrediction(column.name) && !mayMarkParts(column),
    )
    .map(({ name }) => name);
  return { ...plan, audit: { ...audit, unneeded } };
}
