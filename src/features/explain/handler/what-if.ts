import { InputError, quoteList } from '../../../core/errors';
import { tableOfPoints } from '../../../core/explain/local/points';
import { dateOrderOf } from '../../../core/prepare/dates';
import { columnNames, findColumn, type Table } from '../../../core/table/table';
import type { Handler } from '../../../engine/request';
import { editableOf } from './raw-columns';
import { entryOf } from './entries';
import { judged, outcomeOf, rowOf } from './one-row';
import { cellsOfRow } from './rows';
import { explainRows } from './shap';
import { explainedPoint } from './explained-rows';

const MOST_CHOICES = 60;

/** A column of dates takes any date that is written like its own. */
function withDate(table: Table, name: string, text: string): Table {
  const column = findColumn(table, name);
  if (column?.kind !== 'category' || column.levels.includes(text)) return table;
  const levels = [...column.levels, text];
  if (!dateOrderOf(levels, 'month-first')) return table;
  return { ...table, columns: table.columns.map((each) => (each === column ? { ...column, levels } : each)) };
}

export const whatIf: Handler<'whatIf'> = async ({ audit, row, edits }, request) => {
  const open = await rowOf(audit, row);
  const { table: own, inputsOf } = editableOf(audit, open.data, open.opened);
  const table = edits.reduce((sofar, [name, text]) => withDate(sofar, name, text), own);
  const point = await explainedPoint(audit, table, row);
  const before = cellsOfRow(tableOfPoints(table, [point]), 0);
  for (const [name, text] of edits) {
    const column = findColumn(table, name);
    if (!column)
      throw new InputError(`The model does not use "${name}". It uses ${quoteList(columnNames(table), 20)}.`);
    point[table.columns.indexOf(column)] = entryOf(column, text);
  }
  const edited = tableOfPoints(table, [point]);
  const inputs = inputsOf(edited);
  const after = cellsOfRow(edited, 0);
  return {
    ...(await judged(open)),
    edited: await outcomeOf(open, inputs),
    explanation: await explainRows(audit, open.rows, {}, request, inputs),
    fields: table.columns.map((column, at) => ({
      column: column.name,
      from: before[at],
      to: after[at],
      choices: column.kind === 'category' && column.levels.length <= MOST_CHOICES ? column.levels : undefined,
    })),
  };
};
