// Tells apart the rows that may stand above a table's data: titles, the header and units.
import { columnCells, commonest, filledCount, isBlank, sameCells, type GridRow } from './grid-row';
import { fittingMarks, isNumberText } from './numbers';

const isNumeric = (cells: readonly string[]) => fittingMarks(cells).length > 0 && cells.some(isNumberText);

const isWord = (cell: string) => fittingMarks([cell]).length === 0;

/** For each column that holds numbers in `body`, the cell of `row` above it. */
function cellsOverNumbers(row: GridRow, body: readonly GridRow[]): string[] {
  const others = body.filter(({ cells }) => !sameCells(row.cells, cells));
  return row.cells.filter((_, at) => isNumeric(columnCells(others, at)));
}

/** Certain proof of a header: a word above a column of numbers. */
export const namesNumbers = (row: GridRow, body: readonly GridRow[]): boolean =>
  cellsOverNumbers(row, body).some(isWord);

/** A row such as "years, , kg" under the header. */
export function isUnitsRow(row: GridRow, body: readonly GridRow[]): boolean {
  const units = cellsOverNumbers(row, body);
  const isUnit = (cell: string) => isWord(cell) && !/\d/.test(cell);
  const isFiller = (cell: string) => /^(-*|[([].*[)\]])$/.test(cell.trim());
  if (body.length < 3 || units.length === 0 || row.cells.some(isNumberText)) return false;
  return units.filter(isUnit).length > 1 || row.cells.every(isFiller);
}

/** Whether `row` names the columns of `body`, rather than being its first row. */
export function isHeader(row: GridRow, body: readonly GridRow[]): boolean {
  if (namesNumbers(row, body)) return true;
  const others = body.filter(({ cells }) => !sameCells(row.cells, cells));
  const recurring = row.cells.filter((cell, at) => isWord(cell) && columnCells(others, at).includes(cell));
  const words = row.cells.filter(isWord);
  if (recurring.length > words.length / 2) return false;
  const numbers = row.cells.filter(isNumberText);
  if (numbers.length === 0) return true;
  // Numbers name columns only as pandas' default names, or as years.
  const countsUp = numbers.every((cell, at) => cell === String(at));
  const areYears = numbers.every(
    (cell, at) => /^(19|20)\d\d$/.test(cell) && (at === 0 || cell > numbers[at - 1]),
  );
  return numbers.length > 1 && others.length === body.length && (countsUp || (areYears && words.length > 0));
}

/** How many rows at the top are titles or comments: they fill few cells, or lie above a fuller header. */
export function titleCount(rows: readonly GridRow[]): number {
  const usual = commonest(rows.slice(rows.length >> 1).map(filledCount));
  const followsIndex = ({ cells }: GridRow) => isBlank(cells[0]) && !cells.slice(1).some(isBlank);
  const isTitle = (row: GridRow, at: number) => {
    const next = rows.at(at + 1);
    if (!next || followsIndex(row)) return false;
    if (filledCount(row) <= usual / 2) return true;
    const nextIsWordy = !next.cells.some(isNumberText) && rows.at(at + 2)?.cells.some(isNumberText) === true;
    const isLess = filledCount(row) < filledCount(next) || row.cells[0].startsWith('#');
    return (isLess || row.cells.length !== next.cells.length) && nextIsWordy && filledCount(next) >= usual;
  };
  return rows.findIndex((row, at) => !isTitle(row, at));
}

/** R's `write.table` starts each row with its number, and gives that column no header cell. */
export function hasRowNames(header: readonly string[], body: readonly GridRow[]): boolean {
  const isLonger = ({ cells }: GridRow) => cells.length === header.length + 1 && /^\d+$/.test(cells[0]);
  const rowNames = new Set(columnCells(body, 0));
  return (
    body.length > 1 &&
    body.every(isLonger) &&
    rowNames.size === body.length &&
    Number(body[0].cells[0]) <= 1 &&
    !columnCells(body, header.length).every(isBlank)
  );
}
