import { pairCount } from '../stats/indices';
import { massOf, type Amounts } from '../stats/moments';
import { Z_95 } from '../stats/normal';
import { undefinedFor, type Comparison, type Side } from './comparison';
import type { Share } from './metrics';
import { endOfTie, type Ranking } from './ranking';

/** Pairs of groups times cut points. Beyond it, only evenly spaced ranks are tried as cut points. */
const MOST_STEPS = 2e7;

const around = ({ value, size }: Share, reach: number) => ({
  value,
  low: Math.max(0, value - reach / Math.sqrt(size)),
  high: Math.min(1, value + reach / Math.sqrt(size)),
});

/**
 * The Kolmogorov–Smirnov distance: for each two groups, their shares above the cut point where those
 * differ most. The test and the side of the interval that claims a gap allow for the search over cut
 * points, by the tail bound 2·exp(−2·d²·mn/(m+n)).
 */
export function compareDistributions(
  { order, sorted }: Ranking,
  codes: Int32Array,
  groupCount: number,
  amounts: Amounts,
): Comparison {
  const [totals, squares] = [new Float64Array(groupCount), new Float64Array(groupCount)];
  for (const row of order) {
    totals[codes[row]] += massOf(amounts, row);
    squares[codes[row]] += massOf(amounts, row) * (amounts.weights?.[row] ?? 1);
  }
  const present = [...totals.keys()].filter((group) => totals[group] > 0);

  /** `[a × groupCount + b]` is a's share at or below the cut point where it is furthest from b's. */
  function widestCuts(): Float64Array {
    const stride = Math.ceil((order.length * pairCount(present.length)) / MOST_STEPS);
    const below = new Float64Array(groupCount);
    const widest = new Float64Array(groupCount ** 2);
    for (let start = 0, tried = 0, end: number; start < order.length; start = end) {
      end = endOfTie(sorted, start);
      for (let at = start; at < end; at++)
        below[codes[order[at]]] += massOf(amounts, order[at]) / totals[codes[order[at]]];
      if (end - tried < stride || end === order.length) continue;
      tried = end;
      for (let a = 1; a < groupCount; a++) {
        for (let b = 0; b < a; b++) {
          const [ab, ba] = [a * groupCount + b, b * groupCount + a];
          if (Math.abs(below[a] - below[b]) <= Math.abs(widest[ab] - widest[ba])) continue;
          widest[ab] = below[a];
          widest[ba] = below[b];
        }
      }
    }
    return widest;
  }

  return {
    pairCount: pairCount(present.length),
    reason: undefinedFor(groupCount - present.length, groupCount),
    forEachPair(jointAlpha, visit) {
      const widest = widestCuts();
      const reach = Math.sqrt(Math.log(2 / jointAlpha) / 2);
      const sideOf = (group: number, other: number): Side => {
        const value = Math.max(0, 1 - widest[group * groupCount + other]);
        const reading = { value, size: totals[group] ** 2 / squares[group] };
        return { group, reading, plain: around(reading, Z_95 / 2), joint: around(reading, reach) };
      };
      for (const [at, a] of present.entries()) {
        for (const b of present.slice(0, at)) {
          const [first, second] = [sideOf(a, b), sideOf(b, a)];
          if (first.reading.value < second.reading.value) visit(first, second);
          else visit(second, first);
        }
      }
    },
    pValue: (a, b) => 2 * Math.exp((-2 * (a.value - b.value) ** 2) / (1 / a.size + 1 / b.size)),
  };
}
