// Sets one query against a run of kept rows. ../kept-rows.ts describes the arrays.
import { create, Span } from '../../assembly/memory';

/** Kept rows that are measured at a time, so that their columns stay in the cache from query to query. */
export const TILE = 256;
/** Any other measure is the power of a Minkowski distance, which is left without its root. */
const PRODUCT: f64 = 0;

export let count = 0;
export let width = 0;
export let power: f64 = 2;
export let extras = changetype<Span<f64>>(0);
let columns = changetype<Span<f64>>(0);
export let usual = changetype<Span<f64>>(0);
let atUsual = changetype<Span<f64>>(0);

export function useModel(
  settings: Span<f64>,
  ownColumns: Span<f64>,
  ownUsual: Span<f64>,
  ownAtUsual: Span<f64>,
  ownExtras: Span<f64>,
): void {
  count = i32(settings[0]);
  width = i32(settings[1]);
  power = settings[2];
  columns = ownColumns;
  usual = ownUsual;
  atUsual = ownAtUsual;
  extras = ownExtras;
}

/** What a query adds to each kept row's measure: a constant, multiples of some columns, and gaps to others. */
@unmanaged
export class Terms {
  constant: f64;
  multiples: i32;
  gaps: i32;
  /** Multiples fill these from the front, and gaps follow them. */
  features: Span<i32>;
  values: Span<f64>;
}

function termsOf(query: Span<f64>): Terms {
  const terms = create<Terms>();
  terms.features = Span.of<i32>(width);
  terms.values = Span.of<f64>(width);
  terms.constant = 0;
  let used = 0;
  for (let feature = 0; feature < width; feature++) {
    const value = query[feature];
    const common = usual[feature];
    if (isNaN(common) || value === common) continue;
    if (power !== PRODUCT) terms.constant += (value - common) * (value + common);
    terms.features[used] = feature;
    terms.values[used++] = (power === PRODUCT ? 1 : -2) * (value - common);
  }
  terms.multiples = used;
  for (let feature = 0; feature < width; feature++) {
    if (!isNaN(usual[feature])) continue;
    terms.features[used] = feature;
    terms.values[used++] = query[feature];
  }
  terms.gaps = used - terms.multiples;
  return terms;
}

/** A class, since only methods can be marked for inlining. */
export class Distance {
  @inline static withGap(total: f64, gap: f64): f64 {
    if (power === 2) return total + gap * gap;
    if (power === 1) return total + abs(gap);
    return power === Infinity ? max(total, abs(gap)) : total + Math.pow(abs(gap), power);
  }
}

/** Fills `into` for the kept rows from `start` to `end`, and up to seven places beyond. */
export function measure(terms: Terms, start: i32, end: i32, into: Span<f64>): void {
  const features = terms.features;
  const values = terms.values;
  const multiples = terms.multiples;
  const all = multiples + terms.gaps;
  const constant = f64x2.splat(terms.constant);
  const squares = power === 2 ? all : multiples;
  const absolutes = power === 1 ? all : multiples;
  const stride = usize(count) << 3;
  for (let row = start; row < end; row += 8) {
    const first = columns.address(row);
    let a = f64x2.add(atUsual.vector(row), constant);
    let b = f64x2.add(atUsual.vector(row + 2), constant);
    let c = f64x2.add(atUsual.vector(row + 4), constant);
    let d = f64x2.add(atUsual.vector(row + 6), constant);
    for (let term = 0; term < multiples; term++) {
      const at = first + usize(features[term]) * stride;
      const factor = v128.load64_splat(values.address(term));
      a = f64x2.add(a, f64x2.mul(factor, v128.load(at)));
      b = f64x2.add(b, f64x2.mul(factor, v128.load(at, 16)));
      c = f64x2.add(c, f64x2.mul(factor, v128.load(at, 32)));
      d = f64x2.add(d, f64x2.mul(factor, v128.load(at, 48)));
    }
    for (let term = multiples; term < squares; term++) {
      const at = first + usize(features[term]) * stride;
      const value = v128.load64_splat(values.address(term));
      a = f64x2.add(a, squared(f64x2.sub(value, v128.load(at))));
      b = f64x2.add(b, squared(f64x2.sub(value, v128.load(at, 16))));
      c = f64x2.add(c, squared(f64x2.sub(value, v128.load(at, 32))));
      d = f64x2.add(d, squared(f64x2.sub(value, v128.load(at, 48))));
    }
    for (let term = multiples; term < absolutes; term++) {
      const at = first + usize(features[term]) * stride;
      const value = v128.load64_splat(values.address(term));
      a = f64x2.add(a, f64x2.abs(f64x2.sub(value, v128.load(at))));
      b = f64x2.add(b, f64x2.abs(f64x2.sub(value, v128.load(at, 16))));
      c = f64x2.add(c, f64x2.abs(f64x2.sub(value, v128.load(at, 32))));
      d = f64x2.add(d, f64x2.abs(f64x2.sub(value, v128.load(at, 48))));
    }
    into.setVector(row - start, a);
    into.setVector(row - start + 2, b);
    into.setVector(row - start + 4, c);
    into.setVector(row - start + 6, d);
  }
  for (let term = max(squares, absolutes); term < all; term++) {
    const column = columns.from(features[term] * count);
    for (let row = start; row < end; row++)
      into[row - start] = Distance.withGap(into[row - start], values[term] - column[row]);
  }
}

function squared(value: v128): v128 {
  return f64x2.mul(value, value);
}

export function termsOfAll(queries: Span<f64>, queryCount: i32): Span<Terms> {
  const all = Span.of<Terms>(queryCount);
  for (let query = 0; query < queryCount; query++) all[query] = termsOf(queries.from(query * width));
  return all;
}
