import type { Cohort } from './cohort';
import { EVERYONE, NOBODY } from './methods';

/** What each threshold selects in one group, from nobody to everyone. */
export interface Curve {
  readonly thresholds: Float64Array;
  /** `[label][threshold]` */
  readonly selected: readonly [Float64Array, Float64Array];
}

/** Past this many distinct scores, thresholds are tried at evenly spaced ranks. */
const MOST_CUTS = 2000;
/** Those ranks are read from at most about this many of a group's scores. */
const MOST_SORTED = 50_000;

/** Descending, each midway between two neighbouring scores, so that rounding elsewhere changes no decision. */
export function cutsAmong(scores: Float64Array): Float64Array {
  const skip = Math.ceil(scores.length / MOST_SORTED);
  const sorted = (skip > 1 ? scores.filter((_, at) => at % skip === 0) : scores.slice()).sort();
  const all: number[] = [];
  for (let at = sorted.length - 1; at > 0; at--)
    if (sorted[at] > sorted[at - 1]) all.push(sorted[at] / 2 + sorted[at - 1] / 2);
  const stride = Math.ceil(all.length / MOST_CUTS);
  return Float64Array.from([NOBODY, ...all.filter((_, at) => at % stride === 0), EVERYONE]);
}

function scoresByGroup({ groups, groupCount }: Cohort, scores: Float64Array): Float64Array[] {
  const sizes = new Int32Array(groupCount);
  for (let row = 0; row < groups.length; row++) sizes[groups[row]]++;
  const split = Array.from(sizes, (size) => new Float64Array(size));
  for (let row = 0; row < groups.length; row++) split[groups[row]][--sizes[groups[row]]] = scores[row];
  return split;
}

/** One curve for each group, at its own cuts unless all are to share some. */
export function curvesOf(cohort: Cohort, scores: Float64Array, shared?: Float64Array): Curve[] {
  const { groups, truth, mass } = cohort;
  const curves = scoresByGroup(cohort, scores).map((own): Curve => {
    const thresholds = shared ?? cutsAmong(own);
    return {
      thresholds,
      selected: [new Float64Array(thresholds.length), new Float64Array(thresholds.length)],
    };
  });
  for (let row = 0; row < groups.length; row++) {
    const { thresholds, selected } = curves[groups[row]];
    const score = scores[row];
    let above = 0;
    for (let left = thresholds.length - 1; left > 1;) {
      const half = left >> 1;
      above += half & -Number(thresholds[above + half] > score);
      left -= half;
    }
    selected[truth[row]][above + 1] += mass ? mass[row] : 1;
  }
  for (const { selected } of curves)
    for (const sums of selected) for (let at = 1; at < sums.length; at++) sums[at] += sums[at - 1];
  return curves;
}

/** The thresholds on the curve's upper convex hull. Mixtures of them match or beat any other. */
export function upperHull({ selected: [x, y] }: Curve): number[] {
  const hull: number[] = [];
  const isUnder = (a: number, b: number, c: number) =>
    (x[b] - x[a]) * (y[c] - y[a]) >= (y[b] - y[a]) * (x[c] - x[a]);
  for (let at = 0; at < x.length; at++) {
    while (hull.length > 1 && isUnder(hull[hull.length - 2], hull[hull.length - 1], at)) hull.pop();
    hull.push(at);
  }
  return hull;
}
