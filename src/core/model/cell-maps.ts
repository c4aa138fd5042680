// Steps from one cell to another. A one-hot encoding's steps stay recognisable through composition, so that
// its thousands of columns look each cell up once between them.
import { remember } from '../maps';
import { mapColumn } from '../table/build';
import type { Cell, Column, NumericColumn } from '../table/table';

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

/** The rows of each code, as linked lists that end in -1. */
function rowsByCode(column: Column, code: CellMap) {
  const codes = (mapColumn(column, code) as NumericColumn).values;
  const [firstRows, nextRows] = [new Array<number | undefined>(), new Int32Array(codes.length)];
  for (let row = 0; row < codes.length; row++) {
    const slot = (codes[row] + 1) | 0;
    nextRows[row] = firstRows[slot] ?? -1;
    firstRows[slot] = row;
  }
  return { column, code, nextRows, firstRow: (hot: number) => firstRows[hot + 1] ?? -1 };
}

/** Works as `mapColumn`, and keeps the codes from one column of a one-hot encoding for the next. */
export function columnMapper(): (column: Column, map: CellMap) => Column {
  let last: ReturnType<typeof rowsByCode> | undefined;
  return (column, map) => {
    const oneHot = oneHotOf(map);
    if (!oneHot) return mapColumn(column, map);
    const { code, hot, after = (flag) => flag } = oneHot;
    if (last?.column !== column || last.code !== code) last = rowsByCode(column, code);
    const [first, { nextRows }] = [last.firstRow(hot), last];
    // A later step may refuse a value that no row has.
    const isEveryRow = first === nextRows.length - 1 && nextRows.every((next, row) => next === row - 1);
    const [off, on] = [isEveryRow ? 0 : after(0), first < 0 ? 1 : after(1)];
    if (typeof off === 'string' || typeof on === 'string') return mapColumn(column, map);
    const values = new Float64Array(nextRows.length);
    if (!Object.is(off, 0)) values.fill(off);
    for (let row = first; row >= 0; row = nextRows[row]) values[row] = on;
    return { kind: 'numeric', name: column.name, values };
  };
}
