import { gather } from '../table/join';
import { cellAt, findColumn, type Cell, type Table } from '../table/table';
import { matchName } from './match';
import type { Merge, Recipe, Step } from './recipe';
import { Replayer } from './replayer';
import { attempt } from './unreplayable';

export const withoutMatches = (table: Table): Table => ({
  ...table,
  columns: table.columns.filter(({ name }) => !name.startsWith('\0')),
});

export const mergesOf = ({ steps }: Recipe) => steps.filter((step) => step.op === 'merge');

/** As in pandas, keys must be equal as they stand, and a gap matches a gap. */
function keyReader(replayer: Replayer, keys: readonly number[]): (row: number) => Cell {
  const columns = keys.map((key) => replayer.cells(key));
  return columns.length === 1
    ? (row) => cellAt(columns[0], row)
    : (row) => JSON.stringify(columns.map((column) => cellAt(column, row)));
}

/** Each row's row in the second file, or -1. Undefined if any has several. */
function matches({ args, right }: Step & Merge, own: Replayer, second: Table): Int32Array | undefined {
  const SEVERAL = -2;
  const other = new Replayer(right, second);
  const otherKey = keyReader(
    other,
    right.inputs.map(({ value }) => value),
  );
  const rowOfKey = new Map<Cell, number>();
  for (const row of other.rows(right.rows).rows) {
    const key = otherKey(row);
    rowOfKey.set(key, rowOfKey.has(key) ? SEVERAL : row);
  }
  const ownKey = keyReader(own, args.slice(1));
  const rows = new Int32Array(own.table.rowCount).map((_, row) => rowOfKey.get(ownKey(row)) ?? -1);
  return rows.includes(SEVERAL) ? undefined : rows;
}

/**
 * The table with the columns that the script merges in from `seconds`, one for each of its merges.
 * A merge that cannot be repeated adds nothing, and the steps that need it are then refused.
 */
export function withMerges(recipe: Recipe, table: Table, seconds: readonly Table[]): Table {
  return mergesOf(recipe).reduce((own, step, at) => {
    if (findColumn(own, matchName(step))) return own;
    const rows = attempt(() => matches(step, new Replayer(recipe, own), seconds[at]));
    if (!(rows instanceof Int32Array)) return own;
    const brought = seconds[at].columns
      .filter(({ name }) => step.columns.includes(name) && !findColumn(own, name))
      .map((column) => gather(column, rows));
    const match = {
      kind: 'numeric' as const,
      name: matchName(step),
      values: Float64Array.from(rows, (row) => (row < 0 ? NaN : row)),
    };
    return { ...own, columns: [...own.columns, ...brought, match] };
  }, table);
}
