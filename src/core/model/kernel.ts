// Runs the WebAssembly that scripts/compile-kernels.mjs makes from an `assembly` folder.

/** TypeScript declares it only together with the DOM. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: unknown };
};

/** An offset into a kernel's memory. */
export type Address = number;
export type Numbers = Float64Array | Int32Array | Uint8Array;

interface CommonExports {
  readonly memory: { readonly buffer: ArrayBuffer };
  allocate(bytes: number): Address;
  mark(): Address;
  release(mark: Address): void;
  useModel(...arrays: Address[]): void;
}

/** The arguments of a kernel's `useModel`. They stay in its memory until another model needs it. */
export interface KernelModel {
  /** Tells models apart after they were sent to another thread. */
  readonly id: number;
  readonly arrays: readonly Numbers[];
}

let modelCount = 0;
export const kernelModel = (...arrays: Numbers[]): KernelModel => ({ id: ++modelCount, arrays });

/** A copy that other threads can read without copying it again. */
export function sharedBytes({ buffer, byteOffset, byteLength }: Numbers): Uint8Array {
  const copy = new Uint8Array(new SharedArrayBuffer(byteLength));
  copy.set(new Uint8Array(buffer, byteOffset, byteLength));
  return copy;
}

/** Columns are padded with zeros to a whole number of the kernels' widest steps. */
const ROW_STEP = 8;
const MOST_KEPT_BYTES = 2 ** 26;

export class Kernel<Exports> {
  readonly exports: Exports & CommonExports;
  private readonly emptyMark: Address;
  private modelMark: Address = 0;
  private modelId = 0;
  private kept = new WeakMap<Numbers, Address>();
  private keptBytes = 0;

  constructor(module: object) {
    this.exports = new WebAssembly.Instance(module).exports as Exports & CommonExports;
    this.emptyMark = this.exports.mark();
  }

  /** Frees everything but the model. */
  reset(model: KernelModel): void {
    if (model.id === this.modelId) return this.exports.release(this.modelMark);
    this.exports.release(this.emptyMark);
    this.exports.useModel(...model.arrays.map((array) => this.put(array)));
    this.modelMark = this.exports.mark();
    this.modelId = model.id;
    this.kept = new WeakMap();
    this.keptBytes = 0;
  }

  /** Like `put`, but while there is room the copy stays as long as the model does. Call it right after `reset`. */
  keep(array: Numbers): Address {
    const address = this.kept.get(array) ?? this.put(array);
    if (!this.kept.has(array) && this.keptBytes + array.byteLength <= MOST_KEPT_BYTES) {
      this.kept.set(array, address);
      this.keptBytes += array.byteLength;
      this.modelMark = this.exports.mark();
    }
    return address;
  }

  /** Views last only until the kernel next allocates. */
  bytes(address: Address, length: number): Uint8Array {
    return new Uint8Array(this.exports.memory.buffer, address >>> 0, length);
  }

  floats(address: Address, length: number): Float64Array {
    return new Float64Array(this.exports.memory.buffer, address >>> 0, length);
  }

  put({ buffer, byteOffset, byteLength }: Numbers): Address {
    const address = this.exports.allocate(byteLength);
    this.bytes(address, byteLength).set(new Uint8Array(buffer, byteOffset, byteLength));
    return address;
  }

  /** Lays columns end to end, `stride` numbers apart. */
  putColumns(columns: readonly Float64Array[], rowCount: number): { address: Address; stride: number } {
    // An odd number of cache lines keeps one row's cells from competing for the same cache set.
    const stride = (Math.ceil(rowCount / ROW_STEP) | 1) * ROW_STEP;
    const address = this.exports.allocate(8 * stride * columns.length);
    const cells = this.floats(address, stride * columns.length);
    const isShort = rowCount <= ROW_STEP;
    // Calling `set` costs more than copying a few cells.
    if (isShort) cells.fill(0);
    for (let i = 0; i < columns.length; i++) {
      const column = columns[i];
      if (isShort) for (let row = 0; row < rowCount; row++) cells[i * stride + row] = column[row];
      else cells.fill(0, i * stride + rowCount, (i + 1) * stride).set(column, i * stride);
    }
    return { address, stride };
  }
}

/** A kernel's memory never shrinks, so the collector may take an idle one that has grown past this. */
const MOST_HELD_BYTES = 2 ** 26;

/** Lends instances of one kernel, so that jobs that take turns never share memory. */
export function kernelLender<Exports>(bytes: Uint8Array) {
  let module: object | undefined;
  let idle: Pick<WeakRef<Kernel<Exports>>, 'deref'> | undefined;
  return {
    borrow(model: KernelModel): Kernel<Exports> {
      const kernel = idle?.deref() ?? new Kernel<Exports>((module ??= new WebAssembly.Module(bytes)));
      idle = undefined;
      kernel.reset(model);
      return kernel;
    },
    giveBack(kernel: Kernel<Exports>): void {
      idle =
        kernel.exports.memory.buffer.byteLength > MOST_HELD_BYTES
          ? new WeakRef(kernel)
          : { deref: () => kernel };
    },
  };
}
