import { MAX_BINS, MISSING_BIN } from './bins';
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

/** A numeric split lies between two bins that hold values; `nextBin` is past the end if only gaps go right. */
export type Split = { readonly column: number; readonly gain: number; readonly missingLeft: boolean } & (
  { readonly lastBin: number; readonly nextBin: number } | { readonly leftBins: readonly number[] }
);

/** Bins hold differences of sums, so an empty one may keep a rounding error of this share of the least leaf. */
const EMPTY = 1e-3;
const FEW_CATEGORIES = 4;
const MAX_SMOOTHED_MEMBERS = 32;

// One column's categories in order of leaf value. Shared, since searching never yields.
const sortedBins = new Uint8Array(MAX_BINS);
const sortedValues = new Float64Array(MAX_BINS);
const sortedSums = new Float64Array(MAX_BINS * SLOT);

/** Finds the split of one node that lowers the second-order loss most (Chen and Guestrin 2016, eq. 7). */
export class SplitSearch {
  private best?: Split;
  private bestGain: number;
  private bestLeftHessian = 0;

  private readonly minHessian: number;
  private readonly emptyHessian: number;
  /** As in LightGBM, a side's size is estimated from its hessian, which is exact for equal hessians. */
  private readonly hessianPerSize: number;

  constructor(
    private readonly histogram: Float64Array,
    private readonly totals: Totals,
    size: number,
    private readonly rules: SplitRules,
  ) {
    this.bestGain = rules.minGain;
    this.hessianPerSize = totals.hessian / size;
    const leastSize = rules.minLeafSize > 1 ? rules.minLeafSize - 0.5 : 0;
    this.minHessian = Math.max(rules.minLeafHessian, leastSize * this.hessianPerSize);
    this.emptyHessian = EMPTY * rules.minLeafHessian;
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
    const hasMissing = this.holds(offset, MISSING_BIN);
    for (let from = 1; from >= (hasMissing ? 0 : 1); from--) {
      const start = offset + from * SLOT;
      const taken = this.scan(this.histogram, start, offset + binCount * SLOT, this.rules.l2);
      if (taken === 0) continue;
      // With none to learn from, missing values follow the majority.
      const missingLeft = hasMissing ? from === 0 : this.bestLeftHessian > this.totals.hessian / 2;
      let [lastBin, nextBin] = [from + taken - 1, from + taken];
      while (lastBin > from && !this.holds(offset, lastBin)) lastBin--;
      while (nextBin < binCount && !this.holds(offset, nextBin)) nextBin++;
      this.best = { column, gain: this.bestGain, missingLeft, lastBin, nextBin };
    }
  }

  private holds(offset: number, bin: number): boolean {
    return this.histogram[offset + bin * SLOT + 1] > this.emptyHessian;
  }

  /** The best set of categories is a run of them in order of leaf value (Fisher 1958). */
  private tryCategories(column: number, offset: number, binCount: number): void {
    const { histogram, rules } = this;
    const smoothing = binCount - 2 > FEW_CATEGORIES ? rules.categorySmoothing : 0;
    const least = Math.max((smoothing - 0.5) * this.hessianPerSize, this.emptyHessian);
    let count = 0;
    for (let bin = 0; bin < binCount; bin++) {
      const hessian = histogram[offset + bin * SLOT + 1];
      if (hessian > least)
        insertByValue(bin, histogram[offset + bin * SLOT] / (hessian + smoothing), count++);
    }
    // From both ends and only to the middle, so that rare and unseen categories join the broader side.
    const most = Math.min((count + 1) >> 1, smoothing > 0 ? MAX_SMOOTHED_MEMBERS : Infinity);
    for (let step = 1; step >= -1; step -= 2) {
      const first = step > 0 ? 0 : count - 1;
      for (let rank = 0; rank < most; rank++) {
        const slot = offset + sortedBins[first + step * rank] * SLOT;
        sortedSums[rank * SLOT] = histogram[slot];
        sortedSums[rank * SLOT + 1] = histogram[slot + 1];
      }
      const taken = this.scan(sortedSums, 0, most * SLOT, rules.l2 + smoothing);
      if (taken === 0) continue;
      const leftBins: number[] = [];
      for (let rank = 0; rank < taken; rank++) leftBins.push(sortedBins[first + step * rank]);
      this.best = { column, gain: this.bestGain, missingLeft: leftBins.includes(MISSING_BIN), leftBins };
    }
  }

  /** Moves the bins in `sums[start..end)` left one by one. Returns how many beat the best split, or 0. */
  private scan(sums: Float64Array, start: number, end: number, l2: number): number {
    const { gradient, hessian } = this.totals;
    const { minHessian } = this;
    const unsplit = (gradient * gradient) / (hessian + this.rules.l2);
    let bestScore = unsplit + this.bestGain;
    let bestEnd = start;
    let bestLeftHessian = 0;
    let leftGradient = 0;
    let leftHessian = 0;
    for (let at = start; at < end; at += 2) {
      leftGradient += sums[at];
      leftHessian += sums[at + 1];
      if (leftHessian < minHessian) continue;
      if (hessian - leftHessian < minHessian) break;
      const rightGradient = gradient - leftGradient;
      const left = leftHessian + l2;
      const right = hessian - leftHessian + l2;
      // Over a common denominator, so that only a new best costs a division.
      const numerator = leftGradient * leftGradient * right + rightGradient * rightGradient * left;
      if (numerator > bestScore * left * right) {
        bestScore = numerator / (left * right);
        bestEnd = at + 2;
        bestLeftHessian = leftHessian;
      }
    }
    if (bestEnd === start) return 0;
    this.bestGain = bestScore - unsplit;
    this.bestLeftHessian = bestLeftHessian;
    return (bestEnd - start) / SLOT;
  }
}

/** One step of an insertion sort, which suits so few items. */
function insertByValue(bin: number, value: number, count: number): void {
  let at = count;
  for (; at > 0 && sortedValues[at - 1] > value; at--) {
    sortedValues[at] = sortedValues[at - 1];
    sortedBins[at] = sortedBins[at - 1];
  }
  sortedValues[at] = value;
  sortedBins[at] = bin;
}
