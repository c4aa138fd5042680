import { allocateCodes, cellAt, type Column, type Table } from '../../../table/table';
import { columnOf } from '../../../table/build';

/** The rows of `top`, then those of `bottom`, so that one index can pick from either. */
export function stackTables(top: Table, bottom: Table): Table {
  const cellsOf = (column: Column, length: number) => Array.from({ length }, (_, row) => cellAt(column, row));
  const columns = top.columns.map((column, i): Column => {
    const stacked = columnOf(column.name, [
      ...cellsOf(column, top.rowCount),
      ...cellsOf(bottom.columns[i], bottom.rowCount),
    ]);
    if (column.kind === 'numeric' || stacked.kind === 'category' || !stacked.values.every(Number.isNaN))
      return stacked;
    return { ...column, codes: allocateCodes(stacked.values.length, column.levels.length).fill(-1) };
  });
  return { rowCount: top.rowCount + bottom.rowCount, columns };
}

/** One row set against one baseline. Both index the same table. */
export interface Comparison {
  readonly row: number;
  readonly baseline: number;
  /** The design's player that each input plays. */
  readonly roles: Int32Array;
}

/**
 * For each comparison and each pair of the design, two rows: the pair's coalition from the row with the
 * rest from the baseline, and the reverse.
 */
export function hybridRows(source: Table, comparisons: readonly Comparison[], members: Uint8Array): Table {
  const players = source.columns.length;
  const rowCount = (2 * comparisons.length * members.length) / players;
  const columns = source.columns.map((column, input): Column => {
    const mix = <Cells extends Record<number, number>>(from: Cells, to: Cells) => {
      let at = 0;
      const choices = new Float64Array(2);
      for (const { row, baseline, roles } of comparisons) {
        choices[0] = from[baseline];
        choices[1] = from[row];
        for (let cell = roles[input]; cell < members.length; cell += players) {
          to[at++] = choices[members[cell]];
          to[at++] = choices[members[cell] ^ 1];
        }
      }
      return to;
    };
    return column.kind === 'numeric'
      ? { ...column, values: mix(column.values, new Float64Array(rowCount)) }
      : { ...column, codes: mix(column.codes, allocateCodes(rowCount, column.levels.length)) };
  });
  return { rowCount, columns };
}
