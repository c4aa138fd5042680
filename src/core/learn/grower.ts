import type { Job } from '../job';
import type { Feature } from '../model/model';
import { buildEnsemble, MAX_TREE_DEPTH, type SourceNode, type SourceTree } from '../model/ensemble-builder';
import { MISSING_BIN, type NumericBins } from './bins';
import { SLOT, subtractHistogram, type BinnedExamples, type Totals } from './histogram';
import { NodeKernel } from './node-kernel';
import { SplitSearch, type Split, type SplitRules } from './split';
import type { Examples, Training } from './training';

export interface GrowthRules extends SplitRules {
  readonly maxLeaves: number;
  readonly maxDepth: number;
  /** As XGBoost does: just below the next value of any row, where others cut midway between the node's own. */
  readonly cutsBelowValues?: boolean;
}

interface Leaf {
  readonly id: number;
  readonly depth: number;
  /** Its examples: a view of the grower's own array, which splitting reorders. */
  readonly members: Int32Array;
  readonly totals: Totals;
  /** The sum of its examples' weights. */
  readonly cover: number;
}

interface Candidate {
  readonly leaf: Leaf;
  readonly histogram: Float64Array;
  readonly split: Split;
}

/** Histogram cells summed between checkpoints: a few milliseconds' worth. */
const CHECKPOINT_WORK = 2_000_000;

/** Grows trees leaf by leaf, best gain first, from per-example gradients (Ke et al. 2017). */
export class TreeGrower {
  /** `SLOT` numbers per example. The caller writes the gradient and hessian before each tree. */
  readonly gradients: Float64Array;
  private readonly trees: SourceTree[] = [];
  private readonly members: Int32Array;

  private readonly spareHistograms: Float64Array[] = [];
  private work = 0;

  constructor(
    private readonly binned: BinnedExamples,
    private readonly examples: Examples,
    private readonly training: Training,
    private readonly rules: GrowthRules,
  ) {
    const { weights } = examples;
    this.gradients = new Float64Array(weights.length * SLOT);
    this.members = new Int32Array(weights.length);
  }

  /** Adds a tree. `leafValue` is told each leaf's Newton step and examples, and says what the leaf holds. */
  async grow(leafValue: (step: number, members: Int32Array) => number, job: Job, margin = 0): Promise<void> {
    const { maxLeaves, l2 } = this.rules;
    const nodes: SourceNode[] = [];
    const leaves = new Map<number, Leaf>();
    const candidates: Candidate[] = [];
    const consider = (leaf: Leaf, histogram: Float64Array) => {
      leaves.set(leaf.id, leaf);
      const split = this.bestSplit(leaf, histogram);
      if (split) candidates.push({ leaf, histogram, split });
      else this.spareHistograms.push(histogram);
    };

    const members = countUp(this.members);
    const kernel = new NodeKernel(this.binned, this.gradients);
    const { histogram, totals } = this.sum(members, kernel);
    consider({ id: 0, depth: 0, members, totals, cover: this.examples.totalWeight }, histogram);
    for (let id = 1; candidates.length > 0 && leaves.size < maxLeaves; id += 2) {
      // With no limit on leaves the order does not matter, and depth first holds the fewest histograms.
      const parent = maxLeaves < Infinity ? takeBest(candidates) : candidates.pop()!;
      leaves.delete(parent.leaf.id);
      nodes[parent.leaf.id] = this.splitNode(parent, id);
      this.divide(parent, id, kernel, consider);
      if (this.work > CHECKPOINT_WORK) await job.checkpoint().then(() => (this.work = 0));
    }
    for (const { histogram } of candidates) this.spareHistograms.push(histogram);

    for (const { id, members, totals, cover } of leaves.values()) {
      const step = totals.hessian > 0 ? -totals.gradient / (totals.hessian + l2) : 0;
      nodes[id] = { values: [leafValue(step, members)], cover };
    }
    this.trees.push({ nodeCount: nodes.length, margin, node: (id) => nodes[id] });
  }

