import { create, mark, release, Span } from '../../../../model/assembly/memory';

/** Keys of up to this many bits index a table directly; longer ones are hashed. */
const DIRECT_BITS = 16;
/** For each key, its class plus one. All zero between uses. */
const classOfKey = changetype<Span<i32>>(memory.data(4 << DIRECT_BITS, 16));

/**
 * A list of bit patterns of any length. Bit `j` is set where a row fails a test of the path's `j`th
 * player. Plane `w` holds bits 32w to 32w + 31 of every pattern.
 */
@unmanaged
export class Patterns {
  count: i32;
  bits: i32;
  planes: Span<Span<i32>>;

  /** With no planes yet, and room for those of `mostBits`. */
  static empty(count: i32, bits: i32, mostBits: i32): Patterns {
    const patterns = create<Patterns>();
    patterns.count = count;
    patterns.bits = bits;
    patterns.planes = Span.of<Span<i32>>((mostBits >> 5) + 1);
    return patterns;
  }

  static of(count: i32, bits: i32): Patterns {
    const patterns = Patterns.empty(count, bits, bits);
    for (let w = 0; w < patterns.planeCount; w++) patterns.planes[w] = Span.of<i32>(count);
    return patterns;
  }

  /** Every pattern of so many bits, in order. */
  static all(bits: i32): Patterns {
    const patterns = Patterns.of(1 << bits, bits);
    for (let i = 0; i < patterns.count; i++) patterns.planes[0][i] = i;
    return patterns;
  }

  @inline get planeCount(): i32 {
    return max((this.bits + 31) >> 5, 1);
  }

  @inline has(index: i32, bit: i32): bool {
    return bool((this.planes[bit >> 5][index] >> (bit & 31)) & 1);
  }

  /** The different patterns, in order of first appearance. `classes` gets each pattern's place among them, and may be the first plane itself. */
  distinct(classes: Span<i32>): Patterns {
    const direct = this.bits <= DIRECT_BITS;
    const found = Patterns.of(direct ? min(this.count, 1 << this.bits) : this.count, this.bits);
    found.count = direct
      ? classifyByIndex(this.planes[0], this.count, classes, found.planes[0])
      : classifyByHash(this, classes, found);
    return found;
  }
}

function classifyByIndex(keys: Span<i32>, count: i32, classes: Span<i32>, found: Span<i32>): i32 {
  let foundCount = 0;
  for (let i = 0; i < count; i++) {
    const key = keys[i];
    let known = classOfKey[key];
    if (known === 0) {
      found[foundCount++] = key;
      classOfKey[key] = known = foundCount;
    }
    classes[i] = known - 1;
  }
  for (let i = 0; i < foundCount; i++) classOfKey[found[i]] = 0;
  return foundCount;
}

/** Open addressing with Fibonacci hashing. */
function classifyByHash(keys: Patterns, classes: Span<i32>, found: Patterns): i32 {
  const start = mark();
  const planeCount = keys.planeCount;
  const slotBits = 34 - clz(keys.count);
  const slots = Span.zeroed<i32>(1 << slotBits);
  let foundCount = 0;
  for (let i = 0; i < keys.count; i++) {
    let hash = 0;
    for (let w = 0; w < planeCount; w++) hash = (rotl(hash, 5) ^ keys.planes[w][i]) * 0x9e3779b1;
    for (let slot = hash >>> (32 - slotBits); ; slot = (slot + 1) & ((1 << slotBits) - 1)) {
      if (slots[slot] === 0) {
        for (let w = 0; w < planeCount; w++) found.planes[w][foundCount] = keys.planes[w][i];
        slots[slot] = ++foundCount;
      }
      const candidate = slots[slot] - 1;
      let difference = 0;
      for (let w = 0; w < planeCount; w++) difference |= found.planes[w][candidate] ^ keys.planes[w][i];
      if (difference === 0) {
        classes[i] = candidate;
        break;
      }
    }
  }
  release(start);
  return foundCount;
}
