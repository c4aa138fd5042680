import { suspicionOf } from '../../../core/causal/suspects';
import { InputError } from '../../../core/errors';
import { rowsWhere } from '../../../core/stats/indices';
import { findColumn, takeRows, type Table } from '../../../core/table/table';
import { tidyLevels } from '../../../core/table/tidy';
import type { Suspect } from '../contract';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Handler } from '../../../engine/request';
import { offeredColumns, outcomeOf, peopleIn } from './study';

const MOST_LEVELS = 100;
const ROWS_CHECKED = 5000;

export function suspectsAmong(controls: Table, outcome: Float64Array, audit: OpenAudit): Suspect[] {
  const known = rowsWhere(outcome.length, (row) => !Number.isNaN(outcome[row]));
  const { drawn } = peopleIn(known, undefined, ROWS_CHECKED, 0);
  const values = Float64Array.from(drawn, (row) => outcome[row]);
  const weights = new Float64Array(drawn.length).fill(1);
  return takeRows(controls, drawn).columns.flatMap((column) => {
    const isOutput = column.name === audit.settings.score || column.name === audit.settings.prediction;
    const why = isOutput ? 'model-output' : suspicionOf(column, values, weights);
    return why ? [{ column: column.name, why }] : [];
  });
}

/** What the user chooses among. Nothing is estimated. */
export const causalChoices: Handler<'causalChoices'> = async ({ audit, question }) => {
  const { table } = await audit.data();
  const columns = offeredColumns(table, audit);
  const offered = { ...table, columns };
  const first = (...names: (string | undefined)[]) =>
    names.map((name) => (name === undefined ? undefined : findColumn(offered, name))).find(Boolean);
  const outcome = first(question.outcome, audit.settings.outcome, audit.settings.label) ?? columns.at(-1)!;
  const treatment = first(question.treatment, audit.settings.treatment);
  const asked =
    !question.controls && treatment === first(audit.settings.treatment) ? audit.settings : question;
  let suspects: Suspect[] = [];
  try {
    suspects = suspectsAmong(offered, outcomeOf(table, outcome, audit).values, audit);
  } catch (error) {
    // An unusable outcome is refused on running; until then the user must be able to pick another.
    if (!(error instanceof InputError)) throw error;
  }
  return {
    columns: columns.map((column) => ({
      name: column.name,
      levels: column.kind === 'category' ? tidyLevels(column, MOST_LEVELS)?.labels : undefined,
    })),
    question: {
      treatment: treatment?.name,
      outcome: outcome.name,
      treated: asked.treated,
      controls: asked.controls?.flatMap((name) => first(name)?.name ?? []),
    },
    suspects,
  };
};
