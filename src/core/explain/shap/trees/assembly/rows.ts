import { create, Span } from '../../../../model/assembly/memory';
import { Node } from '../../../../model/assembly/node';
import { path } from './path';
import { Patterns } from './patterns';
import { Sheet } from './sheet';

/** The rows that descend a tree together: the caller's own, or one for each class of rows that a subtree treats alike. */
@unmanaged
export class Rows {
  count: i32;
  /** Their patterns at the node being visited. */
  patterns: Patterns;
  /** The caller's rows have values, in columns `stride` apart. */
  columns: Span<f64>;
  stride: i32;
  /** Classes have instead a bit for each split of their subtree, set for left: bit `rank + rankToBit`. */
  keys: Span<i32>;
  rankToBit: i32;
  /** Where their attributions add up, when they are being explained. */
  sheet: Sheet;
  /** What each weighs, when they are background. */
  weights: Span<f64>;

  static ofColumns(count: i32, columns: Span<f64>, stride: i32): Rows {
    const rows = Rows.of(count, Span.zeroed<i32>(count));
    rows.columns = columns;
    rows.stride = stride;
    return rows;
  }

  /** From keys that hold a pattern of the current path and, above it, the decisions from split `rank` on. */
  static ofKeys(keys: Patterns, rank: i32): Rows {
    const plane = Span.of<i32>(keys.count);
    const mask = i32x4.splat((1 << path.length) - 1);
    const source = keys.planes[0];
    for (let row = 0; row < keys.count; row += 4) plane.setVector(row, v128.and(source.vector(row), mask));
    const rows = Rows.of(keys.count, plane);
    rows.keys = source;
    rows.rankToBit = path.length - rank;
    return rows;
  }

  private static of(count: i32, firstPlane: Span<i32>): Rows {
    const rows = create<Rows>();
    rows.count = count;
    rows.stride = 0;
    rows.patterns = Patterns.empty(count, 0, path.limit);
    rows.patterns.planes[0] = firstPlane;
    return rows;
  }

  @inline get areClasses(): bool {
    return this.stride === 0;
  }

  /** Copies `from` to `to`, with `bit` set for the rows that go `left` (or right) at `split`, the `rank`th of its tree. */
  flag(split: Node, rank: i32, left: bool, bit: i32, from: Span<i32>, to: Span<i32>): void {
    const count = this.count;
    const bits = i32x4.splat(1 << bit);
    if (this.areClasses) {
      const keys = this.keys;
      const keyBit = i32x4.splat(1 << (rank + this.rankToBit));
      const wanted = left ? keyBit : i32x4.splat(0);
      for (let row = 0; row < count; row += 4) {
        const chosen = i32x4.eq(v128.and(keys.vector(row), keyBit), wanted);
        to.setVector(row, v128.or(from.vector(row), v128.and(chosen, bits)));
      }
      return;
    }
    const values = this.columns.from(split.column * this.stride);
    if (split.isCategorical) {
      for (let row = 0; row < count; row++)
        to[row] = from[row] | (i32(split.goesLeft(values[row]) === left) << bit);
      return;
    }
    // Comparisons are false for a missing value, so the one to make is for the side that it does not take.
    if (split.sendsMissingLeft) Compare.rows(values, split.threshold, true, left, bits, from, to, count);
    else Compare.rows(values, split.threshold, false, !left, bits, from, to, count);
  }
}

class Compare {
  /** `above` is a constant at each call. With `invert`, it is the rows that fail the comparison that get `bits`. */
  @inline static rows(
    values: Span<f64>,
    threshold: f64,
    above: bool,
    invert: bool,
    bits: v128,
    from: Span<i32>,
    to: Span<i32>,
    count: i32,
  ): void {
    const thresholds = f64x2.splat(threshold);
    const inverted = invert ? bits : i32x4.splat(0);
    let cells = values.address(0);
    for (
      let source = from.address(0), target = to.address(0), end = from.address(count);
      source < end;
      source += 32, target += 32, cells += 64
    ) {
      const low = Compare.four(v128.load(cells), v128.load(cells, 16), thresholds, above);
      const high = Compare.four(v128.load(cells, 32), v128.load(cells, 48), thresholds, above);
      v128.store(target, v128.or(v128.load(source), v128.xor(v128.and(low, bits), inverted)));
      v128.store(target, v128.or(v128.load(source, 16), v128.xor(v128.and(high, bits), inverted)), 16);
    }
  }

  /** Four 32-bit masks. */
  @inline static four(a: v128, b: v128, thresholds: v128, above: bool): v128 {
    return above
      ? i16x8.narrow_i32x4_s(f64x2.gt(a, thresholds), f64x2.gt(b, thresholds))
      : i16x8.narrow_i32x4_s(f64x2.le(a, thresholds), f64x2.le(b, thresholds));
  }
}
