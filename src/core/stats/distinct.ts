const float = new Float64Array(1);
const words = new Int32Array(float.buffer);

/** Numbers the distinct values as they come. A `Map` boxes each fraction, and is ten times slower on a long column. */
export class DistinctNumbers {
  count = 0;
  private met = new Float64Array(32);
  /** One more than a value's code; 0 where free. */
  private slots = new Int32Array(64);

  /** In the order of their codes. */
  get values(): Float64Array {
    return this.met.subarray(0, this.count);
  }

  /** -1 for NaN, and for a value that was never added. */
  codeOf(value: number): number {
    return this.slots[this.slotOf(value)] - 1;
  }

  /** The code of each value, and -1 for NaN. */
  addAll(values: Float64Array): Int32Array {
    const codes = new Int32Array(values.length);
    for (let at = 0; at < values.length; at++) {
      const value = values[at];
      if (this.count === this.met.length) this.grow();
      const slot = this.slotOf(value);
      if (this.slots[slot] === 0 && !Number.isNaN(value)) {
        this.met[this.count] = value;
        this.slots[slot] = ++this.count;
      }
      codes[at] = this.slots[slot] - 1;
    }
    return codes;
  }

  private slotOf(value: number): number {
    const { slots, met } = this;
    // Adding zero turns -0 into 0.
    float[0] = value + 0;
    const mixed = Math.imul(words[0] ^ Math.imul(words[1] ^ (words[1] >>> 16), 0x85ebca6b), 0x9e3779b1);
    let slot = mixed >>> (Math.clz32(slots.length) + 1);
    while (slots[slot] !== 0 && met[slots[slot] - 1] !== value) slot = (slot + 1) & (slots.length - 1);
    return slot;
  }

  private grow(): void {
    const { values } = this;
    this.met = new Float64Array(4 * values.length);
    this.slots = new Int32Array(8 * values.length);
    this.met.set(values);
    for (let code = 0; code < values.length; code++) this.slots[this.slotOf(values[code])] = code + 1;
  }
}

export function distinctIn(values: Float64Array): DistinctNumbers {
  const distinct = new DistinctNumbers();
  distinct.addAll(values);
  return distinct;
}

/** Each value's place among the distinct ones in ascending order, and -1 for NaN. */
export function denseRanks(values: Float64Array): { ranks: Int32Array; sorted: Float64Array } {
  const distinct = new DistinctNumbers();
  const ranks = distinct.addAll(values);
  const sorted = distinct.values.toSorted();
  const rankOf = new Int32Array(sorted.length + 1).fill(-1);
  for (let rank = 0; rank < sorted.length; rank++) rankOf[distinct.codeOf(sorted[rank]) + 1] = rank;
  for (let row = 0; row < ranks.length; row++) ranks[row] = rankOf[ranks[row] + 1];
  return { ranks, sorted };
}
