import { COLUMN_SHIFT, LOOKS_UP_CATEGORY, NODE_BYTES, SENDS_MISSING_LEFT } from './node-layout';
import { Span } from './memory';

/** See packed-forest.ts. */
@unmanaged
export class Node {
  threshold: f64;
  test: i32;
  /** Bytes from here to the right child. A leaf is its own right child. */
  jump: i32;

  @inline get isLeaf(): bool {
    return this.jump === 0;
  }

  @inline get column(): i32 {
    return this.test >> COLUMN_SHIFT;
  }

  @inline get isCategorical(): bool {
    return (this.test & LOOKS_UP_CATEGORY) !== 0;
  }

  @inline get sendsMissingLeft(): bool {
    return (this.test & SENDS_MISSING_LEFT) !== 0;
  }

  @inline get valueOffset(): i32 {
    return load<i32>(changetype<usize>(this));
  }

  @inline goesLeft(value: f64): bool {
    if (this.isCategorical) {
      const bit = i32(this.threshold + value);
      return bool((leftCategories[bit >> 3] >> u8(bit & 7)) & 1);
    }
    return bool(i32(value <= this.threshold) | (i32(value !== value) & this.test & SENDS_MISSING_LEFT));
  }

  /** Bit 0 is set if the first value goes left, and bit 1 if the second does. */
  @inline waysOf(first: f64, second: f64): i32 {
    if (this.isCategorical) return i32(this.goesLeft(first)) | (i32(this.goesLeft(second)) << 1);
    const both = f64x2(first, second);
    const missing = i64x2.bitmask(f64x2.ne(both, both)) & -(this.test & SENDS_MISSING_LEFT);
    return i64x2.bitmask(f64x2.le(both, f64x2.splat(this.threshold))) | missing;
  }

  /** All ones for each of two values that goes left. */
  @inline masksOf(values: v128): v128 {
    if (this.isCategorical) {
      const first = this.goesLeft(f64x2.extract_lane(values, 0));
      return i64x2(-i64(first), -i64(this.goesLeft(f64x2.extract_lane(values, 1))));
    }
    const atMost = f64x2.le(values, f64x2.splat(this.threshold));
    return this.sendsMissingLeft ? v128.or(atMost, f64x2.ne(values, values)) : atMost;
  }

  @inline child(left: bool): Node {
    return changetype<Node>(changetype<usize>(this) + select<usize>(NODE_BYTES, this.jump, left));
  }
}

let nodes: usize = 0;
let leftCategories = changetype<Span<u8>>(0);

export function useNodes(packedNodes: usize, packedCategories: Span<u8>): void {
  nodes = packedNodes;
  leftCategories = packedCategories;
}

export function nodeAt(index: i32): Node {
  return changetype<Node>(nodes + index * NODE_BYTES);
}

export function indexOf(node: Node): i32 {
  return i32((changetype<usize>(node) - nodes) / NODE_BYTES);
}

export function rightOf(index: i32): i32 {
  return index + nodeAt(index).jump / NODE_BYTES;
}
