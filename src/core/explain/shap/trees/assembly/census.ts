// All that a leaf needs of the background is the weight of each pattern. A census lists those, leaf after leaf.

import { create, mark, release, Span } from '../../../../model/assembly/memory';
import { visitChildren } from './descent';
import { Patterns } from './patterns';
import { Rows } from './rows';

/** One leaf's entry: this header, the weights, then the planes, padded to eight bytes. */
@unmanaged
export class Tally {
  count: i32;
  bits: i32;

  @inline get weights(): Span<f64> {
    return changetype<Span<f64>>(changetype<usize>(this) + offsetof<Tally>());
  }

  @inline plane(w: i32): Span<i32> {
    return changetype<Span<i32>>(this.weights.from(this.count)).from(w * this.count);
  }

  @inline get planeCount(): i32 {
    return max((this.bits + 31) >> 5, 1);
  }

  @inline get next(): Tally {
    return changetype<Tally>((changetype<usize>(this.plane(this.planeCount)) + 7) & ~7);
  }

  /** Records the total weight of each distinct pattern. */
  write(patterns: Patterns, weights: Span<f64>): void {
    const classes = Span.of<i32>(patterns.count);
    const distinct = patterns.distinct(classes);
    this.count = distinct.count;
    this.bits = distinct.bits;
    sumByClass(weights, classes, patterns.count, this.weights, this.count);
    for (let w = 0; w < this.planeCount; w++) this.plane(w).copy(distinct.planes[w], this.count);
  }

  /** The weight of the rows that reach the leaf. */
  reaching(): f64 {
    for (let i = 0; i < this.count; i++) {
      let failed = 0;
      for (let w = 0; w < this.planeCount; w++) failed |= this.plane(w)[i];
      if (failed === 0) return this.weights[i];
    }
    return 0;
  }
}

function sumByClass(
  weights: Span<f64>,
  classes: Span<i32>,
  count: i32,
  sums: Span<f64>,
  classCount: i32,
): void {
  for (let i = 0; i < classCount; i++) sums[i] = 0;
  for (let i = 0; i < count; i++) sums.add(classes[i], weights[i]);
}

/** The pass that writes a census. */
@unmanaged
export class Counting {
  tally: Tally;
  /** The weighted sum of the leaves' values so far. */
  expected: f64;

  static into(census: Tally): Counting {
    const pass = create<Counting>();
    pass.tally = census;
    pass.expected = 0;
    return pass;
  }

  leaf(rows: Rows, value: f64): void {
    this.tally.write(rows.patterns, rows.weights);
    this.expected += value * this.tally.reaching();
    this.tally = this.tally.next;
  }

  subtree(rows: Rows, classes: Span<i32>, collapsed: Rows, node: i32, end: i32, rank: i32): void {
    collapsed.weights = Span.of<f64>(collapsed.count);
    sumByClass(rows.weights, classes, rows.count, collapsed.weights, collapsed.count);
    visitChildren<Counting>(this, collapsed, node, end, rank);
  }
}

/** Writes the census of two blocks of rows together, and returns its end. */
export function mergeCensuses(a: Tally, b: Tally, leafCount: i32, merged: Tally): Tally {
  for (let leaf = 0; leaf < leafCount; leaf++) {
    const start = mark();
    const patterns = Patterns.of(a.count + b.count, a.bits);
    const weights = Span.of<f64>(patterns.count);
    weights.copy(a.weights, a.count);
    weights.from(a.count).copy(b.weights, b.count);
    for (let w = 0; w < a.planeCount; w++) {
      patterns.planes[w].copy(a.plane(w), a.count);
      patterns.planes[w].from(a.count).copy(b.plane(w), b.count);
    }
    merged.write(patterns, weights);
    a = a.next;
    b = b.next;
    merged = merged.next;
    release(start);
  }
  return merged;
}
