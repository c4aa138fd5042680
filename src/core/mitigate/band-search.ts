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

function ratesAlong({ cells, mass }: GroupRate, { selected }: Curve): Float64Array {
  const rates = new Float64Array(selected[0].length);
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

/**
 * Finds, for a tolerance, the most accurate threshold for each group such that each family's rates lie in a
 * band of that width. Once the bands are placed the groups are independent, so only placements are searched.
 */
export function bandSearch(curves: readonly Curve[], parity: Parity): (tolerance: number) => Int32Array {
  const gains = curves.map(({ selected }) => selected[1].map((mass, at) => mass - selected[0][at]));
  const bestIn = gains.map(rangeBest);
  // A criterion of one family has a second that constrains nobody.
  const [outer, inner] = [0, 1].map((family) => new Bands(parity.families[family] ?? [], curves));
  return (tolerance) => {
    const [a, b] = [outer.runs(tolerance), inner.runs(tolerance)];
    const trial = new Int32Array(curves.length);
    let [best, bestGain] = [trial.slice(), -Infinity];
    for (let i = 0, start = 0; i < a.count; i++) {
      for (let group = 0; group < curves.length; group++)
        while (start < b.count && b.last[group][start] < a.first[group][i]) start++;
      placing: for (let j = start; j < b.count; j++) {
        let gain = 0;
        for (let group = 0; group < curves.length; group++) {
          if (b.first[group][j] > a.last[group][i]) break placing;
          const first = Math.max(a.first[group][i], b.first[group][j]);
          const last = Math.min(a.last[group][i], b.last[group][j]);
          if (first > last) continue placing;
          gain += gains[group][(trial[group] = bestIn[group](first, last))];
        }
        if (gain > bestGain) [best, bestGain] = [trial.slice(), gain];
      }
    }
    return best;
  };
}
