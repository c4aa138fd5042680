import { sliceRows, type Table } from './table';

/** Consecutive blocks of at most `size` rows, each with the number of its first row. */
export function* rowBlocks(table: Table, size: number): Generator<{ start: number; rows: Table }> {
  for (let start = 0; start < table.rowCount; start += size) {
    yield { start, rows: table.rowCount <= size ? table : sliceRows(table, start, start + size) };
  }
}
