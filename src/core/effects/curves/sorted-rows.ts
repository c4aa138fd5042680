import { CATEGORICAL, goesLeft, MISSING_LEFT, type TreeEnsemble } from '../../model/trees';
import { countTo } from '../../stats/indices';

let sides = new Uint8Array(0);

function testRows(
  trees: TreeEnsemble,
  node: number,
  values: Float64Array,
  rows: Int32Array,
  start: number,
  end: number,
) {
  if (sides.length < end) sides = new Uint8Array(end);
  const isLeft = sides;
  const flags = trees.flags[node];
  const threshold = trees.threshold[node];
  if (flags & CATEGORICAL)
    for (let at = start; at < end; at++) isLeft[at] = +goesLeft(trees, node, values[rows[at]]);
  else if (flags & MISSING_LEFT)
    for (let at = start; at < end; at++) isLeft[at] = 1 - +(values[rows[at]] > threshold);
  else for (let at = start; at < end; at++) isLeft[at] = +(values[rows[at]] <= threshold);
  return isLeft;
}

/** Moves those of `rows[start..end)` that go left at `node` to the front, and returns where the rest begin. */
export function splitRows(
  trees: TreeEnsemble,
  node: number,
  values: Float64Array,
  rows: Int32Array,
  start: number,
  end: number,
): number {
  const isLeft = testRows(trees, node, values, rows, start, end);
  let middle = start;
  // Every row is swapped, wherever it goes, since a branch here would be mispredicted half the time.
  for (let at = start; at < end; at++) {
    const row = rows[at];
    rows[at] = rows[middle];
    rows[middle] = row;
    middle += isLeft[at];
  }
  return middle;
}

/** Rows sorted by the leaf that they reach in one tree, so that every node's rows lie together. */
export class SortedRows {
  readonly order: Int32Array;
  /** Per row, its leaf's offset into `leafValues`. */
  readonly leafOf: Int32Array;
  /** The first margin that the tree adds to. */
  margin = 0;

  constructor(
    private readonly trees: TreeEnsemble,
    private readonly features: readonly Float64Array[],
    rowCount: number,
  ) {
    this.order = countTo(rowCount);
    this.leafOf = new Int32Array(rowCount);
  }

  /** Three numbers for each split that some row reaches, parents first: its node, start and end. */
  sortBy(tree: number): number[] {
    const splits: number[] = [];
    this.margin = this.trees.treeMargin[tree];
    this.descend(this.trees.treeStart[tree], 0, this.order.length, splits);
    return splits;
  }

  private descend(node: number, start: number, end: number, splits: number[]): void {
    const { trees, order, leafOf } = this;
    const feature = trees.feature[node];
    const right = trees.right[node];
    if (feature < 0) {
      for (let at = start; at < end; at++) leafOf[order[at]] = right;
      return;
    }
    const middle = splitRows(trees, node, this.features[feature], order, start, end);
    splits.push(node, start, end);
    if (middle > start) this.descend(node + 1, start, middle, splits);
    if (middle < end) this.descend(right, middle, end, splits);
  }
}
