import { stringify } from 'csv-stringify/sync';
import type { Job } from '../core/job';
import { cellAt, type Cell, type Table } from '../core/table/table';
import type { DecimalMark } from '../formats/table/options';
import { isNumberText } from '../formats/table/numbers';

const BLOCK_ROWS = 2000;

/** Signed numbers, phone numbers and dashes start as formulas do, but can call nothing. */
export const isFormula = (text: string): boolean =>
  /^[=+\-@\t\r＝＋－＠]/.test(text) && !/^[+-][\d ().,%$€£-]*$/.test(text) && !isNumberText(text);

/** CSV, with each row as often as `copies` says. Text that a spreadsheet would run gets an apostrophe. */
export async function* csvBlocks(
  table: Table,
  copies: Float64Array | undefined,
  decimal: DecimalMark,
  job: Job,
) {
  const csv = (records: string[][]) => stringify(records, { delimiter: decimal === ',' ? ';' : ',' });
  const spelt = (cell: Cell) => {
    if (typeof cell === 'string') return isFormula(cell) ? `'${cell}` : cell;
    return Number.isNaN(cell) ? '' : String(cell).replace('.', decimal);
  };
  let records = [table.columns.map(({ name }) => spelt(name))];
  for (let row = 0; row < table.rowCount; row++) {
    const record = table.columns.map((column) => spelt(cellAt(column, row)));
    for (let copy = copies?.[row] ?? 1; copy > 0; copy--) records.push(record);
    if (records.length < BLOCK_ROWS) continue;
    yield csv(records);
    records = [];
    job.progress(row / table.rowCount);
    await job.checkpoint();
  }
  yield csv(records);
}
