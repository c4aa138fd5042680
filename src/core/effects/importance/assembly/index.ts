// Margins of rows that have taken a group of columns from a donor. Most still reach their own leaf, so only
// those that turn off their own path are followed, from the split where they do. No loop branches on a row.

import { leafValues, treeMargin, treeStart } from '../../../model/assembly/forest';
import { create, Span } from '../../../model/assembly/memory';
import { Node, nodeAt } from '../../../model/assembly/node';

export { useModel } from '../../../model/assembly/forest';
export { allocate, mark, release } from '../../../model/assembly/memory';

const ROW_BITS = 6;
const TILE_ROWS = 1 << ROW_BITS;
/** Each cell has a lane for the row's own value, and one for each of up to seven donors. */
const LANE_BITS = 3;
const GROUP_SHIFT = ROW_BITS + LANE_BITS;

/** Where a row has got to, with one donor's values for one group. `who` packs the group, lane and row. */
@unmanaged
class Detour {
  node: Node;
  who: i32;
}

@unmanaged
class Tile {
  /** Columns × rows × lanes. */
  cells: Span<f64>;
  groupOf: Span<i32>;
  rows: i32;
  lanes: i32;
  /** Each row's place on its own path. */
  own: Span<Node>;
  /** Groups × rows: the tree in hand, above a bit for each lane that has turned off in it. */
  turned: Span<i32>;
  detours: usize;
  arrivals: usize;

  @inline cell(column: i32, row: i32): Span<f64> {
    return this.cells.from(((column << ROW_BITS) + row) * this.lanes);
  }

  /** Writes a detour at `end`, and returns the list's new end, which takes it in only if `keep` is 1. */
  @inline static append(end: usize, node: Node, who: i32, keep: i32): usize {
    changetype<Detour>(end).node = node;
    changetype<Detour>(end).who = who;
    return end + keep * offsetof<Detour>();
  }

  /** `plain` is a constant at each call: it promises that there are no missing values and no categories. */
  @inline static isLeft(node: Node, value: f64, plain: bool): bool {
    return plain ? value <= node.threshold : node.goesLeft(value);
  }

  /** Takes the rows to their own leaves, and returns the end of the detours that start on the way. */
  @inline findDetours(tree: i32, plain: bool): usize {
    const own = this.own;
    const lanes = this.lanes;
    const stamp = (tree + 1) << 8;
    let end = this.detours;
    for (let row = 0; row < this.rows; row++) own[row] = nodeAt(treeStart[tree]);
    for (let moved = true; moved;) {
      moved = false;
      for (let row = 0; row < this.rows; row++) {
        const node = own[row];
        if (node.isLeaf) continue;
        moved = true;
        const cell = this.cell(node.column, row);
        const group = this.groupOf[node.column];
        const left = Tile.isLeft(node, cell[0], plain);
        const other = node.child(!left);
        own[row] = node.child(left);
        const slot = (group << ROW_BITS) + row;
        const before = max(this.turned[slot], stamp);
        const who = (group << GROUP_SHIFT) | row;
        let turning = 0;
        for (let lane = 1; lane < lanes; lane++) {
          const turns = i32(Tile.isLeft(node, cell[lane], plain) !== left) & ~(before >> lane);
          turning |= turns << lane;
          end = Tile.append(end, other, who | (lane << ROW_BITS), turns);
        }
        this.turned[slot] = before | turning;
      }
    }
    return end;
  }

  /** Takes the detours to their leaves, a level at a time, and returns the end of the arrivals. */
  @inline follow(end: usize, plain: bool): usize {
    const first = this.detours;
    const groupOf = this.groupOf;
    let arrived = this.arrivals;
    while (end > first) {
      let kept = first;
      for (let at = first; at < end; at += offsetof<Detour>()) {
        const node = changetype<Detour>(at).node;
        const who = changetype<Detour>(at).who;
        const lane = select(
          (who >> ROW_BITS) & ((1 << LANE_BITS) - 1),
          0,
          groupOf[node.column] === who >> GROUP_SHIFT,
        );
        const next = node.child(
          Tile.isLeft(node, this.cell(node.column, who & (TILE_ROWS - 1))[lane], plain),
        );
        const isDone = i32(next.isLeaf);
        arrived = Tile.append(arrived, next, who, isDone);
        kept = Tile.append(kept, next, who, 1 - isDone);
      }
      end = kept;
    }
    return arrived;
  }
}

/** Returns whether none of the values is missing. */
function fillTile(tile: Tile, columns: Span<f64>, columnCount: i32, stride: i32): bool {
  let missing = 0;
  for (let column = 0; column < columnCount; column++) {
    for (let lane = 0; lane < tile.lanes; lane++) {
      const values = columns.from((lane * columnCount + column) * stride);
      for (let row = 0; row < tile.rows; row++) {
        tile.cell(column, row)[lane] = values[row];
        missing |= i32(values[row] !== values[row]);
      }
    }
  }
  return missing === 0;
}

function addChanges(
  tile: Tile,
  end: usize,
  values: Span<f64>,
  changes: Span<f64>,
  rowCount: i32,
  width: i32,
): void {
  const donors = tile.lanes - 1;
  const own = tile.own;
  for (let at = tile.arrivals; at < end; at += offsetof<Detour>()) {
    const who = changetype<Detour>(at).who;
    const row = who & (TILE_ROWS - 1);
    const swap = (who >> GROUP_SHIFT) * donors + ((who >> ROW_BITS) & ((1 << LANE_BITS) - 1)) - 1;
    changes.add(
      (swap * rowCount + row) * width,
      values[changetype<Detour>(at).node.valueOffset] - values[own[row].valueOffset],
    );
  }
}

/** `columns` has the rows' own and then each donor's. `margins` is groups × donors × rows × `width`. */
export function addSwaps(
  columns: Span<f64>,
  columnCount: i32,
  stride: i32,
  rowCount: i32,
  donors: i32,
  groupOf: Span<i32>,
  groupCount: i32,
  treeCount: i32,
  leafWidth: i32,
  numericOnly: bool,
  margins: Span<f64>,
  width: i32,
): void {
  const slots = groupCount * TILE_ROWS;
  const tile = create<Tile>();
  tile.lanes = donors + 1;
  tile.cells = Span.of<f64>(columnCount * TILE_ROWS * tile.lanes);
  tile.groupOf = groupOf;
  tile.own = Span.of<Node>(TILE_ROWS);
  tile.turned = Span.of<i32>(slots);
  tile.detours = Span.of<u8>((slots * donors + 1) * i32(offsetof<Detour>())).address(0);
  tile.arrivals = Span.of<u8>((slots * donors + 1) * i32(offsetof<Detour>())).address(0);
  for (let first = 0; first < rowCount; first += TILE_ROWS) {
    tile.rows = min(TILE_ROWS, rowCount - first);
    tile.turned.clear(slots);
    const plain = fillTile(tile, columns.from(first), columnCount, stride) && numericOnly;
    for (let tree = 0; tree < treeCount; tree++) {
      const end = plain
        ? tile.follow(tile.findDetours(tree, true), true)
        : tile.follow(tile.findDetours(tree, false), false);
      for (let i = 0; i < leafWidth; i++)
        addChanges(
          tile,
          end,
          leafValues.from(i),
          margins.from(first * width + treeMargin[tree] + i),
          rowCount,
          width,
        );
    }
  }
}
