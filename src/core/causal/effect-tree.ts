import { MISSING_BIN } from '../learn/bins';
import { SLOT, type BinnedExamples } from '../learn/histogram';
import { NodeKernel } from '../learn/node-kernel';
import { SplitSearch, type Split } from '../learn/split';
import type { Table } from '../table/table';
import { tidyLevels } from '../table/tidy';

/** One side of a split. `missing` says whether empty cells, where the column has any, are on it. */
export type SplitSide = { readonly column: string; readonly missing: boolean } & (
  | { readonly atMost: number }
  | { readonly above: number }
  | { readonly levels: readonly string[]; readonly among: boolean }
);

export interface Segment {
  /** From the root down. */
  readonly conditions: readonly SplitSide[];
  readonly heldOut: Int32Array;
}

const DEPTH = 2;
const LEAST_SHARE = 0.1;
/** Of all variation in predicted effects, which a split must account for to be worth reading. */
const LEAST_GAIN = 0.03;

/** The leaves of a small tree fitted to the `learning` examples' effects, with the `heldOut` examples in each. */
export function segmentsOf(
  controls: Table,
  binned: BinnedExamples,
  effects: Float64Array,
  [learning, heldOut]: readonly Int32Array[],
): Segment[] {
  const mean = learning.reduce((sum, at) => sum + effects[at], 0) / learning.length;
  const gradients = new Float64Array(SLOT * effects.length).fill(1);
  for (const at of learning) gradients[SLOT * at] = effects[at] - mean;
  const rules = {
    minLeafSize: LEAST_SHARE * learning.length,
    minLeafHessian: 1,
    minGain: LEAST_GAIN * learning.reduce((sum, at) => sum + (effects[at] - mean) ** 2, 0),
    l2: 0,
    categorySmoothing: 0,
  };
  const histogram = new Float64Array(binned.offsets.at(-1)!);
  const kernel = new NodeKernel(binned, gradients);
  const grow = (conditions: SplitSide[], own: Int32Array, riders: Int32Array): Segment[] => {
    const totals = kernel.fill(histogram, own);
    const split =
      conditions.length < DEPTH && new SplitSearch(histogram, totals, own.length, rules).over(binned);
    if (!split) return [{ conditions, heldOut: riders }];
    const [ownLeft, ridersLeft] = [own, riders].map((examples) => kernel.partition(examples, split));
    const side = (isLeft: boolean) => [...conditions, conditionOf(controls, binned, split, isLeft)];
    return [
      ...grow(side(true), own.subarray(0, ownLeft), riders.subarray(0, ridersLeft)),
      ...grow(side(false), own.subarray(ownLeft), riders.subarray(ridersLeft)),
    ];
  };
  return grow([], learning.slice(), heldOut.slice());
}

function conditionOf(controls: Table, binned: BinnedExamples, split: Split, isLeft: boolean): SplitSide {
  const [column, bins] = [controls.columns[split.column], binned.columns[split.column]];
  const common = {
    column: column.name,
    missing: split.missingLeft === isLeft && bins.bins.includes(MISSING_BIN),
  };
  if (bins.kind === 'category') {
    const leftBins = 'leftBins' in split ? split.leftBins : [];
    const levels = tidyLevels(column)!.labels.filter((level) => leftBins.includes(bins.binOf(level)));
    return { ...common, levels, among: isLeft };
  }
  const edge = bins.highest['lastBin' in split ? split.lastBin : MISSING_BIN];
  return isLeft ? { ...common, atMost: edge } : { ...common, above: edge };
}
