// The tree SHAP kernel's entry points. A task sets the rows, begins a pass, and advances it a slice at a time.

import { Span } from '../../../../model/assembly/memory';
import { Counting, Tally } from './census';
import { descend } from './descent';
import { Explaining } from './explaining';
import { trees } from './model';
import { path } from './path';
import { Rows } from './rows';
import { Sheet } from './sheet';
import { walkTree } from './walk';

export { allocate, mark, release } from '../../../../model/assembly/memory';
export { mergeCensuses } from './census';
export { useModel } from './model';

/** Rows transposed at a time, so that both sides stay in cache. */
const TILE_ROWS = 32;

let rows = changetype<Rows>(0);
let counting = changetype<Counting>(0);
let explaining = changetype<Explaining>(0);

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

/** Walks trees `firstTree` to `endTree` with rows `firstRow` to `endRow`. */
export function walk(firstTree: i32, endTree: i32, firstRow: i32, endRow: i32): void {
  for (let tree = firstTree; tree < endTree; tree++) {
    for (let row = firstRow; row < endRow; row++) walkTree(rows, row, trees.at(tree));
  }
}

/** The attributions so far, row by row. */
export function attributions(): Span<f64> {
  const cells = rows.sheet.cells;
  const stride = rows.sheet.stride;
  const width = rows.sheet.columnCount;
  const byRow = Span.of<f64>(rows.count * width);
  for (let first = 0; first < rows.count; first += TILE_ROWS) {
    const end = min(first + TILE_ROWS, rows.count);
    for (let column = 0; column < width; column++) {
      for (let row = first; row < end; row++) byRow[row * width + column] = cells[column * stride + row];
    }
  }
  return byRow;
}
