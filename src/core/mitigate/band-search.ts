import { clamp } from '../stats/clamp';
import { countTo } from '../stats/indices';
import type { Curve } from './curves';
import type { GroupRate, Parity } from './parity';

/** Past this many distinct rates, a band's lower edge moves in even steps. */
const MOST_FLOORS = 1000;
const ROUNDING = 1e-12;

/** The place of the greatest value in any range, in constant time (a sparse table). */
function rangeBest(values: Float64Array): (first: number, last: number) => number {
  const levels = [countTo(values.length)];
  for (let width = 1; 2 * width <= values.length; width *= 2) {
    const below = levels[levels.length - 1];
    const level = new Int32Array(below.length - width);
    for (let at = 0; at < level.length; at++)
      level[at] = values[below[at + width]] > values[below[at]] ? below[at + width] : below[at];
    levels.push(level);
  }
  return (first, last) => {
    const level = 31 - Math.clz32(last - first + 1);
    const a = levels[level][first];
    const b = levels[level][last - (1 << level) + 1];
    return values[b] > values[a] ? b : a;
  };
}

function ratesAlong({ cells, mass, isOfSelected }: GroupRate, { selected }: Curve): Float64Array {
  const rates = new Float64Array(selected[0].length);
  if (isOfSelected) {
    // It rises only on the whole, so each dip is carried back.
    for (let at = rates.length - 1, least = 1; at > 0; at--)
      rates[at] = least = Math.min(least, selected[0][at] / (selected[0][at] + selected[1][at]) || 0);
    return rates;
  }
  for (const cell of cells)
    for (let at = 0; at < rates.length; at++) rates[at] += selected[cell % 2][at] / mass;
  return rates;
}

/** For one family of rates: at each floor, the first and last threshold of each group that lie in the band. */
class Bands {
  private readonly along: Float64Array[];
  readonly floors: Float64Array;

  constructor(
    private readonly family: readonly GroupRate[],
    private readonly curves: readonly Curve[],
  ) {
    this.along = family.map((rate) => ratesAlong(rate, curves[rate.group]));
    const isFew = this.along.reduce((count, { length }) => count + length, 0) <= MOST_FLOORS;
    const floors = isFew
      ? new Set([0, ...this.along.flatMap((rates, at) => [...rates].map((rate) => rate + family[at].slack))])
      : Array.from({ length: MOST_FLOORS + 1 }, (_, step) => step / MOST_FLOORS);
    this.floors = Float64Array.from(floors).sort();
  }

  /** `[group][floor]`. Rates only rise along a curve, so a band holds a run of thresholds. */
  runs(width: number) {
    const { floors, curves } = this;
    const first = curves.map(() => new Int32Array(floors.length));
    const last = curves.map(({ thresholds }) => new Int32Array(floors.length).fill(thresholds.length - 1));
    this.family.forEach(({ group, slack }, at) => {
      const rates = this.along[at];
      for (let floor = 0, from = 0, to = 0; floor < floors.length; floor++) {
        while (from < rates.length && rates[from] < floors[floor] - slack - ROUNDING) from++;
        while (to < rates.length && rates[to] <= floors[floor] + width + slack + ROUNDING) to++;
        first[group][floor] = from;
        last[group][floor] = to - 1;
      }
    });
    return { first, last, count: floors.length };
  }
}

/** Writes one threshold from each group's range into `chosen`, and says what they gain. */
type Chooser = (first: Int32Array, last: Int32Array, chosen: Int32Array) => number;

/** The groups are independent. */
function eachGroupsBest(gains: readonly Float64Array[]): Chooser {
  const bestIn = gains.map(rangeBest);
  return (first, last, chosen) => {
    let gain = 0;
    for (let group = 0; group < gains.length; group++)
      gain += gains[group][(chosen[group] = bestIn[group](first[group], last[group]))];
    return gain;
  };
}

/** The share of everyone by which thresholds may miss the volume: freely, and at all, as tied scores can force. */
const [FREE_STRAY, MOST_STRAY] = [0.001, 0.02];

/** Each group comes as near to one common threshold as its range allows, and that is set to select the volume. */
function atVolume(
  curves: readonly Curve[],
  gains: readonly Float64Array[],
  volume: number,
  total: number,
): Chooser {
  const shares = curves.map(({ selected }) =>
    selected[0].map((mass, at) => (mass + selected[1][at]) / total),
  );
  return (first, last, chosen) => {
    const excessAt = (common: number) => {
      let excess = -volume;
      for (let group = 0; group < shares.length; group++)
        excess += shares[group][(chosen[group] = clamp(common, first[group], last[group]))];
      return excess;
    };
    let [low, high] = [0, shares[0].length - 1];
    if (excessAt(low) > MOST_STRAY || excessAt(high) < -MOST_STRAY) return -Infinity;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (excessAt(middle) < 0) low = middle;
      else high = middle;
    }
    const stray = Math.abs(excessAt(-excessAt(low) < excessAt(high) ? low : high));
    let gain = -10 * Math.max(0, stray - FREE_STRAY);
    for (let group = 0; group < gains.length; group++) gain += gains[group][chosen[group]];
    return stray > MOST_STRAY ? -Infinity : gain;
  };
}

/**
 * Finds, for a tolerance, the most accurate threshold for each group such that each family's rates lie in a
 * band of that width, by trying each placement of the bands. Undefined where none gives the volume that is
 * aimed at, for which the curves must share their thresholds.
 */
export function bandSearch(
  curves: readonly Curve[],
  parity: Parity,
): (tolerance: number) => Int32Array | undefined {
  const { stakes, aim, total } = parity;
  const gains = curves.map(({ selected }) =>
    selected[1].map((mass, at) => stakes[1] * mass + stakes[0] * selected[0][at]),
  );
  const choose =
    aim.volume === undefined ? eachGroupsBest(gains) : atVolume(curves, gains, aim.volume, total);
  // A criterion of one family has a second that constrains nobody.
  const [outer, inner] = [0, 1].map((family) => new Bands(parity.families[family] ?? [], curves));
  return (tolerance) => {
    const [a, b] = [outer.runs(tolerance), inner.runs(tolerance)];
    const [first, last, chosen] = [0, 0, 0].map(() => new Int32Array(curves.length));
    let [best, bestGain] = [undefined as Int32Array | undefined, -Infinity];
    for (let i = 0, start = 0; i < a.count; i++) {
      for (let group = 0; group < curves.length; group++)
        while (start < b.count && b.last[group][start] < a.first[group][i]) start++;
      placing: for (let j = start; j < b.count; j++) {
        for (let group = 0; group < curves.length; group++) {
          if (b.first[group][j] > a.last[group][i]) break placing;
          first[group] = Math.max(a.first[group][i], b.first[group][j]);
          last[group] = Math.min(a.last[group][i], b.last[group][j]);
          if (first[group] > last[group]) continue placing;
        }
        const gain = choose(first, last, chosen);
        if (gain > bestGain) [best, bestGain] = [chosen.slice(), gain];
      }
    }
    return best;
  };
}
