// The tree SHAP kernel's entry points. A task sets the rows, begins a pass, and advances it a slice at a time.

import { Span } from '../../../../model/assembly/memory';
import { walkBand } from './band-walk';
import { beginComparing, finishWalks, startWalk } from './baseline-walk';
import { Counting, Tally } from './census';
import { descend } from './descent';
import { Explaining } from './explaining';
import { trees } from './model';
import { path } from './path';
import { Rows } from './rows';
import { Sheet } from './sheet';
import { BAND_ROWS, FEWEST_BAND_ROWS, LONGEST_BAND_PATH } from './slice';
import { walkTree } from './walk';

export { allocate, mark, release } from '../../../../model/assembly/memory';
export { leavesCompared } from './baseline-walk';
export { mergeCensuses } from './census';
export { useModel } from './model';

/** Rows transposed at a time, so that both sides stay in cache. */
const TILE_ROWS = 32;

let rows = changetype<Rows>(0);
let counting = changetype<Counting>(0);
let explaining = changetype<Explaining>(0);
let rowWidth = 0;
let rowCells = changetype<Span<f64>>(0);
let rowPlaces = changetype<Span<i32>>(0);
let baselineCells: Span<f64> | null = null;
let baselinePlaces = changetype<Span<i32>>(0);

export function setRows(columns: Span<f64>, stride: i32, rowCount: i32, playerCount: i32): void {
  path.begin(playerCount);
  rows = Rows.ofColumns(rowCount, columns, stride);
}

export function beginCounting(weights: Span<f64>, census: Tally): void {
  rows.weights = weights;
  counting = Counting.into(census);
}

export function count(firstTree: i32, endTree: i32, first: i32, end: i32): i32 {
  return descend<Counting>(counting, rows, firstTree, endTree, first, end);
}

export function censusEnd(): Tally {
  return counting.tally;
}

export function expectedValue(): f64 {
  return counting.expected;
}

export function beginExplaining(pairs: bool, census: Tally | null): void {
  rows.sheet = Sheet.of(rows.count, path.inOrder, path.limit, pairs);
  explaining = Explaining.against(census);
}

export function explain(firstTree: i32, endTree: i32, first: i32, end: i32): i32 {
  return descend<Explaining>(explaining, rows, firstTree, endTree, first, end);
}

/** Walks trees `firstTree` to `endTree` with rows `firstRow` to `endRow`. The first starts a band. */
export function walk(firstTree: i32, endTree: i32, firstRow: i32, endRow: i32): void {
  for (let tree = firstTree; tree < endTree; tree++) {
    let row = firstRow;
    for (
      ;
      trees.at(tree).longestPath <= LONGEST_BAND_PATH && endRow - row >= FEWEST_BAND_ROWS;
      row += BAND_ROWS
    )
      walkBand(rows, row, min(BAND_ROWS, endRow - row), trees.at(tree));
    for (; row < endRow; row++) walkTree(rows, row, trees.at(tree));
  }
}

export function beginDraws(drawCount: i32, playerCount: i32, pairs: bool, columnCount: i32): void {
  setRows(changetype<Span<f64>>(0), 0, drawCount, playerCount);
  rows.sheet = Sheet.of(drawCount, path.inOrder, playerCount, pairs);
  rowWidth = columnCount;
}

/** Cells row by row, and the row that each slot of each draw takes. Without baselines, their places seed coins. */
export function setSides(
  ownCells: Span<f64>,
  ownPlaces: Span<i32>,
  otherCells: Span<f64> | null,
  otherPlaces: Span<i32>,
): void {
  rowCells = ownCells;
  rowPlaces = ownPlaces;
  baselineCells = otherCells;
  baselinePlaces = otherPlaces;
  beginComparing(rows.sheet, !otherCells);
}

/** Adds the trees of one slot to draws `first` to `end`. */
export function compare(firstTree: i32, endTree: i32, slot: i32, slots: i32, first: i32, end: i32): void {
  const baselines = baselineCells;
  for (let draw = first; draw < end; draw++) {
    const row = rowCells.from(rowPlaces[draw * slots + slot] * rowWidth);
    const place = baselinePlaces[draw * slots + slot];
    row.prefetch(rowWidth);
    if (baselines) baselines.from(place * rowWidth).prefetch(rowWidth);
    const baseline = baselines ? baselines.address(place * rowWidth) : usize(place);
    for (let tree = firstTree; tree < endTree; tree++) startWalk(tree, draw, row, baseline);
  }
  finishWalks();
}

export function transpose(
  columns: Span<f64>,
  stride: i32,
  rowCount: i32,
  width: i32,
  cells: Span<f64>,
): void {
  for (let first = 0; first < rowCount; first += TILE_ROWS) {
    const end = min(first + TILE_ROWS, rowCount);
    for (let column = 0; column < width; column++) {
      for (let row = first; row < end; row++) cells[row * width + column] = columns[column * stride + row];
    }
  }
}

/** The attributions so far, row by row. */
export function attributions(): Span<f64> {
  const cells = Span.of<f64>(rows.count * rows.sheet.columnCount);
  transpose(rows.sheet.cells, rows.sheet.stride, rows.count, rows.sheet.columnCount, cells);
  return cells;
}
