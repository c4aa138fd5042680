import { InputError } from '../../core/errors';
import type { Cell } from '../../core/table/table';
import { corrupt } from '../booster/validate';

/** What the header says of a column's training values. */
export interface ColumnInfo {
  readonly categorical: boolean;
  /** Absent for a column that was constant or too sparse to split. */
  readonly range?: { readonly min: number; readonly max: number };
}

export interface ListCandidates {
  readonly lists: (readonly Cell[])[];
  /** The column may also have been plain numbers. */
  plain: boolean;
}

const MAX_PAIRINGS = 100_000_000;

const couldBeCodes = ({ range }: ColumnInfo, list: readonly Cell[]) =>
  !range ||
  (Number.isInteger(range.min) && Number.isInteger(range.max) && range.min >= 0 && range.max < list.length);

/** Every order-keeping way to give each list a column, passing over only the columns that `mayBePlain`. */
function align(
  columns: readonly ColumnInfo[],
  lists: readonly (readonly Cell[])[],
  mayBePlain: (column: ColumnInfo) => boolean,
): ListCandidates[] | undefined {
  // completes[c][l]: the lists from l on can be placed in the columns from c on.
  const completes = Array.from({ length: columns.length + 1 }, () => new Uint8Array(lists.length + 1));
  const canTake = (c: number, l: number) =>
    completes[c + 1][l + 1] === 1 && couldBeCodes(columns[c], lists[l]);
  const canPass = (c: number, l: number) => completes[c + 1][l] === 1 && mayBePlain(columns[c]);
  completes[columns.length][lists.length] = 1;
  for (let c = columns.length - 1; c >= 0; c--) {
    for (let l = 0; l <= lists.length; l++) completes[c][l] = Number(canTake(c, l) || canPass(c, l));
  }
  if (!completes[0][0]) return undefined;

  let reached = new Set([0]);
  return columns.map((_, c) => {
    const taken = [...reached].filter((l) => canTake(c, l));
    const passed = [...reached].filter((l) => canPass(c, l));
    reached = new Set([...passed, ...taken.map((l) => l + 1)]);
    return { lists: taken.map((l) => lists[l]), plain: passed.length > 0 };
  });
}

/**
 * Works out which columns the pandas category lists can belong to. Ordered categoricals have a list but
 * count as numeric, and integer columns can be declared categorical without one, so counting is not enough.
 */
export function placeCategoryLists(columns: readonly ColumnInfo[], lists: readonly (readonly Cell[])[]) {
  if (columns.length * lists.length > MAX_PAIRINGS) {
    throw new InputError(`The model has too many categorical columns (${lists.length}).`);
  }
  const placed = align(columns, lists, (column) => !column.categorical) ?? align(columns, lists, () => true);
  if (!placed) throw corrupt('its pandas categories do not fit its columns');
  return placed;
}
