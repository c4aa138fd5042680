import type { Model } from '../../../src/core/model/model';
import { blackBoxModel } from '../../../src/core/model/black-box';
import { tableOf } from '../../../src/core/table/build';
import { cellAt, type Cell, type Table } from '../../../src/core/table/table';

/** A black box that computes `formula` of each row's cells. */
export const formulaModel = (width: number, formula: (...cells: any[]) => number): Model =>
  blackBoxModel(
    {
      description: 'formula',
      inputs: Array(width).fill({ type: 'number' }),
      task: 'regression',
      outputCount: 1,
    },
    4096,
    ({ rowCount, columns }) =>
      new Float64Array(rowCount).map((_, row) => formula(...columns.map((column) => cellAt(column, row)))),
  );

export const evenly = (rows: Table) => ({ rows, weights: new Float64Array(rows.rowCount).fill(1) });

/** `count` rows of equal weight, in columns x0, x1 and so on. */
export function madeRows(count: number, make: (row: number) => Cell[]) {
  const rows = Array.from({ length: count }, (_, row) => make(row));
  return evenly(tableOf(Object.fromEntries(rows[0].map((_, at) => [`x${at}`, rows.map((row) => row[at])]))));
}
