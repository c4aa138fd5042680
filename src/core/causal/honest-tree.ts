import { SLOT, subtractHistogram, type BinnedExamples } from '../learn/histogram';
import { NodeKernel } from '../learn/node-kernel';
import { SplitSearch } from '../learn/split';
import { sumOf } from '../stats/sums';
import type { LittleBags } from './little-bags';
import type { Moments } from './moments';

export interface TreeInput {
  readonly binned: BinnedExamples;
  /** The partially linear moments, by example. Only those of `learning` are read. */
  readonly moments: Moments;
  /** The examples to learn from. Each is predicted by the trees that never saw it. */
  readonly learning: Int32Array;
  /** Further examples to predict. */
  readonly others: Int32Array;
}

const LEAST_LEAF = 5;
/** Of its parent. Slivers cut off the edge are mostly noise. */
const LEAST_CHILD_SHARE = 0.1;
/** Each tree is read at several depths: where nodes first have fewer rows than these multiples of the finest. */
export const COARSENESS = [64, 16, 4, 1];
/** Bounds the size of a tree on large data. */
const MOST_LEAVES = 400;

interface Node {
  readonly splitting: Int32Array;
  readonly estimating: Int32Array;
  readonly predicted: Int32Array;
  readonly histogram: Float64Array;
}

/** Hands each leaf's estimate to the readings as it grows, so that no tree is ever stored. */
export class HonestTree {
  /** With these, the boosting gain of a split is the fall in R-loss. */
  private readonly gradients: Float64Array;
  private readonly kernel: NodeKernel;
  private readonly histograms: Float64Array[] = [];
  private readonly finest: number;
  private readonly leastExposure: number;

  constructor(
    private readonly input: TreeInput,
    private readonly readings: readonly LittleBags[],
  ) {
    const { exposure, response } = input.moments;
    this.gradients = new Float64Array(SLOT * exposure.length).map(
      (_, at) => (at % SLOT === 0 ? response : exposure)[Math.floor(at / SLOT)],
    );
    this.kernel = new NodeKernel(input.binned, this.gradients);
    this.finest = Math.max(2 * LEAST_LEAF, input.learning.length / 4 / MOST_LEAVES);
    this.leastExposure = sumOf(exposure) / exposure.length;
  }

  grow(splitting: Int32Array, estimating: Int32Array, predicted: Int32Array): void {
    const histogram = this.histogramAt(0);
    this.kernel.fill(histogram, splitting);
    this.visit({ splitting, estimating, predicted, histogram }, 0, 0);
  }

  private histogramAt(depth: number): Float64Array {
    return (this.histograms[depth] ??= new Float64Array(this.input.binned.offsets.at(-1)!));
  }

  /** Readings before `firstOpen` have ended at an ancestor. */
  private visit(node: Node, depth: number, firstOpen: number): void {
    const children = node.splitting.length >= this.finest ? this.divide(node, depth) : undefined;
    let open = firstOpen;
    // The root is no leaf of any reading that could go on, since it tells nobody apart.
    const endsHere = () => !children || (depth > 0 && node.splitting.length < this.finest * COARSENESS[open]);
    while (open < COARSENESS.length && endsHere()) open++;
    if (open > firstOpen) {
      const { gradient, hessian } = this.totalsOf(node.estimating);
      const size = node.estimating.length;
      for (let at = firstOpen; at < open; at++)
        this.readings[at].addLeaf(node.predicted, gradient / size, hessian / size);
    }
    for (const child of children ?? []) this.visit(child, depth + 1, open);
  }

  private totalsOf(examples: Int32Array) {
    let gradient = 0;
    let hessian = 0;
    for (let at = 0; at < examples.length; at++) {
      gradient += this.gradients[SLOT * examples[at]];
      hessian += this.gradients[SLOT * examples[at] + 1];
    }
    return { gradient, hessian };
  }

  /** The smaller child first. The larger takes over the node's histogram. */
  private divide(node: Node, depth: number): Node[] | undefined {
    const { binned } = this.input;
    const size = node.splitting.length;
    const split = new SplitSearch(node.histogram, this.totalsOf(node.splitting), size, {
      minLeafSize: Math.max(LEAST_LEAF, LEAST_CHILD_SHARE * size),
      minLeafHessian: this.leastExposure,
      minGain: 0,
      l2: 0,
      categorySmoothing: 0,
    }).over(binned);
    if (!split) return undefined;
    const sidesOf = (examples: Int32Array) => {
      const left = this.kernel.partition(examples, split);
      return [examples.subarray(0, left), examples.subarray(left)];
    };
    const estimating = sidesOf(node.estimating);
    if (estimating.some((side) => side.length === 0)) return undefined;
    const [splitting, predicted] = [sidesOf(node.splitting), sidesOf(node.predicted)];
    const small = Number(splitting[1].length < splitting[0].length);
    const part = this.histogramAt(depth + 1);
    if (splitting[1 - small].length >= this.finest) {
      this.kernel.fill(part, splitting[small]);
      subtractHistogram(node.histogram, part);
    }
    return [small, 1 - small].map((side) => ({
      splitting: splitting[side],
      estimating: estimating[side],
      predicted: predicted[side],
      histogram: side === small ? part : node.histogram,
    }));
  }
}