  /** The trees grown so far, and the features that they test. */
  finish(...base: number[]) {
    const features = this.binned.columns.map((column, input): Feature => {
      if (column.kind === 'numeric') return { input };
      const { binOf } = column;
      return { input, encode: (cell) => binOf(cell) || NaN };
    });
    return {
      features,
      predictor: buildEnsemble(this.trees, { base, featureCount: features.length }),
    };
  }

  private sum(members: Int32Array, kernel: NodeKernel) {
    const { offsets, columns } = this.binned;
    const histogram = this.spareHistograms.pop() ?? new Float64Array(offsets[columns.length]);
    this.work += members.length * columns.length + histogram.length;
    return { histogram, totals: kernel.fill(histogram, members) };
  }

  private bestSplit({ depth, totals, members, cover }: Leaf, histogram: Float64Array): Split | undefined {
    const { maxDepth, minLeafSize } = this.rules;
    const size = this.training.weightsAreCounts ? cover : members.length;
    if (depth >= Math.min(maxDepth, MAX_TREE_DEPTH) || size < 2 * minLeafSize) return undefined;
    return new SplitSearch(histogram, totals, size, this.rules).over(this.binned);
  }

  /** Only the smaller child is summed; the larger is the parent less it. */
  private divide(
    parent: Candidate,
    leftId: number,
    kernel: NodeKernel,
    consider: (leaf: Leaf, histogram: Float64Array) => void,
  ) {
    const { members, totals, cover } = parent.leaf;
    const depth = parent.leaf.depth + 1;
    const leftCount = kernel.partition(members, parent.split);
    const sides = [members.subarray(0, leftCount), members.subarray(leftCount)];
    const small = Number(sides[1].length < sides[0].length);
    const part = this.sum(sides[small], kernel);
    const partCover = this.training.weights
      ? sumAt(this.examples.weights, sides[small])
      : sides[small].length;
    subtractHistogram(parent.histogram, part.histogram);
    const rest = {
      gradient: totals.gradient - part.totals.gradient,
      hessian: totals.hessian - part.totals.hessian,
    };
    const large = 1 - small;
    consider(
      { id: leftId + large, depth, members: sides[large], totals: rest, cover: cover - partCover },
      parent.histogram,
    );
    consider(
      { id: leftId + small, depth, members: sides[small], totals: part.totals, cover: partCover },
      part.histogram,
    );
  }

  private splitNode({ split, leaf: { cover } }: Candidate, left: number): SourceNode {
    const { column: feature, missingLeft } = split;
    if ('leftBins' in split) {
      const categories = split.leftBins.filter((bin) => bin !== MISSING_BIN);
      return { feature, left, right: left + 1, missingLeft, cover, categories, membersLeft: true };
    }
    const bins = this.binned.columns[feature] as NumericBins;
    const next = bins.lowest[split.lastBin + 1];
    const threshold =
      this.rules.cutsBelowValues && Number.isFinite(next)
        ? Math.max(bins.highest[split.lastBin], next - Math.abs(next) * 1e-12 - Number.MIN_VALUE)
        : thresholdBetween(bins, split.lastBin, split.nextBin);
    return { feature, left, right: left + 1, missingLeft, cover, threshold };
  }
}

function takeBest(candidates: Candidate[]): Candidate {
  let best = 0;
  for (let at = 1; at < candidates.length; at++) {
    if (candidates[at].split.gain > candidates[best].split.gain) best = at;
  }
  return candidates.splice(best, 1)[0];
}

/** Midway between the node's nearest values on the two sides. */
function thresholdBetween({ lowest, highest }: NumericBins, lastBin: number, nextBin: number): number {
  if (nextBin === lowest.length) return Infinity;
  const [below, above] = [highest[lastBin], lowest[nextBin]];
  const middle = below / 2 + above / 2;
  return middle < above ? middle : below;
}

function countUp(array: Int32Array): Int32Array {
  for (let at = 0; at < array.length; at++) array[at] = at;
  return array;
}

function sumAt(values: Float64Array, places: Int32Array): number {
  let sum = 0;
  for (let at = 0; at < places.length; at++) sum += values[places[at]];
  return sum;
}
