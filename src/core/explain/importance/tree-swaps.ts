import type { Job } from '../../job';
import { treeMargins } from '../../model/tree-margins';
import type { TreeEnsemble } from '../../model/trees';
import type { TreeStructure } from '../effects/scorer';
import { SortedRows, splitRows } from '../effects/sorted-rows';

/**
 * Rows that have taken some of their features from other rows. Most still reach their own leaf, so only
 * those that turn off their own path are followed, from the split where they do.
 */
class Swap {
  /** Per row, the last tree in which it turned off, counted from 1. */
  private readonly turnedIn: Int32Array;

  constructor(
    private readonly trees: TreeEnsemble,
    private readonly sorted: SortedRows,
    private readonly features: readonly Float64Array[],
    readonly margins: Float64Array,
    private readonly rows: Int32Array,
  ) {
    this.turnedIn = new Int32Array(rows.length);
  }

  enter(tree: number, node: number, start: number, middle: number, end: number): void {
    const { trees, rows } = this;
    const values = this.features[trees.feature[node]];
    rows.set(this.sorted.order.subarray(start, end), start);
    const turningRight = splitRows(trees, node, values, rows, start, middle);
    const turningLeft = splitRows(trees, node, values, rows, middle, end);
    this.turn(tree, trees.right[node], turningRight, middle);
    this.turn(tree, node + 1, middle, turningLeft);
  }

  /** Rows that turned off higher up never come this way. */
  private turn(tree: number, node: number, start: number, end: number): void {
    const { rows, turnedIn } = this;
    let kept = start;
    for (let at = start; at < end; at++) {
      const row = rows[at];
      rows[kept] = row;
      kept += +(turnedIn[row] <= tree);
      turnedIn[row] = tree + 1;
    }
    if (kept > start) this.descend(node, start, kept);
  }

  private descend(node: number, start: number, end: number): void {
    const { trees, rows } = this;
    const feature = trees.feature[node];
    const right = trees.right[node];
    if (feature < 0) return this.reach(right, start, end);
    const middle = splitRows(trees, node, this.features[feature], rows, start, end);
    if (middle > start) this.descend(node + 1, start, middle);
    if (middle < end) this.descend(right, middle, end);
  }

  private reach(leaf: number, start: number, end: number): void {
    const { rows, margins } = this;
    const { leafValues, leafWidth, base } = this.trees;
    const { leafOf, margin } = this.sorted;
    const width = base.length;
    for (let i = 0; i < leafWidth; i++) {
      const value = leafValues[leaf + i];
      for (let at = start; at < end; at++) {
        const row = rows[at];
        margins[row * width + margin + i] += value - leafValues[leafOf[row] + i];
      }
    }
  }
}

/** `[group][donor]`: the rows' margins once that group of inputs is taken from that donor's features. */
export async function swappedMargins(
  { predictor: trees, features }: TreeStructure,
  own: readonly Float64Array[],
  donors: readonly (readonly Float64Array[])[],
  groups: readonly (readonly number[])[],
  job: Job,
): Promise<Float64Array[][]> {
  const rowCount = own[0].length;
  const margins = treeMargins(trees, own, rowCount);
  const sorted = new SortedRows(trees, own, rowCount);
  const scratch = new Int32Array(rowCount);
  const groupOf = features.map(({ input }) => groups.findIndex((group) => group.includes(input)));
  const swaps = groups.map((_, group) =>
    donors.map((donor) => {
      const mixed = own.map((values, feature) => (groupOf[feature] === group ? donor[feature] : values));
      return new Swap(trees, sorted, mixed, margins.slice(), scratch);
    }),
  );
  const swapsOf = groupOf.map((group) => swaps[group] ?? []);
  for (let tree = 0; tree < trees.treeMargin.length; tree++) {
    enterSplits(trees, tree, sorted.sortBy(tree), swapsOf);
    await job.checkpoint();
  }
  return swaps.map((ofGroup) => ofGroup.map((swap) => swap.margins));
}

function enterSplits(trees: TreeEnsemble, tree: number, splits: number[], swapsOf: Swap[][]): void {
  for (let at = 0; at < splits.length; at += 4) {
    const node = splits[at];
    for (const swap of swapsOf[trees.feature[node]])
      swap.enter(tree, node, splits[at + 1], splits[at + 2], splits[at + 3]);
  }
}
