import { isMissing } from './cells';
import {
  allocateCodes,
  cellAt,
  columnLength,
  type CategoryColumn,
  type Cell,
  type Codes,
  type Column,
  type Table,
} from './table';

/** A numeric column when every cell is a number, otherwise a category column. */
export function columnOf(name: string, cells: readonly Cell[]): Column {
  if (cells.every((cell) => typeof cell === 'number')) {
    return { kind: 'numeric', name, values: Float64Array.from(cells) };
  }
  const levels = [...new Set(cells.filter((cell) => !isMissing(cell)).map(String))];
  const codeOf = new Map(levels.map((level, code) => [level, code]));
  const codes = allocateCodes(cells.length, levels.length);
  cells.forEach((cell, row) => (codes[row] = isMissing(cell) ? -1 : codeOf.get(String(cell))!));
  return { kind: 'category', name, codes, levels };
}

export function tableOf(cellsByName: Record<string, readonly Cell[]>): Table {
  const columns = Object.entries(cellsByName).map(([name, cells]) => columnOf(name, cells));
  return { rowCount: columns.length > 0 ? columnLength(columns[0]) : 0, columns };
}

/**
 * Applies `map` to every cell. A category column calls it once per level in use, so a level that
 * `map` refuses does no harm once its rows have been filtered out.
 */
export function mapColumn(column: Column, map: (cell: Cell) => Cell, name = column.name): Column {
  if (column.kind === 'numeric') {
    const values = new Float64Array(column.values.length);
    for (let row = 0; row < values.length; row++) {
      const cell = map(column.values[row]);
      if (typeof cell === 'string') return columnOf(name, Array.from(column.values, map));
      values[row] = cell;
    }
    return { kind: 'numeric', name, values };
  }
  const { codes, levels } = column;
  const values = new Float64Array(codes.length);
  const numbers = new Float64Array(levels.length + 1);
  const isMapped = new Uint8Array(levels.length + 1);
  for (let row = 0; (row = copyMapped(codes, isMapped, numbers, values, row)) < codes.length;) {
    const cell = map(cellAt(column, row));
    if (typeof cell === 'string') return mapToTexts(column, map, name);
    numbers[codes[row] + 1] = cell;
    isMapped[codes[row] + 1] = 1;
  }
  return { kind: 'numeric', name, values };
}

/** Returns the first row whose level is new. Apart from its caller, this loop is compiled once for every `map`. */
function copyMapped(
  codes: Codes,
  isMapped: Uint8Array,
  numbers: Float64Array,
  values: Float64Array,
  from: number,
): number {
  let row = from;
  for (; row < codes.length && isMapped[codes[row] + 1] === 1; row++) values[row] = numbers[codes[row] + 1];
  return row;
}

function mapToTexts(column: CategoryColumn, map: (cell: Cell) => Cell, name: string): Column {
  const { codes } = column;
  const slotOfCode = new Int32Array(column.levels.length + 1).fill(-1);
  const results: Cell[] = [];
  for (let row = 0; row < codes.length; row++) {
    if (slotOfCode[codes[row] + 1] < 0)
      slotOfCode[codes[row] + 1] = results.push(map(cellAt(column, row))) - 1;
  }
  const mapped = columnOf(name, results) as CategoryColumn;
  const recoded = allocateCodes(codes.length, mapped.levels.length);
  for (let row = 0; row < codes.length; row++) recoded[row] = mapped.codes[slotOfCode[codes[row] + 1]];
  return { ...mapped, codes: recoded };
}
