import { blaming } from '../../../core/errors';
import { pointAt, type Point } from '../../../core/explain/local/points';
import { cellAt, type Table } from '../../../core/table/table';
import type { RowRange } from '../contract/attributions';
import type { OpenAudit } from '../../../engine/open/audit';
import { columnsOfFile } from '../../../engine/open/explainer';
import { entryOf } from './entries';
import { rowsInRange } from './rows';

// The rows to explain are the audit's own, or those of a file of new people. They are compared with the audit's either way.

export async function explainedRows(audit: OpenAudit, range: RowRange): Promise<Int32Array> {
  const { newRows } = audit.settings;
  return rowsInRange(range, await (newRows === undefined ? audit : audit.onFile(newRows)).data());
}

/** Some of the audit's columns, as the file that is explained has them. */
export const asExplained = (audit: OpenAudit, columns: Table): Promise<Table> =>
  audit.settings.newRows === undefined
    ? Promise.resolve(columns)
    : columnsOfFile(audit.settings.newRows, audit, columns);

/** An explained row, coded as `columns` are. */
export async function explainedPoint(audit: OpenAudit, columns: Table, row: number): Promise<Point> {
  const own = await asExplained(audit, columns);
  if (own === columns) return pointAt(columns, row);
  return blaming(audit.settings.newRows!, () =>
    Float64Array.from(columns.columns, (column, at) => {
      const cell = cellAt(own.columns[at], row);
      return entryOf(column, Number.isNaN(cell) ? '' : String(cell));
    }),
  );
}
