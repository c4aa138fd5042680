import { stringify } from 'csv-stringify/sync';
import { open, rm, writeFile } from 'node:fs/promises';
import { Cancelled, InputError } from '../../core/errors';
import type { Job } from '../../core/job';
import { isMissing } from '../../core/table/cells';
import { cellAt, columnNames, type Table } from '../../core/table/table';

const BLOCK_ROWS = 2000;

function refusal(path: string, error: unknown): InputError {
  const { code } = error as NodeJS.ErrnoException;
  return new InputError(
    code === 'EEXIST'
      ? `${path}: This file exists, and Evenhand never writes over one. Choose a new name.`
      : `${path}: The file cannot be written (${code}).`,
  );
}

/** Refuses a path that exists, and leaves no part of a file behind when it fails. */
export async function writeNewFile(path: string, content: string | AsyncIterable<string>): Promise<void> {
  const file = await open(path, 'wx').catch((error) => Promise.reject(refusal(path, error)));
  try {
    await writeFile(file, content).finally(() => file.close());
  } catch (error) {
    await rm(path, { force: true });
    throw error instanceof Cancelled ? error : refusal(path, error);
  }
}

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
