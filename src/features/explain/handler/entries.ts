import { InputError, quoteList } from '../../../core/errors';
import { categoryResolver } from '../../../core/model/bind/cells';
import { cellNumber, isMissing } from '../../../core/table/cells';
import type { Column } from '../../../core/table/table';

/** The number, or the category's code, that a typed value stands for in a column. */
export function entryOf(column: Column, text: string): number {
  if (column.kind === 'numeric') {
    const number = cellNumber(text);
    if (number !== undefined && Math.abs(number) !== Infinity) return number;
    throw new InputError(`"${column.name}" holds numbers, written like 1234.5, and "${text}" is not one.`);
  }
  const cell = categoryResolver(column.levels)(text);
  const code = column.levels.indexOf(String(cell));
  if (code >= 0 || isMissing(cell)) return code;
  throw new InputError(
    `"${column.name}" has no value "${text}". Its values are ${quoteList(column.levels)}.`,
  );
}
