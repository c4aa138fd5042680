// A leaf's attributions through tables over all 2^k patterns, for when many of them occur.
//
// Let F(a) be the chance of reaching the leaf when each player is the row's own with probability t. With
// s = 1/t and u = 1/(1 − t), its derivative by player i is s·F(a) − s·u·F(a with i failed), and the
// Shapley value is the integral of that over t (Owen). Interactions take the derivative twice.

import { Span } from '../../../../model/assembly/memory';
import { Tally } from './census';
import { Points, ruleOf, vectorsFor } from './model';
import { path } from './path';
import { Patterns } from './patterns';
import { Sheet } from './sheet';

/** F under the training covers, where players are independent. */
function reachByCover(reach: Span<v128>, points: Points): void {
  reach[0] = f64x2.splat(1);
  for (let position = 0; position < path.length; position++) {
    const failing = f64x2.mul(points.rest, f64x2.splat(path.covers[position]));
    const passing = f64x2.add(failing, points.t);
    const upper = reach.from(1 << position);
    for (let pattern = 0; pattern < 1 << position; pattern++) {
      upper[pattern] = f64x2.mul(reach[pattern], failing);
      reach[pattern] = f64x2.mul(reach[pattern], passing);
    }
  }
}

/** F under a background: each sweep turns one bit from the background's into the row's. */
function reachByTally(reach: Span<v128>, points: Points, tally: Tally): void {
  const size = 1 << path.length;
  const t = points.t;
  const rest = points.rest;
  const weights = tally.weights;
  const patterns = tally.plane(0);
  reach.clear(size);
  for (let i = 0, count = tally.count; i < count; i++) reach[patterns[i]] = f64x2.splat(weights[i]);
  for (let bit = 1; bit < size; bit <<= 1) {
    const failing = reach.from(bit);
    for (let pattern = 0; pattern < size; pattern = (pattern + bit + 1) & ~bit) {
      const passed = reach[pattern];
      reach[pattern] = f64x2.add(passed, f64x2.mul(failing[pattern], t));
      failing[pattern] = f64x2.mul(passed, rest);
    }
  }
}

/** Adds the points' part of ∫ factor·F to each pattern's moment. */
function integrate(moment: Span<f64>, reach: Span<v128>, factor: v128): void {
  for (let pattern = 0, size = 1 << path.length; pattern < size; pattern += 2) {
    const a = f64x2.mul(reach[pattern], factor);
    const b = f64x2.mul(reach[pattern + 1], factor);
    const sums = f64x2.add(v128.shuffle<f64>(a, b, 0, 2), v128.shuffle<f64>(a, b, 1, 3));
    moment.setVector(pattern, f64x2.add(moment.vector(pattern), sums));
  }
}

/** Without a `tally`, absent players follow the covers. */
export function solveByTable(sheet: Sheet, patterns: Patterns, value: f64, tally: Tally | null): void {
  const size = 1 << path.length;
  const reach = Span.of<v128>(size);
  const s = Span.zeroed<f64>(size * (sheet.pairs ? 5 : 2));
  const su = s.from(size),
    ss = s.from(2 * size),
    ssu = s.from(3 * size),
    ssuu = s.from(4 * size);
  const vectors = vectorsFor(path.length);
  for (let vector = 0; vector < vectors; vector++) {
    const points = ruleOf(vectors).at(vector);
    if (tally) reachByTally(reach, points, tally);
    else reachByCover(reach, points);
    const once = f64x2.mul(f64x2.mul(points.weight, f64x2.splat(value)), points.overT);
    integrate(s, reach, once);
    integrate(su, reach, f64x2.mul(once, points.overRest));
    if (!sheet.pairs) continue;
    const twice = f64x2.mul(once, points.overT);
    integrate(ss, reach, twice);
    integrate(ssu, reach, f64x2.mul(twice, points.overRest));
    integrate(ssuu, reach, f64x2.mul(f64x2.mul(twice, points.overRest), points.overRest));
  }

  const count = patterns.count;
  const plane = patterns.planes[0];
  for (let i = 0; i < path.length; i++) {
    const own = sheet.column(i);
    const first = 1 << i;
    for (let row = 0; row < count; row++) own[row] = s[plane[row]] - su[plane[row] | first];
    for (let j = 0; sheet.pairs && j < i; j++) {
      const joint = sheet.pairColumn(i, j);
      const second = 1 << j;
      for (let row = 0; row < count; row++) {
        const a = plane[row];
        joint[row] = ss[a] - ssu[a | first] - ssu[a | second] + ssuu[a | first | second];
      }
    }
  }
}
