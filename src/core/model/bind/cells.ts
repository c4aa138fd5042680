import { InputError, quoteList } from '../../errors';
import { cellNumber, isMissing, isMissingMark, tidyText } from '../../table/cells';
import type { Cell, Column } from '../../table/table';
import type { ModelInput } from '../model';
import { uniqueIndex } from './names';

/** Fewer rows than this may lack a code by chance. */
const ROWS_TO_SHOW_EVERY_CODE = 100;
const MOST_COUNTED_NUMBERS = 10_000;

/** How many rows hold each value, empty cells aside. A numeric column's rarer values may be left out. */
export function countCells(column: Column): Map<Cell, number> {
  const counts = new Map<Cell, number>();
  if (column.kind === 'numeric') {
    for (const value of column.values) {
      const count = counts.get(value) ?? 0;
      if (count > 0 || counts.size < MOST_COUNTED_NUMBERS) counts.set(value, count + 1);
    }
    counts.delete(NaN);
    return counts;
  }
  const perCode = new Int32Array(column.levels.length + 1);
  for (let row = 0; row < column.codes.length; row++) perCode[column.codes[row] + 1]++;
  column.levels.forEach((level, code) => perCode[code + 1] > 0 && counts.set(level, perCode[code + 1]));
  return counts;
}

export const sumOf = (values: Iterable<number>): number => [...values].reduce((sum, value) => sum + value, 0);

/**
 * Spells a cell as the model does: exactly if it can, else as the only category that differs just in case,
 * padding or number format. Marks such as `?` are missing unless the model knows them. The rest pass through.
 */
export function categoryResolver(categories: readonly Cell[]): (cell: Cell) => Cell {
  const exact = new Set(categories);
  const byText = uniqueIndex(categories, (category) => tidyText(String(category)));
  const byNumber = uniqueIndex(categories, cellNumber);
  byNumber.delete(undefined);
  byNumber.delete(NaN);
  // pandas reads "None" as missing, so a model that lacks that category was trained with it so.
  const isGap = (text: string) => isMissingMark(text) || text.trim() === 'None';
  return (cell) => {
    if (isMissing(cell) || exact.has(cell)) return cell;
    const text = String(cell);
    if (exact.has(text)) return text;
    return byText.get(tidyText(text)) ?? byNumber.get(cellNumber(cell)) ?? (isGap(text) ? NaN : cell);
  };
}

function checkNumbers(column: Column, input: ModelInput): void {
  const coded = input.categoryNamesLost;
  if (column.kind === 'numeric' && !coded) return;
  const counts = countCells(column);
  const cells = [...counts.keys()];
  const text = cells.filter((cell) => cellNumber(cell) === undefined);
  if (coded) {
    // Whole numbers from 0 without a gap are their own codes.
    const codes = [...new Set(cells.map(cellNumber))].filter((code) => !Number.isNaN(code));
    const limit =
      sumOf(counts.values()) < ROWS_TO_SHOW_EVERY_CODE && codes.includes(0) ? Infinity : codes.length;
    if (codes.every((code) => code !== undefined && Number.isInteger(code) && code >= 0 && code < limit))
      return;
    throw new InputError(
      `Column "${column.name}" was categorical in training, but the model file keeps only category codes, so ` +
        `${quoteList(cells, 3)} cannot be matched to them safely. Train with XGBoost 3.1 or later, which saves ` +
        "the names, or put the training codes (pandas' .cat.codes) in this column.",
    );
  }
  if (text.length === 0) return;
  throw new InputError(
    `Column "${column.name}" holds text (${quoteList(text, 3)}), but the model needs a number there. If it was ` +
      'encoded before training, save the encoder and the model together as one Pipeline, or audit the encoded data.',
  );
}

function checkCategories(column: Column, categories: readonly Cell[], notes: string[]) {
  const resolve = categoryResolver(categories);
  const known = new Set(categories);
  const present = [...countCells(column)].filter(([cell]) => !isMissing(resolve(cell)));
  const unseen = new Map(present.filter(([cell]) => !known.has(resolve(cell))));
  if (unseen.size > 1 && unseen.size === present.length) {
    throw new InputError(
      `Column "${column.name}" holds ${quoteList([...unseen.keys()], 4)}, but the model knows only ` +
        `${quoteList(categories, 4)}. Recode the column as it was for training.`,
    );
  }
  if (unseen.size > 0) notes.push(unseenNote(column.name, unseen));
  return resolve;
}

export function unseenNote(column: string, unseen: ReadonlyMap<Cell, number>): string {
  const rows = sumOf(unseen.values());
  return `Column "${column}" has categories that the model never saw, in ${rows} ${rows === 1 ? 'row' : 'rows'}: ${quoteList([...unseen.keys()], 5)}.`;
}

/** Checks that a column can feed an input, and returns what converts its cells, if anything must. */
export function cellConverter(
  column: Column,
  input: ModelInput,
  notes: string[],
): ((cell: Cell) => Cell) | undefined {
  if (input.categories?.length) return checkCategories(column, input.categories, notes);
  if (input.type === 'category') return undefined;
  checkNumbers(column, input);
  return column.kind === 'numeric' ? undefined : (cell) => cellNumber(cell) ?? cell;
}
