import { encodeFeatures } from '../../model/features';
import type { TreeEnsemble } from '../../model/trees';
import type { Job } from '../../job';
import { countTo } from '../../stats/indices';
import { columnLength, takeColumnRows, type Column, type Table } from '../../table/table';
import type { TreeStructure } from '../../explain/scorer';
import { SortedRows, splitRows } from './sorted-rows';

/** Points to which every row is moved in turn. Each column holds one input's value at every point. */
export interface Sweep {
  readonly inputs: readonly number[];
  readonly points: Table;
}

/** Per feature, its value at each point; undefined for the features that the sweep leaves alone. */
export function sweptFeatures({ features }: TreeStructure, { inputs, points }: Sweep) {
  return features.map((feature) => {
    const input = inputs.indexOf(feature.input);
    return input < 0 ? undefined : encodeFeatures([{ ...feature, input }], points)[0];
  });
}

/** Every combination of the grids' values, the last grid changing fastest. */
export function sweepOver(inputs: readonly number[], grids: readonly Column[]): Sweep {
  const rowCount = grids.reduce((count, grid) => count * columnLength(grid), 1);
  let period = rowCount;
  const columns = grids.map((grid) => {
    const size = columnLength(grid);
    period /= size;
    return takeColumnRows(
      grid,
      countTo(rowCount).map((point) => Math.floor(point / period) % size),
    );
  });
  return { inputs, points: { rowCount, columns } };
}

/**
 * Sends rows and points down a tree together: a split on a swept input divides the points, and any other
 * the rows. Each leaf is so reached once, by all its pairs of a row and a point.
 */
export abstract class SweepWalk {
  protected readonly points: Int32Array;
  protected readonly width: number;
  protected margin = 0;
  protected rows: Int32Array = new Int32Array(0);
  private features: readonly Float64Array[] = [];
  private lastWalked = -1;

  constructor(
    protected readonly trees: TreeEnsemble,
    readonly swept: readonly (Float64Array | undefined)[],
    pointCount: number,
  ) {
    this.points = countTo(pointCount);
    this.width = trees.base.length;
  }

  /** Takes the leaves that the rows really reach out of the totals. */
  protected abstract forget(leafOf: Int32Array, rowCount: number): void;
  protected abstract reach(leaf: number, start: number, end: number, first: number, last: number): void;

  begin(features: readonly Float64Array[], scratch: Int32Array): void {
    [this.features, this.rows, this.lastWalked] = [features, scratch, -1];
  }

  /** Only what lies below a split on a swept input can change, so walks start at the highest of those. */
  enter(node: number, sorted: SortedRows, start: number, end: number): void {
    if (node <= this.lastWalked) return;
    const { trees, rows } = this;
    let last = node;
    while (trees.feature[last] >= 0) last = trees.right[last];
    this.lastWalked = last;
    this.margin = sorted.margin;
    rows.set(sorted.order.subarray(start, end));
    this.forget(sorted.leafOf, end - start);
    this.descend(node, 0, end - start, 0, this.points.length);
  }

  private descend(node: number, start: number, end: number, first: number, last: number): void {
    const { trees } = this;
    const feature = trees.feature[node];
    const right = trees.right[node];
    if (feature < 0) return this.reach(right, start, end, first, last);
    const swept = this.swept[feature];
    if (swept) {
      const middle = splitRows(trees, node, swept, this.points, first, last);
      if (middle > first) this.descend(node + 1, start, end, first, middle);
      if (middle < last) this.descend(right, start, end, middle, last);
    } else {
      const middle = splitRows(trees, node, this.features[feature], this.rows, start, end);
      if (middle > start) this.descend(node + 1, start, middle, first, last);
      if (middle < end) this.descend(right, middle, end, first, last);
    }
  }
}

/** Runs all the walks over a block of rows, which is sorted through each tree only once. */
export async function walkSweeps(
  trees: TreeEnsemble,
  features: readonly Float64Array[],
  rowCount: number,
  walks: readonly SweepWalk[],
  job: Job,
): Promise<void> {
  const sorted = new SortedRows(trees, features, rowCount);
  const scratch = new Int32Array(rowCount);
  for (const walk of walks) walk.begin(features, scratch);
  const walksOf = features.map((_, feature) => walks.filter(({ swept }) => swept[feature]));
  for (let tree = 0; tree < trees.treeMargin.length; tree++) {
    enterSplits(trees, sorted, sorted.sortBy(tree), walksOf);
    await job.checkpoint();
  }
}

function enterSplits(trees: TreeEnsemble, sorted: SortedRows, splits: number[], walksOf: SweepWalk[][]) {
  for (let at = 0; at < splits.length; at += 3) {
    const node = splits[at];
    for (const walk of walksOf[trees.feature[node]]) walk.enter(node, sorted, splits[at + 1], splits[at + 2]);
  }
}
