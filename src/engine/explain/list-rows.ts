import { columnNames } from '../../core/table/table';
import { openDecisions } from '../open/decisions';
import { attributesOf } from '../open/population';
import type { Handler } from '../request';
import { cellsOfRow } from './rows';

export const listRows: Handler<'listRows'> = async ({ audit, offset, limit, filter }, request) => {
  const { data, population, decided, scores, context } = await openDecisions(audit, request);
  const grouping =
    filter.group && attributesOf(data.table, population, { ...audit, protected: [filter.group.column] })[0];
  const group = grouping?.values.findIndex(([value]) => value === filter.group?.value);
  const rows = [];
  let total = 0;
  for (let at = 0; at < population.rowCount; at++) {
    if (grouping && grouping.codes[at] !== group) continue;
    if (filter.positive !== undefined && decided[at] !== Number(filter.positive)) continue;
    if (total++ < offset || rows.length >= limit) continue;
    const row = population.rows?.[at] ?? at;
    rows.push({
      row,
      cells: cellsOfRow(data.table, row),
      score: scores?.[at] ?? null,
      positive: decided[at] === 1,
    });
  }
  return { columns: columnNames(data.table), total, rows, context };
};
