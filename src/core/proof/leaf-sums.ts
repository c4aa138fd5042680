import type { Feature } from '../model/model';
import { goesLeft, type TreeEnsemble } from '../model/trees';
import type { TrainingRows } from '../model/witness';
import { featureBlocks } from './blocks';

/** What a booster's loss makes of a row's margins, for the tree that adds to one of them. */
export type Hessian = (margins: Float64Array, start: number, width: number, own: number) => number;

export interface Routing {
  readonly features: readonly Feature[];
  readonly trees: TreeEnsemble;
  /** With `hessian`, they must be the first so many. */
  readonly chosen: readonly number[];
  /** For each row of the file. */
  readonly weights?: Float64Array;
  readonly hessian?: { readonly of: Hessian; readonly treesPerRound: number };
  /** For each chosen tree: which of the training rows, by place, also count in `marked`. */
  readonly marks: readonly (Uint8Array | undefined)[];
}

/** The weight of rows through each node of one tree. */
export interface NodeSums {
  readonly tree: number;
  readonly all: Float64Array;
  readonly marked: Float64Array;
  /** At the leaves alone. */
  readonly squares: Float64Array;
  /** At each node or above it: the rows so near a threshold that the last digit of a mean or a parsed number would send them the other way. */
  readonly nearMisses: Int32Array;
  /** For each split, the rows that came to it with a missing value. */
  readonly gaps: Int32Array;
}

const LAST_DIGITS = 1e-14;

function leavesOf(
  trees: TreeEnsemble,
  sums: NodeSums,
  columns: readonly Float64Array[],
  into: Int32Array,
): void {
  const { feature, threshold, right, flags, treeStart } = trees;
  for (let row = 0; row < into.length; row++) {
    let node = treeStart[sums.tree];
    for (let tested = feature[node]; tested >= 0; tested = feature[node]) {
      const value = columns[tested][row];
      const above = value - threshold[node];
      const isPlain = flags[node] < 2 && !Number.isNaN(above);
      if (isPlain && Math.abs(above) < LAST_DIGITS * Math.abs(value))
        sums.nearMisses[node - treeStart[sums.tree]]++;
      if (Number.isNaN(value)) sums.gaps[node - treeStart[sums.tree]]++;
      node = (isPlain ? above <= 0 : goesLeft(trees, node, value)) ? node + 1 : right[node];
    }
    into[row] = node;
  }
}

/** 1 for each feature that some of these trees split on. */
export function featuresTested(
  { feature, treeStart }: TreeEnsemble,
  chosen: Iterable<number>,
  featureCount: number,
): Uint8Array {
  const isTested = new Uint8Array(featureCount);
  for (const tree of chosen)
    for (let node = treeStart[tree]; node < treeStart[tree + 1]; node++)
      if (feature[node] >= 0) isTested[feature[node]] = 1;
  return isTested;
}

/** Sends the training rows down the chosen trees. */
export function nodeSums(training: TrainingRows, routing: Routing): NodeSums[] {
  const { features, trees, chosen, weights, hessian, marks } = routing;
  const { treeStart, feature, right, base, leafValues, treeMargin } = trees;
  const width = base.length;
  const results = chosen.map((tree): NodeSums => {
    const size = treeStart[tree + 1] - treeStart[tree];
    return {
      tree,
      all: new Float64Array(size),
      marked: new Float64Array(size),
      squares: new Float64Array(size),
      nearMisses: new Int32Array(size),
      gaps: new Int32Array(size),
    };
  });
  const isTested = featuresTested(trees, chosen, features.length);

  for (const { start, rows, values } of featureBlocks(training, features)) {
    const columns = features.map((_, at) => (isTested[at] ? values(at) : new Float64Array()));
    const leaves = new Int32Array(rows.length);
    const margins = new Float64Array(hessian ? rows.length * width : 0).map((_, at) => base[at % width]);
    let before = margins;
    results.forEach((sums, at) => {
      const [first, own, marked] = [treeStart[sums.tree], treeMargin[sums.tree], marks[at]];
      if (hessian && at % hessian.treesPerRound === 0) before = margins.slice();
      leavesOf(trees, sums, columns, leaves);
      for (let row = 0; row < rows.length; row++) {
        let weight = weights ? weights[rows[row]] : 1;
        if (hessian) {
          weight *= hessian.of(before, row * width, width, own);
          margins[row * width + own] += leafValues[right[leaves[row]]];
        }
        sums.all[leaves[row] - first] += weight;
        sums.squares[leaves[row] - first] += weight * weight;
        if (marked?.[start + row]) sums.marked[leaves[row] - first] += weight;
      }
    });
  }

  for (const { tree, all, marked, nearMisses } of results) {
    const first = treeStart[tree];
    for (let node = 0; node < all.length; node++) {
      if (feature[first + node] < 0) continue;
      nearMisses[node + 1] += nearMisses[node];
      nearMisses[right[first + node] - first] += nearMisses[node];
    }
    for (let node = all.length - 1; node >= 0; node--) {
      if (feature[first + node] < 0) continue;
      const other = right[first + node] - first;
      all[node] = all[node + 1] + all[other];
      marked[node] = marked[node + 1] + marked[other];
    }
  }
  return results;
}
