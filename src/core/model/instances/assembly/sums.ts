// Weighted sums of a kernel function over support vectors.
import { Span } from '../../assembly/memory';
import { count, extras, measure, termsOfAll, TILE } from './measure';

const RADIAL = 0;
const POLYNOMIAL = 1;
/** Keeps clear of subnormal numbers, which are slow. */
const MOST_EXPONENT: f64 = 600;
/** Adding it rounds to a whole number, and leaves that number plus the exponent's bias in the lowest bits. */
const ROUNDER: f64 = 6755399441055744 + 1023;

function plusProduct(constant: f64, a: v128, b: v128): v128 {
  return f64x2.add(f64x2.splat(constant), f64x2.mul(a, b));
}

/** A class, since only methods can be marked for inlining. */
class Vector {
  /** A power of two times Padé's [5/5] approximant of the rest, to 1e-13 of the result. */
  @inline static exp(exponent: v128): v128 {
    const x = f64x2.pmin(f64x2.pmax(exponent, f64x2.splat(-MOST_EXPONENT)), f64x2.splat(MOST_EXPONENT));
    const rounded = plusProduct(ROUNDER, x, f64x2.splat(Math.LOG2E));
    const rest = f64x2.sub(x, f64x2.mul(f64x2.sub(rounded, f64x2.splat(ROUNDER)), f64x2.splat(Math.LN2)));
    const square = f64x2.mul(rest, rest);
    const even = plusProduct(1008, square, f64x2.add(square, f64x2.splat(112)));
    const odd = f64x2.mul(rest, plusProduct(504, square, plusProduct(14, square, f64x2.splat(1.0 / 30))));
    return f64x2.mul(f64x2.div(f64x2.add(even, odd), f64x2.sub(even, odd)), i64x2.shl(rounded, 52));
  }
}

function applyKernel(values: Span<f64>, length: i32, kind: i32, gamma: f64, offset: f64, degree: i32): void {
  const one = f64x2.splat(1);
  const factor = f64x2.splat(kind === RADIAL ? -gamma : gamma);
  if (kind === RADIAL) {
    for (let at = 0; at < length; at += 4) {
      values.setVector(at, Vector.exp(f64x2.mul(factor, values.vector(at))));
      values.setVector(at + 2, Vector.exp(f64x2.mul(factor, values.vector(at + 2))));
    }
    return;
  }
  for (let at = 0; at < length; at += 2) {
    const inner = plusProduct(offset, factor, values.vector(at));
    let result = one;
    if (kind === POLYNOMIAL) for (let step = 0; step < degree; step++) result = f64x2.mul(result, inner);
    // The hyperbolic tangent.
    else
      result = f64x2.sub(one, f64x2.div(f64x2.splat(2), f64x2.add(Vector.exp(f64x2.add(inner, inner)), one)));
    values.setVector(at, result);
  }
}

function dot(a: Span<f64>, b: Span<f64>, length: i32): f64 {
  let first = f64x2.splat(0);
  let second = first;
  let at = 0;
  for (; at + 4 <= length; at += 4) {
    first = f64x2.add(first, f64x2.mul(a.vector(at), b.vector(at)));
    second = f64x2.add(second, f64x2.mul(a.vector(at + 2), b.vector(at + 2)));
  }
  first = f64x2.add(first, second);
  let total = f64x2.extract_lane(first, 0) + f64x2.extract_lane(first, 1);
  for (; at < length; at++) total += a[at] * b[at];
  return total;
}

/** Fills `sums[query][group][line]`. Groups are runs of vectors, and `extras` holds a weight for each on each line. */
export function kernelSums(
  queries: Span<f64>,
  queryCount: i32,
  groupEnds: Span<i32>,
  groupCount: i32,
  lineCount: i32,
  kind: i32,
  gamma: f64,
  offset: f64,
  degree: i32,
  sums: Span<f64>,
): void {
  const values = Span.of<f64>(TILE + 8);
  const terms = termsOfAll(queries, queryCount);
  sums.clear(queryCount * groupCount * lineCount);
  for (let group = 0; group < groupCount; group++) {
    for (let start = group === 0 ? 0 : groupEnds[group - 1]; start < groupEnds[group]; start += TILE) {
      const length = min(TILE, groupEnds[group] - start);
      for (let query = 0; query < queryCount; query++) {
        measure(terms[query], start, start + length, values);
        applyKernel(values, length, kind, gamma, offset, degree);
        const own = sums.from((query * groupCount + group) * lineCount);
        for (let line = 0; line < lineCount; line++)
          own.add(line, dot(values, extras.from(line * count + start), length));
      }
    }
  }
}
