// The pieces of tree SHAP that run on any thread. Each drives the kernel in assembly/index.ts.

import type { Job, Task } from '../../../job';
import {
  kernelLender,
  sharedBytes,
  type Address,
  type Kernel,
  type KernelModel,
} from '../../../model/kernel';
import { KERNEL } from './kernel.generated';
import { isWalked, walkCycles, type Segment } from './plan';
import { BAND_ROWS, SLICE_CYCLES } from './assembly/slice';

/** Handles a slice of a segment's nodes, and returns the one to go on from. */
type Advance = (firstTree: number, endTree: number, first: number, end: number) => number;

interface Exports {
  setRows(columns: Address, stride: number, rowCount: number, playerCount: number): void;
  beginCounting(weights: Address, census: Address): void;
  readonly count: Advance;
  censusEnd(): Address;
  expectedValue(): number;
  mergeCensuses(a: Address, b: Address, leafCount: number, merged: Address): Address;
  beginExplaining(pairs: boolean, census: Address): void;
  readonly explain: Advance;
  walk(firstTree: number, endTree: number, firstRow: number, endRow: number): void;
  attributions(): Address;
  transpose(columns: Address, stride: number, rowCount: number, columnCount: number, into: Address): void;
  beginDraws(drawCount: number, playerCount: number, pairs: boolean, columnCount: number): void;
  setSides(rows: Address, rowPlaces: Address, baselines: Address, baselinePlaces: Address): void;
  compare(firstTree: number, endTree: number, slot: number, slots: number, first: number, end: number): void;
  leavesCompared(): number;
}

/** A block of rows and the leaves to take them through. */
interface Work {
  readonly model: KernelModel;
  readonly playerCount: number;
  readonly segment: Segment;
  readonly columns: readonly Float64Array[];
  readonly rowCount: number;
}

/** What a segment's leaves need to know of the background. */
export interface Census {
  readonly tallies: Uint8Array;
  /** The segment's weighted mean over those rows. */
  readonly expected: number;
}

const kernels = kernelLender<Exports>(KERNEL);

function setRows(kernel: Kernel<Exports>, { columns, rowCount, playerCount }: Work): void {
  const { address, stride } = kernel.putColumns(columns, rowCount);
  kernel.exports.setRows(address, stride, rowCount, playerCount);
}

async function descend(
  { firstTree, endTree, first, end }: Segment,
  advance: Advance,
  job: Job,
): Promise<void> {
  for (let node = first; (node = advance(firstTree, endTree, node, end)) < end;) await job.checkpoint();
}

/** Takes as many rows at a time through all the trees as fit in a slice, in whole bands. */
async function walk({ segment, rowCount }: Work, { exports }: Kernel<Exports>, job: Job): Promise<void> {
  const { firstTree, endTree } = segment;
  const step = BAND_ROWS * Math.ceil(SLICE_CYCLES / walkCycles(segment, BAND_ROWS));
  for (let first = 0; first < rowCount; first += step) {
    exports.walk(firstTree, endTree, first, Math.min(first + step, rowCount));
    await job.checkpoint();
  }
}

export const countTask: Task<Work & { weights: Float64Array }, Census> = {
  name: 'count background',
  async run(work, job) {
    const kernel = kernels.borrow(work.model);
    const { exports } = kernel;
    setRows(kernel, work);
    const start = exports.allocate(work.segment.censusBytes);
    exports.beginCounting(kernel.put(work.weights), start);
    await descend(work.segment, exports.count, job);
    const census = {
      tallies: sharedBytes(kernel.bytes(start, exports.censusEnd() - start)),
      expected: exports.expectedValue(),
    };
    kernels.giveBack(kernel);
    return census;
  },
};

export function mergeCensuses(model: KernelModel, segment: Segment, a: Census, b: Census): Census {
  const kernel = kernels.borrow(model);
  const start = kernel.exports.allocate(a.tallies.length + b.tallies.length);
  const end = kernel.exports.mergeCensuses(
    kernel.put(a.tallies),
    kernel.put(b.tallies),
    segment.leafCount,
    start,
  );
  const tallies = sharedBytes(kernel.bytes(start, end - start));
  kernels.giveBack(kernel);
  return { tallies, expected: a.expected + b.expected };
}

