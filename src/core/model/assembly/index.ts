// Tree prediction without branches: eight rows descend a tree in step, so their memory reads overlap.

import { Span } from './memory';
import { Node, nodeAt, useNodes } from './node';

export { allocate, mark, release } from './memory';

/** A band holds eight rows, column by column: 64 bytes a column, so a node's test is also a byte offset. */
const BAND_ROWS = 8;
/** The rows that pass through one tree before the next should stay in the fastest cache. */
const TILE_CELLS = 2048;
const FEWEST_TILE_BANDS = 8;

let treeStart = changetype<Span<i32>>(0);
let treeMargin = changetype<Span<i32>>(0);
let leafValues = changetype<Span<f64>>(0);

export function useModel(
  nodes: usize,
  categories: Span<u8>,
  starts: Span<i32>,
  margins: Span<i32>,
  values: Span<f64>,
): void {
  useNodes(nodes, categories);
  treeStart = starts;
  treeMargin = margins;
  leafValues = values;
}

class Descent {
  @inline static step(node: Node, band: usize, row: i32, plain: bool): Node {
    const value = load<f64>(band + (node.test & ~63) + row * 8);
    return node.child(plain ? value <= node.threshold : node.goesLeft(value));
  }

  /** `plain` is a constant at each call: it promises that there are no missing values and no categories. */
  @inline static toLeaves(root: Node, band: usize, leaves: Span<Node>, plain: bool): void {
    let a = root,
      b = root,
      c = root,
      d = root,
      e = root,
      f = root,
      g = root,
      h = root;
    while (a.jump | b.jump | c.jump | d.jump | e.jump | f.jump | g.jump | h.jump) {
      a = Descent.step(a, band, 0, plain);
      b = Descent.step(b, band, 1, plain);
      c = Descent.step(c, band, 2, plain);
      d = Descent.step(d, band, 3, plain);
      e = Descent.step(e, band, 4, plain);
      f = Descent.step(f, band, 5, plain);
      g = Descent.step(g, band, 6, plain);
      h = Descent.step(h, band, 7, plain);
    }
    leaves[0] = a;
    leaves[1] = b;
    leaves[2] = c;
    leaves[3] = d;
    leaves[4] = e;
    leaves[5] = f;
    leaves[6] = g;
    leaves[7] = h;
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
  for (let band = 0; band < bands; band++) {
    const cells = tile.address(band * columnCount * BAND_ROWS);
    if (plain) Descent.toLeaves(root, cells, leaves.from(band * BAND_ROWS), true);
    else Descent.toLeaves(root, cells, leaves.from(band * BAND_ROWS), false);
  }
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
