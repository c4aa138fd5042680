// A leaf's path-dependent attributions, pattern by pattern. The chance of reaching the leaf is a product
// with one factor per player, and its derivative by a player is that product times the factor's log slope.

import { Span } from '../../../../model/assembly/memory';
import { ruleOf, sumOfLanes, vectorsFor } from './model';
import { path } from './path';
import { Patterns } from './patterns';
import { Sheet } from './sheet';

export function solveByCovers(sheet: Sheet, patterns: Patterns, value: f64): void {
  const length = path.length;
  const vectors = vectorsFor(length);
  // Two per position: for a row that passes, then for one that fails.
  const factors = Span.of<v128>(2 * length);
  const slopes = Span.of<v128>(2 * length);
  const rowSlopes = Span.of<v128>(length);
  for (let vector = 0; vector < vectors; vector++) {
    const points = ruleOf(vectors).at(vector);
    for (let i = 0; i < length; i++) {
      factors[2 * i + 1] = f64x2.mul(points.rest, f64x2.splat(path.covers[i]));
      factors[2 * i] = f64x2.add(factors[2 * i + 1], points.t);
      slopes[2 * i + 1] = f64x2.neg(points.overRest);
      slopes[2 * i] = f64x2.div(f64x2.splat(1 - path.covers[i]), factors[2 * i]);
    }
    for (let row = 0; row < patterns.count; row++) {
      let product = f64x2.mul(points.weight, f64x2.splat(value));
      for (let i = 0; i < length; i++) {
        const choice = 2 * i + i32(patterns.has(row, i));
        product = f64x2.mul(product, factors[choice]);
        rowSlopes[i] = slopes[choice];
      }
      for (let i = 0; i < length; i++) {
        const derivative = f64x2.mul(product, rowSlopes[i]);
        sheet.column(i).add(row, sumOfLanes(derivative));
        for (let j = 0; sheet.pairs && j < i; j++) {
          sheet.pairColumn(i, j).add(row, sumOfLanes(f64x2.mul(derivative, rowSlopes[j])));
        }
      }
    }
  }
}
