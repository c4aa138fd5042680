// How near to a query the rows of each box can be, by squared Euclidean distance. See ../boxes.ts.
import { Span } from '../../assembly/memory';
import { extras, Terms, usual, width } from './measure';

/** Far more than rounding can put between a bound and a row's measure. */
const SLACK: f64 = 1e-6;

/** Adds `sign` times each box's squared distance from `value` along one feature. */
function addGaps(bounds: Span<f64>, boxCount: i32, feature: i32, value: f64, sign: f64): void {
  const least = extras.from((1 + 2 * feature) * boxCount);
  const greatest = least.from(boxCount);
  const values = f64x2.splat(value);
  const signs = f64x2.splat(sign);
  for (let box = 0; box < boxCount; box += 2) {
    const gap = f64x2.sub(values, f64x2.pmin(f64x2.pmax(values, least.vector(box)), greatest.vector(box)));
    bounds.setVector(box, f64x2.add(bounds.vector(box), f64x2.mul(f64x2.mul(gap, gap), signs)));
  }
}

/** What the features that have a usual value add to the bounds when they take it. */
export function boundsAtUsual(boxCount: i32): Span<f64> {
  const bounds = Span.zeroed<f64>(boxCount);
  for (let feature = 0; feature < width; feature++)
    if (!isNaN(usual[feature])) addGaps(bounds, boxCount, feature, usual[feature], 1);
  return bounds;
}

export function boundsOf(query: Span<f64>, terms: Terms, atUsual: Span<f64>, boxCount: i32): Span<f64> {
  const bounds = Span.of<f64>(boxCount);
  for (let box = 0; box < boxCount; box++) bounds[box] = atUsual[box] * (1 - SLACK) - SLACK;
  for (let term = 0; term < terms.multiples + terms.gaps; term++) {
    const feature = terms.features[term];
    addGaps(bounds, boxCount, feature, query[feature], 1 - SLACK);
    if (term < terms.multiples) addGaps(bounds, boxCount, feature, usual[feature], SLACK - 1);
  }
  return bounds;
}
