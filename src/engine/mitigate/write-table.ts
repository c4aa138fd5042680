import { stringify } from 'csv-stringify/sync';
import type { Job } from '../../core/job';
import { isMissing } from '../../core/table/cells';
import { cellAt, columnNames, type Table } from '../../core/table/table';
import { writeNewFile } from '../../runtime/new-file';

const BLOCK_ROWS = 2000;

/** CSV, with each row as often as `copies` says. Text that a spreadsheet would run gets an apostrophe. */
export function writeNewTable(path: string, table: Table, copies: Float64Array | undefined, job: Job) {
  const csv = (records: unknown[][]) => stringify(records, { escape_formulas: true });
  async function* blocks() {
    let records: unknown[][] = [columnNames(table)];
    for (let row = 0; row < table.rowCount; row++) {
      const record = table.columns
        .map((column) => cellAt(column, row))
        .map((cell) => (isMissing(cell) ? '' : cell));
      for (let copy = copies?.[row] ?? 1; copy > 0; copy--) records.push(record);
      if (records.length < BLOCK_ROWS) continue;
      yield csv(records);
      records = [];
      job.progress(row / table.rowCount);
      await job.checkpoint();
    }
    yield csv(records);
  }
  return writeNewFile(path, blocks());
}
