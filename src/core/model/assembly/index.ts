// Tree prediction without branches: a tile of rows descends a tree in step, so their memory reads overlap.

import { isSymmetric, leafValues, treeMargin, treeStart } from './forest';
import { Span } from './memory';
import { Node, nodeAt } from './node';
import { NODE_BYTES } from './node-layout';

export { useModel } from './forest';
export { allocate, mark, release } from './memory';

/** A band holds eight rows, column by column: 64 bytes a column, so a node's test is also a byte offset. */
const BAND_ROWS = 8;
/** The rows that pass through one tree before the next should stay in the fastest cache. */
const TILE_CELLS = 2048;
const FEWEST_TILE_BANDS = 8;
/** A larger forest comes from memory again for each tile, so its tiles fill the second cache instead. */
const MOST_CACHED_NODES = 1 << 17;
const LARGE_TILE_CELLS = 1 << 17;
/** Reading a whole tree in order costs less than meeting its nodes at random, with a row for so many of them. */
const NODES_PER_ROW = 128;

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

  /** Four 32-bit masks. */
  @inline static areAtMost(four: Span<f64>, threshold: v128): v128 {
    return i16x8.narrow_i32x4_s(f64x2.le(four.vector(0), threshold), f64x2.le(four.vector(2), threshold));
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

/** Every row meets the same tests, so they are made four rows at a time. */
function descendSymmetric(
  root: Node,
  tile: Span<f64>,
  columnCount: i32,
  bands: i32,
  leaves: Span<Node>,
): void {
  for (let split = root; !split.isLeaf; split = split.child(true)) {
    const threshold = f64x2.splat(split.threshold);
    const toLeft = i32x4.splat(NODE_BYTES);
    const toRight = i32x4.splat(split.jump);
    for (let band = 0; band < bands; band++) {
      const values = tile.from((band * columnCount + split.column) * BAND_ROWS);
      const nodes = leaves.from(band * BAND_ROWS);
      nodes.setVector(
        0,
        i32x4.add(nodes.vector(0), v128.bitselect(toLeft, toRight, Descent.areAtMost(values, threshold))),
      );
      nodes.setVector(
        4,
        i32x4.add(
          nodes.vector(4),
          v128.bitselect(toLeft, toRight, Descent.areAtMost(values.from(4), threshold)),
        ),
      );
    }
  }
}

function findLeaves(
  tree: i32,
  tile: Span<f64>,
  columnCount: i32,
  bands: i32,
  plain: bool,
  leaves: Span<Node>,
): void {
  const root = nodeAt(treeStart[tree]);
  for (let row = 0; row < bands * BAND_ROWS; row += 4)
    leaves.setVector(row, i32x4.splat(changetype<i32>(root)));
  if (plain && isSymmetric[tree]) return descendSymmetric(root, tile, columnCount, bands, leaves);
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
  const isLarge = treeStart[treeCount] > MOST_CACHED_NODES;
  const tileCells = isLarge ? LARGE_TILE_CELLS : TILE_CELLS;
  const tileRows = BAND_ROWS * max(tileCells / BAND_ROWS / max(columnCount, 1), FEWEST_TILE_BANDS);
  const tile = Span.of<f64>(tileRows * columnCount);
  const leaves = Span.of<Node>(tileRows);
  for (let first = 0; first < rowCount; first += tileRows) {
    const rows = min(tileRows, rowCount - first);
    const bands = (rows + BAND_ROWS - 1) / BAND_ROWS;
    const plain = fillTile(tile, columns.from(first), columnCount, stride, bands) && numericOnly;
    for (let tree = 0; tree < treeCount; tree++) {
      const size = treeStart[tree + 1] - treeStart[tree];
      if (isLarge && size < rows * NODES_PER_ROW)
        changetype<Span<u8>>(nodeAt(treeStart[tree])).prefetch(size * NODE_BYTES);
      findLeaves(tree, tile, columnCount, bands, plain, leaves);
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
