// Tree prediction without branches: a tile of rows descends a tree in step, so their memory reads overlap.

import { leafValues, treeMargin, treeStart } from './forest';
import { Span } from './memory';
import { Node, nodeAt } from './node';

export { useModel } from './forest';
export { allocate, mark, release } from './memory';

/** A band holds eight rows, column by column: 64 bytes a column, so a node's test is also a byte offset. */
const BAND_ROWS = 8;
/** The rows that pass through one tree before the next should stay in the fastest cache. */
const TILE_CELLS = 2048;
const FEWEST_TILE_BANDS = 8;

class Descent {
  @inline static step(nodes: Span<Node>, band: usize, row: i32, plain: bool): void {
    const node = nodes[row];
    const value = load<f64>(band + (node.test & ~63) + row * 8);
    nodes[row] = plain ? node.child(value <= node.threshold) : node.child(node.goesLeft(value));
  }

  /**
   * Takes every band one level down, and says whether any moved. `plain` is a constant at each call: it
   * promises that there are no missing values and no categories.
   */
  @inline static level(all: Span<Node>, tile: Span<f64>, columnCount: i32, bands: i32, plain: bool): bool {
    let moved = false;
    for (let i = 0; i < bands; i++) {
      const nodes = all.from(i * BAND_ROWS);
      if (nodes[0].isLeaf && Descent.areLeaves(nodes) && Descent.areLeaves(nodes.from(4))) continue;
      const band = tile.address(i * columnCount * BAND_ROWS);
      Descent.step(nodes, band, 0, plain);
      Descent.step(nodes, band, 1, plain);
      Descent.step(nodes, band, 2, plain);
      Descent.step(nodes, band, 3, plain);
      Descent.step(nodes, band, 4, plain);
      Descent.step(nodes, band, 5, plain);
      Descent.step(nodes, band, 6, plain);
      Descent.step(nodes, band, 7, plain);
      moved = true;
    }
    return moved;
  }

  @inline static areLeaves(four: Span<Node>): bool {
    return (four[0].jump | four[1].jump | four[2].jump | four[3].jump) === 0;
  }
}

/** Copies rows into bands, and says whether none of their values is missing. */
function fillTile(tile: Span<f64>, columns: Span<f64>, columnCount: i32, stride: i32, bands: i32): bool {
  let missing = i64x2.splat(0);
  for (let column = 0; column < columnCount; column++) {
    for (let band = 0; band < bands; band++) {
      for (let row = 0; row < BAND_ROWS; row += 2) {
        const values = columns.vector(column * stride + band * BAND_ROWS + row);
        tile.setVector((band * columnCount + column) * BAND_ROWS + row, values);
        missing = v128.or(missing, f64x2.ne(values, values));
      }
    }
  }
  return !v128.any_true(missing);
}

function findLeaves(
  root: Node,
  tile: Span<f64>,
  columnCount: i32,
  bands: i32,
  plain: bool,
  leaves: Span<Node>,
): void {
  for (let row = 0; row < bands * BAND_ROWS; row += 4)
    leaves.setVector(row, i32x4.splat(changetype<i32>(root)));
  let moved = true;
  while (moved && plain) moved = Descent.level(leaves, tile, columnCount, bands, true);
  while (moved) moved = Descent.level(leaves, tile, columnCount, bands, false);
}

function addLeaves(leaves: Span<Node>, rows: i32, values: Span<f64>, margins: Span<f64>, width: i32): void {
  for (let row = 0; row < rows; row++) margins.add(row * width, values[leaves[row].valueOffset]);
}

/** Adds every tree's leaf values to `margins`, which has `width` numbers for each row. */
export function addMargins(
  columns: Span<f64>,
  columnCount: i32,
  stride: i32,
  rowCount: i32,
  treeCount: i32,
  leafWidth: i32,
  numericOnly: bool,
  margins: Span<f64>,
  width: i32,
): void {
  const tileRows = BAND_ROWS * max(TILE_CELLS / BAND_ROWS / max(columnCount, 1), FEWEST_TILE_BANDS);
  const tile = Span.of<f64>(tileRows * columnCount);
  const leaves = Span.of<Node>(tileRows);
  for (let first = 0; first < rowCount; first += tileRows) {
    const rows = min(tileRows, rowCount - first);
    const bands = (rows + BAND_ROWS - 1) / BAND_ROWS;
    const plain = fillTile(tile, columns.from(first), columnCount, stride, bands) && numericOnly;
    for (let tree = 0; tree < treeCount; tree++) {
      findLeaves(nodeAt(treeStart[tree]), tile, columnCount, bands, plain, leaves);
      for (let i = 0; i < leafWidth; i++) {
        addLeaves(
          leaves,
          rows,
          leafValues.from(i),
          margins.from(first * width + treeMargin[tree] + i),
          width,
        );
      }
    }
  }
}
