import { InputError } from '../errors';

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
}

export const MISSING_LEFT = 1;
export const CATEGORICAL = 2;
export const MEMBERS_LEFT = 4;

export const MAX_TREE_DEPTH = 2000;

export function goesLeft(trees: TreeEnsemble, node: number, value: number): boolean {
  const flags = trees.flags[node];
  if (Number.isNaN(value)) return (flags & MISSING_LEFT) !== 0;
  if ((flags & CATEGORICAL) === 0) return value <= trees.threshold[node];
  return trees.categorySets[trees.threshold[node]].has(value) === ((flags & MEMBERS_LEFT) !== 0);
}

export type SourceNode = { cover?: number } & (
  | { values: ArrayLike<number> }
  | ({ feature: number; left: number; right: number; missingLeft: boolean } & (
      { threshold: number } | { categories: Iterable<number>; membersLeft: boolean }
    ))
);

/** A tree as its file numbers it. Nodes that the root does not reach are never asked for. */
export interface SourceTree {
  readonly nodeCount: number;
  /** 0 unless given. */
  readonly root?: number;
  /** The first margin that it adds to; 0 unless given. */
  readonly margin?: number;
  node(id: number): SourceNode;
}

export interface EnsembleShape {
  readonly base: ArrayLike<number>;
  readonly featureCount: number;
  /** 1 unless given. */
  readonly leafWidth?: number;
}

/** Lays out and validates trees, so that the code that walks them can trust them. */
export function buildEnsemble(sources: readonly SourceTree[], shape: EnsembleShape): TreeEnsemble {
  const { featureCount, leafWidth = 1 } = shape;
  const capacity = sources.reduce((sum, source) => sum + source.nodeCount, 0);
  const feature = new Int32Array(capacity);
  const threshold = new Float64Array(capacity);
  const right = new Int32Array(capacity);
  const flags = new Uint8Array(capacity);
  const cover = new Float64Array(capacity);
  // A binary tree has one more leaf than splits, but a corrupt one is only found out part-way.
  const leafValues = new Float64Array(((capacity + sources.length) >>> 1) * leafWidth);
  const categorySets: Set<number>[] = [];
  const treeStart = new Int32Array(sources.length + 1);
  let nodeCount = 0;
  let valueCount = 0;
  let hasCover = true;

  sources.forEach((source, tree) => {
    const corrupt = (cause: string) => new InputError(`The model is corrupt: tree ${tree} ${cause}.`);
    const margin = source.margin ?? 0;
    if (!(margin >= 0 && margin + leafWidth <= shape.base.length)) throw corrupt('serves an unknown output');
    const seen = new Uint8Array(source.nodeCount);

    const append = (id: number, depth: number): void => {
      if (seen[id] === undefined) throw corrupt(`points to node ${id}, which it lacks`);
      if (seen[id]) throw corrupt(`reaches node ${id} twice, so it is cyclic or not a tree`);
      if (depth > MAX_TREE_DEPTH)
        throw new InputError(`Tree ${tree} is deeper than ${MAX_TREE_DEPTH} levels.`);
      seen[id] = 1;
      const node = source.node(id);
      const at = nodeCount++;
      if (node.cover === undefined) hasCover = false;
      else cover[at] = node.cover;
      if ('values' in node) {
        feature[at] = -1;
        right[at] = valueCount;
        for (let i = 0; i < leafWidth; i++) {
          if (!Number.isFinite(node.values[i])) throw corrupt(`has no number in leaf ${id}`);
          leafValues[valueCount++] = node.values[i];
        }
        return;
      }
      if (!Number.isInteger(node.feature) || node.feature < 0 || node.feature >= featureCount) {
        throw corrupt(`tests feature ${node.feature}, but there are ${featureCount}`);
      }
      feature[at] = node.feature;
      flags[at] = node.missingLeft ? MISSING_LEFT : 0;
      if ('categories' in node) {
        flags[at] |= CATEGORICAL | (node.membersLeft ? MEMBERS_LEFT : 0);
        threshold[at] = categorySets.push(new Set(node.categories)) - 1;
      } else {
        threshold[at] = node.threshold;
        if (Number.isNaN(threshold[at])) throw corrupt(`has no threshold in node ${id}`);
      }
      append(node.left, depth + 1);
      right[at] = nodeCount;
      append(node.right, depth + 1);
    };
    append(source.root ?? 0, 0);
    treeStart[tree + 1] = nodeCount;
  });

  return {
    kind: 'trees',
    base: Float64Array.from(shape.base),
    treeStart,
    treeMargin: Int32Array.from(sources, (source) => source.margin ?? 0),
    leafWidth,
    feature: feature.subarray(0, nodeCount),
    threshold: threshold.subarray(0, nodeCount),
    right: right.subarray(0, nodeCount),
    flags: flags.subarray(0, nodeCount),
    categorySets,
    leafValues: leafValues.subarray(0, valueCount),
    cover: hasCover ? cover.subarray(0, nodeCount) : undefined,
  };
}
