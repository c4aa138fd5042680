import { InputError } from '../../core/errors';
import { mapColumn } from '../../core/table/build';
import type { Column } from '../../core/table/table';
import { evidentMark, fittingMarks, readCell } from './numbers';
import type { DecimalMark } from './options';
import { setting } from '../../core/settings';

export interface DecimalClues {
  /** From the user, or evident from the first rows. */
  readonly known?: DecimalMark;
  /** Whether `1.234` is taken for a decimal when nothing in the file says otherwise. */
  readonly presumesPoint: boolean;
  /** Words the place of a table row: "Line 7". */
  placeOf(row: number): Promise<string>;
}

/** Makes numeric the text columns that hold only numbers, now that all their spellings can be compared. */
export async function settleNumbers(columns: readonly Column[], clues: DecimalClues): Promise<Column[]> {
  const fits = columns.map((column) => (column.kind === 'category' ? fittingMarks(column.levels) : []));
  const fileMark = clues.known ?? evidentMark(fits, clues.presumesPoint);
  const settled = [...columns];
  for (const [at, column] of columns.entries()) {
    if (column.kind === 'numeric' || fits[at].length === 0) continue;
    // Among decimal points, "1,2" is a list.
    if (fileMark === '.' && !fits[at].includes('.')) continue;
    const notation =
      fits[at].length === 1 ? fits[at][0] : (fileMark ?? (clues.presumesPoint ? 'plain' : 'either'));
    const doubtful = column.levels.findIndex((level) => readCell(level, notation) === undefined);
    if (doubtful >= 0) {
      const text = column.levels[doubtful];
      throw new InputError(
        `${await clues.placeOf(column.codes.indexOf(doubtful))} has "${text}" in column "${column.name}", ` +
          `which may mean ${readCell(text, '.')} or ${readCell(text, ',')}. ` +
          `Pass ${setting('decimal')} . for the first or ${setting('decimal')} , for the second.`,
      );
    }
    settled[at] = mapColumn(column, (cell) => (typeof cell === 'string' ? readCell(cell, notation)! : cell));
  }
  return settled;
}