/** Numbers per row: one per player or, with `pairs`, the lower triangle of a matrix of them. */
export const attributionWidth = (playerCount: number, pairs: boolean): number =>
  pairs ? (playerCount * (playerCount + 1)) / 2 : playerCount;

/** The segment's part of each row's attributions. Without a census they are path-dependent. */
export const explainTask: Task<Work & { pairs: boolean; census?: Census }, Float64Array> = {
  name: 'explain rows',
  async run(work, job) {
    const { segment, rowCount, playerCount, pairs, census } = work;
    const kernel = kernels.borrow(work.model);
    const { exports } = kernel;
    const tallies = census ? kernel.keep(census.tallies) : 0;
    setRows(kernel, work);
    exports.beginExplaining(pairs, tallies);
    const walks = !census && !pairs && isWalked(segment, rowCount);
    await (walks ? walk(work, kernel, job) : descend(segment, exports.explain, job));
    const values = kernel
      .floats(exports.attributions(), rowCount * attributionWidth(playerCount, pairs))
      .slice();
    kernels.giveBack(kernel);
    return values;
  },
};

/** One side of many pairs: the rows that occur, and which of them each slot of each draw takes. */
interface Side<Columns> {
  readonly columns: Columns;
  readonly rowCount: number;
  readonly places: Int32Array;
}

interface Comparing {
  readonly model: KernelModel;
  readonly playerCount: number;
  readonly treeCount: number;
  readonly slots: number;
  /** Rough processor cycles for one draw. */
  readonly cycles: number;
  readonly pairs: boolean;
  readonly rows: Side<readonly Float64Array[]>;
  readonly baselines: Side<readonly Float64Array[] | undefined>;
}

/** A kernel's memory never shrinks, so columns pass through it a few rows at a time. */
const STAGED_ROWS = 1024;

function putByRow(kernel: Kernel<Exports>, { columns, rowCount }: Comparing['baselines']): Address {
  if (!columns) return 0;
  const { exports } = kernel;
  const cells = exports.allocate(8 * rowCount * columns.length);
  const mark = exports.mark();
  for (let first = 0; first < rowCount; first += STAGED_ROWS) {
    const count = Math.min(STAGED_ROWS, rowCount - first);
    const { address, stride } = kernel.putColumns(
      columns.map((column) => column.subarray(first, first + count)),
      count,
    );
    exports.transpose(address, stride, count, columns.length, cells + 8 * first * columns.length);
    exports.release(mark);
  }
  return cells;
}

/** Each draw's attributions, and how many leaves were reached on the way. See comparer.ts. */
export const compareTask: Task<Comparing, { values: Float64Array; leaves: number }> = {
  name: 'compare rows',
  async run({ model, playerCount, treeCount, slots, cycles, pairs, rows, baselines }, job) {
    const kernel = kernels.borrow(model);
    const { exports } = kernel;
    const drawCount = rows.places.length / slots;
    exports.beginDraws(drawCount, playerCount, pairs, rows.columns.length);
    exports.setSides(
      putByRow(kernel, rows),
      kernel.put(rows.places),
      putByRow(kernel, baselines),
      kernel.put(baselines.places),
    );
    const step = Math.ceil(Math.min((SLICE_CYCLES * slots) / cycles, drawCount));
    for (let slot = 0; slot < slots; slot++) {
      const [firstTree, endTree] = [slot, slot + 1].map((at) => Math.floor((at * treeCount) / slots));
      for (let first = 0; first < drawCount; first += step) {
        exports.compare(firstTree, endTree, slot, slots, first, Math.min(first + step, drawCount));
        await job.checkpoint();
      }
    }
    const size = drawCount * attributionWidth(playerCount, pairs);
    const values = kernel.floats(exports.attributions(), size).slice();
    const leaves = exports.leavesCompared();
    kernels.giveBack(kernel);
    return { values, leaves };
  },
};
