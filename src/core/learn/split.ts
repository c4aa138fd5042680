import { MISSING_BIN } from './bins';
import { SLOT, type BinnedExamples, type Totals } from './histogram';

export interface SplitRules {
  readonly minLeafSize: number;
  readonly minLeafHessian: number;
  readonly minGain: number;
  /** Shrinks leaf values. */
  readonly l2: number;
  /** Guards against fitting noise in a column of many categories, as in LightGBM; 0 for an exact search. */
  readonly categorySmoothing: number;
}

export interface Split {
  readonly column: number;
  readonly gain: number;
  readonly leftBins: readonly number[];
  /** For a numeric column, the nearest bin on the right that holds a value, if any. */
  readonly nextBin?: number;
  readonly missingLeft: boolean;
}

/** Sizes are differences of sums, so an empty bin may hold rounding error. */
const EMPTY = 1e-6;
const FEW_CATEGORIES = 4;
const MAX_SMOOTHED_MEMBERS = 32;

/** The bins to try moving left, in turn. Shared, since searching never yields. */
const order = new Int32Array(256);

/** Finds the split of one node that lowers the second-order loss most (Chen and Guestrin 2016, eq. 7). */
export class SplitSearch {
  private best?: Split;
  private bestGain: number;
  private bestLeftHessian = 0;

  constructor(
    private readonly histogram: Float64Array,
    private readonly totals: Totals,
    private readonly rules: SplitRules,
  ) {
    this.bestGain = rules.minGain;
  }

  over({ columns, offsets }: BinnedExamples): Split | undefined {
    for (let column = 0; column < columns.length; column++) {
      const { kind, binCount } = columns[column];
      if (kind === 'numeric') this.tryThresholds(column, offsets[column], binCount);
      else this.tryCategories(column, offsets[column], binCount);
    }
    return this.best;
  }

  private tryThresholds(column: number, offset: number, binCount: number): void {
    const { histogram } = this;
    const hasMissing = histogram[offset + 2] > EMPTY;
    let count = 1;
    order[0] = MISSING_BIN;
    for (let bin = 1; bin < binCount; bin++) {
      order[count] = bin;
      count += Number(histogram[offset + bin * SLOT + 2] > EMPTY);
    }
    for (let from = 1; from >= (hasMissing ? 0 : 1); from--) {
      const end = this.scan(offset, from, count, this.rules.l2);
      if (end < 0) continue;
      // With none to learn from, missing values follow the majority.
      const missingLeft = hasMissing ? from === 0 : this.bestLeftHessian > this.totals.hessian / 2;
      const nextBin = end < count ? order[end] : undefined;
      this.best = { column, gain: this.bestGain, leftBins: listed(from, end), nextBin, missingLeft };
    }
  }

  /** The best set of categories is a run of them in order of leaf value (Fisher 1958). */
  private tryCategories(column: number, offset: number, binCount: number): void {
    const { histogram, rules } = this;
    const smoothing = binCount - 2 > FEW_CATEGORIES ? rules.categorySmoothing : 0;
    const bins: number[] = [];
    for (let bin = 0; bin < binCount; bin++) {
      if (histogram[offset + bin * SLOT + 2] >= Math.max(smoothing, EMPTY)) bins.push(bin);
    }
    const value = (bin: number) =>
      histogram[offset + bin * SLOT] / (histogram[offset + bin * SLOT + 1] + smoothing);
    bins.sort((a, b) => value(a) - value(b));
    // From both ends and only to the middle, so that rare and unseen categories join the broader side.
    const most = Math.min((bins.length + 1) >> 1, smoothing > 0 ? MAX_SMOOTHED_MEMBERS : Infinity);
    for (let pass = 0; pass < 2; pass++, bins.reverse()) {
      order.set(bins);
      const end = this.scan(offset, 0, most, rules.l2 + smoothing);
      if (end < 0) continue;
      const leftBins = listed(0, end);
      this.best = { column, gain: this.bestGain, leftBins, missingLeft: leftBins.includes(MISSING_BIN) };
    }
  }

  /** Moves `order[from..to)` left one by one. Returns where the left side ends if it beat the best, or -1. */
  private scan(offset: number, from: number, to: number, l2: number): number {
    const { histogram } = this;
    const { gradient, hessian, size } = this.totals;
    const { minLeafSize, minLeafHessian } = this.rules;
    const unsplit = (gradient * gradient) / (hessian + this.rules.l2);
    let bestScore = unsplit + this.bestGain;
    let bestEnd = -1;
    let leftGradient = 0;
    let leftHessian = 0;
    let leftSize = 0;
    for (let at = from; at < to; at++) {
      const slot = offset + order[at] * SLOT;
      leftGradient += histogram[slot];
      leftHessian += histogram[slot + 1];
      leftSize += histogram[slot + 2];
      if (leftSize < minLeafSize || leftHessian < minLeafHessian) continue;
      const rightHessian = hessian - leftHessian;
      if (size - leftSize < minLeafSize || rightHessian < minLeafHessian) break;
      const rightGradient = gradient - leftGradient;
      const score =
        (leftGradient * leftGradient) / (leftHessian + l2) +
        (rightGradient * rightGradient) / (rightHessian + l2);
      if (score > bestScore) {
        bestScore = score;
        bestEnd = at + 1;
        this.bestLeftHessian = leftHessian;
      }
    }
    if (bestEnd >= 0) this.bestGain = bestScore - unsplit;
    return bestEnd;
  }
}

function listed(from: number, to: number): number[] {
  const bins: number[] = [];
  for (let at = from; at < to; at++) bins.push(order[at]);
  return bins;
}
