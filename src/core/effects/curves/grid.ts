import { InputError, quoteList } from '../../errors';
import { quantiles } from '../../stats/quantiles';
import { columnOf } from '../../table/build';
import { cellNumber, tidyText } from '../../table/cells';
import { takeColumnRows, type CategoryColumn, type Column } from '../../table/table';
import { tidyLevels } from '../../table/tidy';

const MAX_GRID = 1000;
/** The share left off each end, so that one outlier does not stretch the axis. */
const TAIL = 0.01;

export const ascendingDistinct = (values: Float64Array): Float64Array =>
  values
    .filter((value) => !Number.isNaN(value))
    .sort()
    .filter((value, at, all) => at === 0 || value !== all[at - 1]);

/** Up to `size` of the column's own values, ascending: all of them if they fit, and else quantiles. */
export function numberGrid(values: Float64Array, weights: Float64Array, size: number, tail = TAIL): number[] {
  const distinct = ascendingDistinct(values).filter(Number.isFinite);
  if (distinct.length <= size) return Array.from(distinct);
  const shares = (count: number) =>
    Array.from({ length: count }, (_, at) => tail + ((1 - 2 * tail) * at) / (count - 1));
  const ends = tail === 0 ? [distinct[0], distinct.at(-1)!] : [];
  const common = new Set([...ends, ...quantiles(values, shares(size), weights).filter(Number.isFinite)]);
  // Where one value fills most rows, the quantiles coincide and would skip the rest of the range.
  const spare = size - common.size;
  const rare = spare > size / 2 ? quantiles(distinct, shares(spare)) : [];
  return [...new Set([...common, ...rare])].sort((a, b) => a - b);
}

/** The `size` commonest categories, missing included, each spelled as in one of its rows. */
function categoryGrid(column: CategoryColumn, weights: Float64Array, size: number): Column {
  const { codes, labels } = tidyLevels(column)!;
  const levels = Array.from({ length: labels.length + 1 }, () => ({ weight: 0, row: -1 }));
  codes.forEach((code, row) => {
    const level = levels.at(code)!;
    level.weight += weights[row];
    const isUsualSpelling = () => column.levels[column.codes[row]]?.trim() === labels[code];
    if (level.row < 0 && (code < 0 || isUsualSpelling())) level.row = row;
  });
  const commonest = new Set(levels.toSorted((a, b) => b.weight - a.weight).slice(0, size));
  const rows = levels.filter((level) => level.row >= 0 && commonest.has(level)).map(({ row }) => row);
  return takeColumnRows(column, rows);
}

export function defaultGrid(column: Column, weights: Float64Array, size: number, tail?: number): Column {
  if (column.kind === 'category') return categoryGrid(column, weights, size);
  const values = numberGrid(column.values, weights, size, tail);
  if (values.length === 0) throw new InputError(`"${column.name}" is empty in every row.`);
  return columnOf(column.name, values);
}

const spelling = (text: string) => cellNumber(text) ?? tidyText(text);

/** The values that the user typed, as cells of the column. */
export function givenGrid(column: Column, texts: readonly string[]): Column {
  if (texts.length > MAX_GRID) throw new InputError(`A grid may have at most ${MAX_GRID} values.`);
  const cellOf = (text: string) => {
    if (column.kind === 'numeric') {
      const value = cellNumber(text);
      if (Number.isFinite(value)) return value!;
      throw new InputError(`"${column.name}" holds numbers, so its grid cannot have "${text}".`);
    }
    const { levels } = column;
    const level = levels.includes(text) ? text : levels.find((other) => spelling(other) === spelling(text));
    if (level !== undefined) return level;
    throw new InputError(
      `"${column.name}" never has the value "${text}". Its values are ${quoteList(levels)}.`,
    );
  };
  return columnOf(column.name, texts.map(cellOf));
}
