import { kernelLender, kernelModel, type Address, type Kernel, type KernelModel } from '../model/kernel';
import { MAX_BINS, MISSING_BIN } from './bins';
import { fillCommonBins, SLOT, type BinnedExamples, type Totals } from './histogram';
import { KERNEL } from './kernel.generated';
import type { Split } from './split';

interface Exports {
  fill(
    histogram: Address,
    length: number,
    gradients: Address,
    members: Address,
    count: number,
    slotBytes: number,
  ): void;
  partition(members: Address, count: number, firstBin: number, isLeft: Address): number;
}

const kernels = kernelLender<Exports>(KERNEL);
const models = new WeakMap<BinnedExamples, KernelModel>();
/** Whose gradients the kernel holds. Jobs take turns with it, and each puts its own back. */
let holder: symbol | undefined;

function modelOf({ starts, slots, columns }: BinnedExamples): KernelModel {
  const count = starts.length - 1;
  const bins = new Uint8Array(count * columns.length);
  columns.forEach((column, at) => bins.set(column.bins, at * count));
  return kernelModel(new Uint8Array(starts.buffer), new Uint8Array(slots.buffer), bins);
}

/** The two passes over a tree node's examples. It serves until `gradients` change. */
export class NodeKernel {
  private readonly model: KernelModel;
  private readonly id = Symbol();

  constructor(
    private readonly examples: BinnedExamples,
    private readonly gradients: Float64Array,
  ) {
    this.model = models.get(examples) ?? modelOf(examples);
    models.set(examples, this.model);
  }

  /** Sums the members' gradients by bin, and returns their totals. */
  fill(histogram: Float64Array, members: Int32Array): Totals {
    const { length } = histogram;
    return this.run((kernel, gradients) => {
      const sums = kernel.exports.allocate(8 * (length + SLOT));
      const slotBytes = this.examples.slots.BYTES_PER_ELEMENT;
      kernel.exports.fill(sums, length, gradients, kernel.put(members), members.length, slotBytes);
      const filled = kernel.floats(sums, length + SLOT);
      const totals = { gradient: filled[length], hessian: filled[length + 1] };
      histogram.set(filled.subarray(0, length));
      fillCommonBins(histogram, this.examples, totals);
      return totals;
    });
  }

  /** Moves to the front, in order, the members whose bin goes left, and counts them. */
  partition(members: Int32Array, split: Split): number {
    return this.run((kernel) => {
      const [own, sides] = [kernel.put(members), kernel.exports.allocate(MAX_BINS)];
      const isLeft = kernel.bytes(sides, MAX_BINS).fill(0);
      if ('leftBins' in split) for (const bin of split.leftBins) isLeft[bin] = 1;
      else isLeft.fill(1, 0, split.lastBin + 1);
      isLeft[MISSING_BIN] = Number(split.missingLeft);
      const firstBin = split.column * (this.examples.starts.length - 1);
      const leftCount = kernel.exports.partition(own, members.length, firstBin, sides);
      members.set(new Int32Array(kernel.exports.memory.buffer, own >>> 0, members.length));
      return leftCount;
    });
  }

  private run<T>(work: (kernel: Kernel<Exports>, gradients: Address) => T): T {
    const kernel = kernels.borrow(this.model);
    // Borrowing frees all but the model and clears nothing, so the first array after it is still in place.
    const isHeld = holder === this.id;
    holder = undefined;
    const result = work(
      kernel,
      isHeld ? kernel.exports.allocate(this.gradients.byteLength) : kernel.put(this.gradients),
    );
    holder = this.id;
    kernels.giveBack(kernel);
    return result;
  }
}
