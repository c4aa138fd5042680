// Steps from one cell to another. A one-hot encoding's steps stay recognisable through composition, so that
// its thousands of columns look each cell up once between them.
import { remember } from '../maps';
import { mapColumn } from '../table/build';
import { columnLength, type Cell, type Column, type NumericColumn } from '../table/table';

export type CellMap = (cell: Cell) => Cell;

/** One column of a one-hot encoding: `after` of 1 where the cell's code is `hot`, and of 0 elsewhere. */
export interface OneHot {
  /** Gives a whole number, or -1. It is the same function for every column of the encoding. */
  readonly code: CellMap;
  readonly hot: number;
  readonly after?: CellMap;
}

export const oneHotOf = (map?: CellMap): OneHot | undefined => (map as { oneHot?: OneHot })?.oneHot;

export function oneHotMap(oneHot: OneHot): CellMap {
  const { code, hot, after } = oneHot;
  const isHot = (cell: Cell) => Number(code(cell) === hot);
  return Object.assign(after ? (cell: Cell) => after(isHot(cell)) : isHot, { oneHot });
}

const laterCodes = new WeakMap<CellMap, Map<CellMap, CellMap>>();

export function inTurn(first?: CellMap, then?: CellMap): CellMap | undefined {
  if (!first || !then) return first ?? then;
  const [early, late] = [oneHotOf(first), oneHotOf(then)];
  if (early) return oneHotMap({ ...early, after: inTurn(early.after, then) });
  if (!late) return (cell) => then(first(cell));
  const known = remember(laterCodes, first, () => new Map<CellMap, CellMap>());
  const code = remember(known, late.code, () => (cell: Cell) => late.code(first(cell)));
  return oneHotMap({ ...late, code });
}

/** The rows of each code, from -1 on. */
function rowsByCode(column: Column, code: CellMap) {
  const codes = (mapColumn(column, code) as NumericColumn).values;
  const rowsOf = new Array<number[] | undefined>();
  for (let row = 0; row < codes.length; row++) (rowsOf[(codes[row] + 1) | 0] ??= []).push(row);
  return rowsOf;
}

/** A column of a one-hot encoding: `on` in `rows`, and `off` in the others. */
export interface Indicator {
  readonly rows: readonly number[];
  readonly off: number;
  readonly on: number;
}

/** Keeps the codes from one column of a one-hot encoding for the next. Undefined for any other column. */
function indicatorFinder(): (column: Column, map: CellMap) => Indicator | undefined {
  let last: { column: Column; code: CellMap; rowsOf: (number[] | undefined)[] } | undefined;
  return (column, map) => {
    const oneHot = oneHotOf(map);
    if (!oneHot) return undefined;
    const { code, hot, after = (flag) => flag } = oneHot;
    if (last?.column !== column || last.code !== code)
      last = { column, code, rowsOf: rowsByCode(column, code) };
    const rows = last.rowsOf[hot + 1] ?? [];
    // A later step may refuse a value that no row has.
    const [off, on] = [rows.length < columnLength(column) ? after(0) : 0, rows.length > 0 ? after(1) : 1];
    return typeof off === 'string' || typeof on === 'string' ? undefined : { rows, off, on };
  };
}

function valuesOf({ rows, off, on }: Indicator, rowCount: number): Float64Array {
  const values = new Float64Array(rowCount);
  if (!Object.is(off, 0)) values.fill(off);
  for (let at = 0; at < rows.length; at++) values[rows[at]] = on;
  return values;
}

export type ColumnMapper = (column: Column, map: CellMap) => Column;

/** Works as `mapColumn`, with one look-up of each cell for a whole one-hot encoding. */
export function columnMapper(): ColumnMapper {
  const find = indicatorFinder();
  return (column, map) => {
    const indicator = find(column, map);
    if (!indicator) return mapColumn(column, map);
    return { kind: 'numeric', name: column.name, values: valuesOf(indicator, columnLength(column)) };
  };
}

const indicators = new WeakMap<Column, Indicator>();

export const indicatorOf = (column: Column): Indicator | undefined => indicators.get(column);

/** The same, but a one-hot column is written out only if its values are read: `indicatorOf` may do instead. */
export function lazyColumnMapper(): ColumnMapper {
  const find = indicatorFinder();
  return (column, map) => {
    const indicator = find(column, map);
    if (!indicator) return mapColumn(column, map);
    let values: Float64Array | undefined;
    const lazy: Column = {
      kind: 'numeric',
      name: column.name,
      get values() {
        return (values ??= valuesOf(indicator, columnLength(column)));
      },
    };
    indicators.set(lazy, indicator);
    return lazy;
  };
}
