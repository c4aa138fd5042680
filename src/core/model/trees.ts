import { groupedBy } from '../maps';

/**
 * Trees as parallel arrays, each tree in preorder, so a split's left child is the next node.
 * There is one comparison: left when `value <= threshold` in float64. Readers express theirs in it.
 */
export interface TreeEnsemble {
  readonly kind: 'trees';
  /** One per margin. A margin is its base plus its trees' leaf values. */
  readonly base: Float64Array;
  /** Each tree's first node, then the node count. */
  readonly treeStart: Int32Array;
  /** The first margin that each tree adds to. */
  readonly treeMargin: Int32Array;
  /** How many consecutive margins each leaf adds to. */
  readonly leafWidth: number;
  /** The feature tested, or -1 for a leaf. */
  readonly feature: Int32Array;
  readonly threshold: Float64Array;
  /** A split's right child; a leaf's offset into `leafValues`. */
  readonly right: Int32Array;
  /** `MISSING_LEFT`, `CATEGORICAL` and `MEMBERS_LEFT` bits. */
  readonly flags: Uint8Array;
  /** Indexed by a categorical split's `threshold`. Members are whole feature values. */
  readonly categorySets: readonly ReadonlySet<number>[];
  readonly leafValues: Float64Array;
  /** Training weight through each node; absent when the file has none. Path-dependent SHAP needs it. */
  readonly cover?: Float64Array;
  /** Per feature, the impurity or loss that its splits removed in training; absent when the file has none. */
  readonly gain?: Float64Array;
  /** Set where each threshold is the float64 midpoint of two training values, or the next number above that. */
  readonly cuts?: 'at midpoints' | 'above midpoints';
}

export const MISSING_LEFT = 1;
export const CATEGORICAL = 2;
export const MEMBERS_LEFT = 4;

/** Each feature's numeric thresholds, ascending and without repeats. */
export function thresholdsByFeature({ feature, threshold, flags }: TreeEnsemble): Map<number, Float64Array> {
  const splits = [...feature.keys()].filter((node) => feature[node] >= 0 && !(flags[node] & CATEGORICAL));
  return new Map(
    [...groupedBy(splits, (node) => feature[node])].map(([tested, nodes]) => [
      tested,
      Float64Array.from(new Set(nodes.map((node) => threshold[node]))).sort(),
    ]),
  );
}

export function goesLeft(trees: TreeEnsemble, node: number, value: number): boolean {
  const flags = trees.flags[node];
  if (Number.isNaN(value)) return (flags & MISSING_LEFT) !== 0;
  if ((flags & CATEGORICAL) === 0) return value <= trees.threshold[node];
  return trees.categorySets[trees.threshold[node]].has(value) === ((flags & MEMBERS_LEFT) !== 0);
}
