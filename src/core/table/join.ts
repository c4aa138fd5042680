import { InputError } from '../errors';
import { cellNumber, isMissing, isMissingMark, tidyText } from './cells';
import { allocateCodes, cellAt, requireColumn, type Cell, type Column, type Table } from './table';

/** What a cell is compared by; undefined when it is missing. */
type Key = number | string | undefined;

/** `7`, `"7.0"` and `"007"` are one key. Whole numbers too long for a double are compared by their digits. */
function looseKey(cell: Cell): Key {
  if (typeof cell === 'number') return isMissing(cell) ? undefined : cell;
  if (isMissingMark(cell)) return undefined;
  const text = tidyText(cell);
  const whole = /^([+-]?\d+)(\.0*)?$/.exec(text)?.[1];
  if (whole) return Number.isSafeInteger(Number(whole)) ? Number(whole) : String(BigInt(whole));
  // Not exponents: "12e3" is likelier a hexadecimal id than 12000.
  return /^[+-]?\d*\.\d+$/.test(text) ? Number(text) : text;
}

const exactKey = (cell: Cell): Key =>
  typeof cell === 'number' ? looseKey(cell) : cell.trim() === '' ? undefined : cell.trim();

function keysOf(column: Column, keyOf: (cell: Cell) => Key): (row: number) => Key {
  if (column.kind === 'numeric') return (row) => keyOf(column.values[row]);
  const keys = column.levels.map(keyOf);
  return (row) => keys[column.codes[row]];
}

/** Each key's row, and the first two rows that share a key, if any do. */
function indexRows(keyAt: (row: number) => Key, rowCount: number) {
  const rowOfKey = new Map<Key, number>();
  for (let row = 0; row < rowCount; row++) {
    const key = keyAt(row);
    if (key === undefined) continue;
    if (rowOfKey.has(key)) return { rowOfKey, repeated: row };
    rowOfKey.set(key, row);
  }
  return { rowOfKey };
}

/** For each left row, the right row with its key, or -1. */
function matchRows(left: Column, leftCount: number, right: Column, rightCount: number): Int32Array {
  let keyOf = looseKey;
  let index = indexRows(keysOf(right, keyOf), rightCount);
  // Ids such as "aB3" and "Ab3" are distinct where the right side has both.
  if (index.repeated !== undefined && left.kind === 'category') {
    keyOf = exactKey;
    index = indexRows(keysOf(right, keyOf), rightCount);
  }
  if (index.repeated !== undefined) {
    throw new InputError(
      `The key "${cellAt(right, index.repeated)}" is in column "${right.name}" of the joined file more than once. ` +
        'Keep one row for each key.',
    );
  }
  const leftKey = keysOf(left, keyOf);
  const { rowOfKey } = index;
  return new Int32Array(leftCount).map((_, row) => rowOfKey.get(leftKey(row)) ?? -1);
}

function requireExactKeys(column: Column): void {
  const rounded = column.kind === 'numeric' && column.values.find((value) => Math.abs(value) >= 2 ** 53);
  if (rounded) {
    throw new InputError(
      `Column "${column.name}" holds keys such as ${rounded}, whose last digits were lost when they were ` +
        'saved as decimal numbers. Save the keys as whole numbers or text.',
    );
  }
}

/** The column's cells in these rows, with a gap for -1. */
export function gather(column: Column, rows: Int32Array): Column {
  if (column.kind === 'numeric') {
    const values = new Float64Array(rows.length).map((_, at) =>
      rows[at] < 0 ? NaN : column.values[rows[at]],
    );
    return { ...column, values };
  }
  const codes = allocateCodes(rows.length, column.levels.length);
  rows.forEach((row, at) => (codes[at] = row < 0 ? -1 : column.codes[row]));
  return { ...column, codes };
}

function requireAgreement(left: Column, right: Column, rows: Int32Array, key: Column): void {
  const comparable = (cell: Cell) => {
    const key = looseKey(cell);
    return key === 'true' || key === 'false' ? cellNumber(key) : key;
  };
  const [leftAt, rightAt] = [keysOf(left, comparable), keysOf(right, comparable)];
  const at = rows.findIndex((row, at) => row >= 0 && leftAt(at) !== rightAt(row));
  if (at < 0) return;
  const shown = (cell: Cell) => (isMissing(cell) ? 'nothing' : `"${cell}"`);
  throw new InputError(
    `Both files have a column "${left.name}", and they disagree: for the key "${cellAt(key, at)}" one has ` +
      `${shown(cellAt(left, at))} and the other ${shown(cellAt(right, rows[at]))}. Rename or remove one of them.`,
  );
}

/** Adds `right`'s columns to `left`'s rows. Rows without a match, `unmatched` in number, get missing cells. */
export function joinTables(
  left: Table,
  right: Table,
  key: { left: string; right: string },
): { table: Table; unmatched: number } {
  const leftKey = requireColumn(left, key.left, 'the key of the join');
  const rightKey = requireColumn(right, key.right, 'the key of the joined file');
  [leftKey, rightKey].forEach(requireExactKeys);
  const rows = matchRows(leftKey, left.rowCount, rightKey, right.rowCount);
  const columns = [...left.columns];
  for (const column of right.columns) {
    if (column === rightKey) continue;
    const namesake = left.columns.find(({ name }) => tidyText(name) === tidyText(column.name));
    if (namesake) requireAgreement(namesake, column, rows, leftKey);
    else columns.push(gather(column, rows));
  }
  const unmatched = rows.reduce((count, row) => count + Number(row < 0), 0);
  return { table: { rowCount: left.rowCount, columns }, unmatched };
}
