import type { Job } from '../job';
import type { Feature } from '../model/model';
import { buildEnsemble, MAX_TREE_DEPTH, type SourceNode, type SourceTree } from '../model/trees';
import { MISSING_BIN, type NumericBins } from './bins';
import { fillHistogram, SLOT, subtractHistogram, type BinnedExamples, type Totals } from './histogram';
import { SplitSearch, type Split, type SplitRules } from './split';
import type { Examples, Training } from './training';

export interface GrowthRules extends SplitRules {
  readonly maxLeaves: number;
  readonly maxDepth: number;
}

interface Leaf {
  readonly id: number;
  readonly depth: number;
  /** Its examples: a view of the grower's own array, which splitting reorders. */
  readonly members: Int32Array;
  readonly totals: Totals;
}

type Candidate = Leaf & { readonly histogram: Float64Array; readonly split: Split };

/** Histogram cells summed between checkpoints: a few milliseconds' worth. */
const CHECKPOINT_WORK = 2_000_000;

/** Grows trees leaf by leaf, best gain first, from per-example gradients (Ke et al. 2017). */
export class TreeGrower {
  /** `SLOT` numbers per example. The caller writes the gradient and hessian before each tree. */
  readonly gradients: Float64Array;
  private readonly trees: SourceTree[] = [];
  private readonly members: Int32Array;
  private readonly scratch: Int32Array;
  private readonly spareHistograms: Float64Array[] = [];
  private work = 0;

  constructor(
    private readonly binned: BinnedExamples,
    private readonly examples: Examples,
    training: Training,
    private readonly rules: GrowthRules,
  ) {
    const { weights } = examples;
    this.gradients = new Float64Array(weights.length * SLOT).fill(1);
    if (training.weightsAreCounts) weights.forEach((weight, at) => (this.gradients[at * SLOT + 2] = weight));
    this.members = new Int32Array(weights.length);
    this.scratch = new Int32Array(weights.length);
  }

  /** Adds a tree. `leafValue` is told each leaf's Newton step and examples, and says what the leaf holds. */
  async grow(leafValue: (step: number, members: Int32Array) => number, job: Job): Promise<void> {
    const { maxLeaves, l2 } = this.rules;
    const nodes: SourceNode[] = [];
    const leaves = new Map<number, Leaf>();
    const candidates: Candidate[] = [];
    const consider = (leaf: Leaf, histogram: Float64Array) => {
      leaves.set(leaf.id, leaf);
      const split = this.bestSplit(leaf, histogram);
      if (split) candidates.push({ ...leaf, histogram, split });
      else this.spareHistograms.push(histogram);
    };

    const root = this.sum(countUp(this.members));
    consider({ id: 0, depth: 0, members: this.members, totals: root.totals }, root.histogram);
    for (let id = 1; candidates.length > 0 && leaves.size < maxLeaves; id += 2) {
      // With no limit on leaves the order does not matter, and depth first holds the fewest histograms.
      if (maxLeaves < Infinity) candidates.sort((a, b) => a.split.gain - b.split.gain);
      const parent = candidates.pop()!;
      leaves.delete(parent.id);
      nodes[parent.id] = this.splitNode(parent.split, id);
      this.divide(parent).forEach(({ histogram, members, totals }, side) =>
        consider({ id: id + side, depth: parent.depth + 1, members, totals }, histogram),
      );
      if (this.work > CHECKPOINT_WORK) await job.checkpoint().then(() => (this.work = 0));
    }
    for (const { histogram } of candidates) this.spareHistograms.push(histogram);

    for (const { id, members, totals } of leaves.values()) {
      const step = totals.hessian > 0 ? -totals.gradient / (totals.hessian + l2) : 0;
      nodes[id] = { values: [leafValue(step, members)], cover: sumAt(this.examples.weights, members) };
    }
    for (const node of nodes.toReversed()) {
      if ('left' in node) node.cover = nodes[node.left].cover! + nodes[node.right].cover!;
    }
    this.trees.push({ nodeCount: nodes.length, node: (id) => nodes[id] });
  }

  /** The trees grown so far, and the features that they test. */
  finish(base: number) {
    const features = this.binned.columns.map((column, input): Feature => {
      if (column.kind === 'numeric') return { input };
      const { binOf } = column;
      return { input, encode: (cell) => binOf(cell) || NaN };
    });
    return {
      features,
      predictor: buildEnsemble(this.trees, { base: [base], featureCount: features.length }),
    };
  }

  private sum(members: Int32Array) {
    const { offsets, columns } = this.binned;
    const histogram = this.spareHistograms.pop() ?? new Float64Array(offsets[columns.length]);
    this.work += members.length * columns.length + histogram.length;
    return { members, histogram, totals: fillHistogram(histogram, this.binned, this.gradients, members) };
  }

  private bestSplit({ depth, totals }: Leaf, histogram: Float64Array): Split | undefined {
    const { maxDepth, minLeafSize } = this.rules;
    if (depth >= Math.min(maxDepth, MAX_TREE_DEPTH) || totals.size < 2 * minLeafSize) return undefined;
    return new SplitSearch(histogram, totals, this.rules).over(this.binned);
  }

  /** Only the smaller child is summed; the larger is the parent less it. */
  private divide({ members, split, histogram, totals }: Candidate) {
    const leftCount = partition(
      members,
      this.binned.columns[split.column].bins,
      split.leftBins,
      this.scratch,
    );
    const [left, right] = [members.subarray(0, leftCount), members.subarray(leftCount)];
    const leftIsSmaller = left.length < right.length;
    const smaller = this.sum(leftIsSmaller ? left : right);
    subtractHistogram(histogram, smaller.histogram);
    const larger = {
      members: leftIsSmaller ? right : left,
      histogram,
      totals: {
        gradient: totals.gradient - smaller.totals.gradient,
        hessian: totals.hessian - smaller.totals.hessian,
        size: totals.size - smaller.totals.size,
      },
    };
    return leftIsSmaller ? [smaller, larger] : [larger, smaller];
  }

  private splitNode(split: Split, left: number): SourceNode {
    const node = { feature: split.column, left, right: left + 1, missingLeft: split.missingLeft };
    const column = this.binned.columns[split.column];
    return column.kind === 'numeric'
      ? { ...node, threshold: thresholdOf(column, split) }
      : { ...node, categories: split.leftBins.filter((bin) => bin !== MISSING_BIN), membersLeft: true };
  }
}

/** Midway between the node's nearest values on the two sides. */
function thresholdOf({ lowest, highest }: NumericBins, { leftBins, nextBin }: Split): number {
  if (nextBin === undefined) return Infinity;
  const [below, above] = [highest[leftBins.at(-1)!], lowest[nextBin]];
  const middle = below / 2 + above / 2;
  return middle < above ? middle : below;
}

const isLeftBin = new Uint8Array(256);

/** Moves to the front, in order, the members whose bin goes left, and counts them. */
function partition(members: Int32Array, bins: Uint8Array, leftBins: readonly number[], scratch: Int32Array) {
  isLeftBin.fill(0);
  for (const bin of leftBins) isLeftBin[bin] = 1;
  let leftCount = 0;
  for (let at = 0; at < members.length; at++) {
    // Written to both sides, since a branch here could not be predicted.
    const example = members[at];
    members[leftCount] = scratch[at - leftCount] = example;
    leftCount += isLeftBin[bins[example]];
  }
  members.set(scratch.subarray(0, members.length - leftCount), leftCount);
  return leftCount;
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
