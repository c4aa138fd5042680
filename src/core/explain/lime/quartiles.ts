import cdf from '@stdlib/stats-base-dists-normal-cdf';
import quantile from '@stdlib/stats-base-dists-normal-quantile';
import quickselect from 'quickselect';
import { quantiles } from '../../stats/quantiles';
import type { Bins, Sampling } from './bins';

const SHARES = [0.25, 0.5, 0.75];
/** Straight pieces that stand for a bin's quantile function. */
const PIECES = 64;
/** After the four quartiles. */
const MISSING = 4;

function quartilesOf(values: Float64Array, weights?: Float64Array): number[] {
  if (weights) return quantiles(values, SHARES, weights);
  // Selection is several times faster than sorting, which would otherwise be most of LIME's cost.
  const present = values.includes(NaN) ? values.filter((value) => !Number.isNaN(value)) : values.slice();
  let from = 0;
  return SHARES.map((share) => {
    const rank = Math.floor(share * present.length);
    quickselect(present as unknown as number[], rank, from);
    return present[(from = rank)];
  });
}

function binFinder([first, second = Infinity, third = Infinity]: number[]) {
  return (value: number) =>
    Number.isNaN(value) ? MISSING : +(value > first) + +(value > second) + +(value > third);
}

function momentsOf(values: Float64Array, edges: number[], weights?: Float64Array) {
  const binOf = binFinder(edges);
  const [totals, sums, squares] = [0, 1, 2].map(() => new Float64Array(MISSING + 1));
  let least = Infinity;
  let most = -Infinity;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (Math.abs(value) === Infinity) continue;
    if (value < least) least = value;
    if (value > most) most = value;
    const bin = binOf(value);
    const weight = weights ? weights[row] : 1;
    // Measured from an edge, so that large values lose no precision.
    const offset = value - edges[0];
    totals[bin] += weight;
    sums[bin] += weight * offset;
    squares[bin] += weight * offset * offset;
  }
  return Array.from(totals, (total, bin) => ({
    total,
    mean: edges[0] + sums[bin] / total,
    deviation: Math.sqrt(squares[bin] / total - (sums[bin] / total) ** 2),
    low: edges[bin - 1] ?? least,
    high: edges[bin] ?? most,
  }));
}

/** Evenly spaced quantiles of a normal curve that is cut off at the bin's ends. */
function truncatedNormal({ mean, deviation, low, high }: ReturnType<typeof momentsOf>[number]): Float64Array {
  const points = new Float64Array(PIECES + 1).fill(mean);
  if (!(deviation > 0)) return points;
  const [from, to] = [low, high].map((end) => cdf(end, mean, deviation));
  // The outermost points are drawn in a little, since a straight piece would overstate a long thin tail.
  const shareAt = (at: number) => Math.min(Math.max(at, 0.1), PIECES - 0.1) / PIECES;
  return points.map((_, at) => quantile(from + (to - from) * shareAt(at), mean, deviation));
}

/** Within a quartile, values follow a truncated normal curve, as in the `lime` package. */
export function quartileBins(values: Float64Array, { count, random, weights }: Sampling): Bins {
  const edges = [...new Set(quartilesOf(values, weights))];
  const binOf = binFinder(edges);
  const moments = momentsOf(values, edges, weights);
  const curves = moments.map(truncatedNormal);
  const totals = Float64Array.from(moments, ({ total }) => total);
  const whole = totals.reduce((sum, total) => sum + total);
  const entries = new Float64Array(count);
  const keys = new Float64Array(count);
  for (let at = 0; at < count; at++) {
    let rest = random() * whole;
    let bin = 0;
    while (bin < MISSING && rest >= totals[bin]) rest -= totals[bin++];
    const place = (PIECES * rest) / totals[bin];
    const piece = place | 0;
    entries[at] = curves[bin][piece] + (place - piece) * (curves[bin][piece + 1] - curves[bin][piece]);
    keys[at] = bin;
  }
  return {
    entries,
    keys,
    keyOf: (cell) => binOf(Number(cell)),
    conditionOf(cell) {
      const bin = binOf(Number(cell));
      return bin === MISSING ? { is: cell } : { above: edges[bin - 1], upTo: edges[bin] };
    },
  };
}
