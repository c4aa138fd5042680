import { InputError } from '../errors';
import { CATEGORICAL, MEMBERS_LEFT, MISSING_LEFT, type TreeEnsemble } from './trees';

export const MAX_TREE_DEPTH = 2000;

export type SourceNode = { cover?: number } & (
  | { values: ArrayLike<number> }
  | ({ feature: number; left: number; right: number; missingLeft: boolean; gain?: number } & (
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

/**
 * Lays out and validates trees, so that the code that walks them can trust them. It leads the walk:
 * each call returns the id of the node to add next, or `TREE_DONE`. `buildEnsemble` is the easy way in.
 */
export class EnsembleBuilder {
  private readonly feature: Int32Array;
  private readonly threshold: Float64Array;
  private readonly right: Int32Array;
  private readonly flags: Uint8Array;
  private readonly cover: Float64Array;
  private readonly leafValues: Float64Array;
  private readonly leafWidth: number;
  private readonly categorySets: Set<number>[] = [];
  private readonly treeStart: number[] = [];
  private readonly treeMargin: number[] = [];
  private nodeCount = 0;
  private valueCount = 0;
  private seen = new Uint8Array(0);
  private id = 0;
  private depth = 0;
  /** For each split whose right child is still to come: that child's id and depth, and the split's place. */
  private readonly pending = new Int32Array(3 * (MAX_TREE_DEPTH + 1));
  private pendingEnd = 0;

  constructor(
    private readonly shape: EnsembleShape,
    nodeCounts: readonly number[],
  ) {
    const capacity = nodeCounts.reduce((sum, count) => sum + count, 0);
    this.leafWidth = shape.leafWidth ?? 1;
    this.feature = new Int32Array(capacity);
    this.threshold = new Float64Array(capacity);
    this.right = new Int32Array(capacity);
    this.flags = new Uint8Array(capacity);
    this.cover = new Float64Array(capacity);
    // A binary tree has one more leaf than splits, but a corrupt one is only found out part-way.
    this.leafValues = new Float64Array(((capacity + nodeCounts.length) >>> 1) * this.leafWidth);
  }

  startTree(nodeCount: number, root = 0, margin = 0): number {
    this.treeStart.push(this.nodeCount);
    this.treeMargin.push(margin);
    if (!(margin >= 0 && margin + this.leafWidth <= this.shape.base.length))
      throw this.corrupt('serves an unknown output');
    this.seen = new Uint8Array(nodeCount);
    this.depth = 0;
    return (this.id = this.claim(root));
  }

  addLeaf(values: ArrayLike<number>, cover: number): number {
    const at = this.nodeCount++;
    this.cover[at] = cover;
    this.feature[at] = -1;
    this.right[at] = this.valueCount;
    for (let i = 0; i < this.leafWidth; i++) {
      if (!Number.isFinite(values[i])) throw this.corrupt(`has no number in leaf ${this.id}`);
      this.leafValues[this.valueCount++] = values[i];
    }
    if (this.pendingEnd === 0) return TREE_DONE;
    this.right[this.pending[--this.pendingEnd]] = this.nodeCount;
    this.depth = this.pending[--this.pendingEnd];
    return (this.id = this.pending[--this.pendingEnd]);
  }

  addSplit(
    feature: number,
    threshold: number,
    flags: number,
    left: number,
    right: number,
    cover: number,
  ): number {
    if (!Number.isInteger(feature) || feature < 0 || feature >= this.shape.featureCount) {
      throw this.corrupt(`tests feature ${feature}, but there are ${this.shape.featureCount}`);
    }
    if (Number.isNaN(threshold)) throw this.corrupt(`has no threshold in node ${this.id}`);
    if (++this.depth > MAX_TREE_DEPTH) {
      throw new InputError(`Tree ${this.treeStart.length - 1} is deeper than ${MAX_TREE_DEPTH} levels.`);
    }
    const at = this.nodeCount++;
    this.cover[at] = cover;
    this.feature[at] = feature;
    this.threshold[at] = threshold;
    this.flags[at] = flags;
    this.id = this.claim(left);
    this.pending[this.pendingEnd++] = this.claim(right);
    this.pending[this.pendingEnd++] = this.depth;
    this.pending[this.pendingEnd++] = at;
    return left;
  }

  /** Returns what stands in for the threshold of a `CATEGORICAL` split. */
  addCategories(members: Iterable<number>): number {
    return this.categorySets.push(new Set(members)) - 1;
  }

  finish(hasCover: boolean): TreeEnsemble {
    const { nodeCount, leafWidth, categorySets } = this;
    return {
      kind: 'trees',
      base: Float64Array.from(this.shape.base),
      treeStart: Int32Array.from([...this.treeStart, nodeCount]),
      treeMargin: Int32Array.from(this.treeMargin),
      leafWidth,
      feature: this.feature.subarray(0, nodeCount),
      threshold: this.threshold.subarray(0, nodeCount),
      right: this.right.subarray(0, nodeCount),
      flags: this.flags.subarray(0, nodeCount),
      categorySets,
      leafValues: this.leafValues.subarray(0, this.valueCount),
      cover: hasCover ? this.cover.subarray(0, nodeCount) : undefined,
    };
  }

  private claim(id: number): number {
    if (this.seen[id] !== 0) {
      throw this.corrupt(
        this.seen[id]
          ? `reaches node ${id} twice, so it is cyclic or not a tree`
          : `points to node ${id}, which it lacks`,
      );
    }
    this.seen[id] = 1;
    return id;
  }

  private corrupt(cause: string): InputError {
    return new InputError(`The model is corrupt: tree ${this.treeStart.length - 1} ${cause}.`);
  }
}

export const TREE_DONE = -1;

export function buildEnsemble(sources: readonly SourceTree[], shape: EnsembleShape): TreeEnsemble {
  const builder = new EnsembleBuilder(
    shape,
    sources.map(({ nodeCount }) => nodeCount),
  );
  let hasCover = true;
  let gain: Float64Array | undefined = new Float64Array(shape.featureCount);
  const add = (node: SourceNode): number => {
    if (node.cover === undefined) hasCover = false;
    const { cover = 0 } = node;
    if ('values' in node) return builder.addLeaf(node.values, cover);
    const { feature, left, right } = node;
    if (node.gain === undefined) gain = undefined;
    else if (gain) gain[feature] += node.gain;
    const flags = node.missingLeft ? MISSING_LEFT : 0;
    if (!('categories' in node)) return builder.addSplit(feature, node.threshold, flags, left, right, cover);
    const categorical = flags | CATEGORICAL | (node.membersLeft ? MEMBERS_LEFT : 0);
    return builder.addSplit(feature, builder.addCategories(node.categories), categorical, left, right, cover);
  };
  for (const source of sources) {
    let id = builder.startTree(source.nodeCount, source.root, source.margin);
    while (id !== TREE_DONE) id = add(source.node(id));
  }
  return { ...builder.finish(hasCover), gain };
}
