// One row of a picture, resampled with a pixel's colours side by side in a vector.

import { Span } from '../../model/assembly/memory';

export { allocate, mark, release } from '../../model/assembly/memory';

/** For each pixel of the result: its first source pixel, how many it takes, and their weights. */
let taps!: Span<i32>;

export function useModel(packedTaps: Span<i32>): void {
  taps = packedTaps;
}

/** Writes `count` pixels from `target` on, `stride` bytes apart. It reads one byte past the row. */
export function resampleRow(row: usize, count: i32, fractionBits: i32, target: usize, stride: usize): void {
  for (let at = 0, next = 0; at < count; at++, target += stride) {
    let source = row + 3 * usize(taps[next++]);
    let sums = i32x4.splat(1 << (fractionBits - 1));
    for (let left = taps[next++]; left > 0; left--, source += 3) {
      const colours = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(source)));
      sums = i32x4.add(sums, i32x4.mul(colours, v128.load32_splat(taps.address(next++))));
    }
    const levels = i32x4.shr_s(sums, fractionBits);
    const words = i16x8.narrow_i32x4_s(levels, levels);
    const pixel = i32x4.extract_lane(i8x16.narrow_i16x8_u(words, words), 0);
    store<u16>(target, pixel);
    store<u8>(target, pixel >> 16, 2);
  }
}
