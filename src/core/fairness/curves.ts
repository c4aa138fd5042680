import { massOf } from '../stats/moments';
import { sumOf } from '../stats/sums';
import { estimateOf } from './comparison';
import { confusionByStratum, crossedKeys, FN, FP, labelledTotal, TN, TP, type Decisions } from './confusion';
import type { Grouping } from './groups';
import { shareOf } from './metrics';
import { binsOf, evenShares, valuesAt, type Ranking } from './ranking';
import { confusionByScore, roundSteps, type Sweep } from './sweep';

export interface Point {
  readonly x: number;
  readonly y: number;
  readonly low?: number;
  readonly high?: number;
}

/** One group's curves. Those that need a label, or both of its classes, are empty without. */
export interface Curves {
  /** True positive rate against false positive rate. */
  readonly roc: readonly Point[];
  /** Precision over base rate, against the share of the group that is selected. */
  readonly lift: readonly Point[];
  /** The share with the positive label against the mean score, in each tenth of everyone's scores. */
  readonly calibration: readonly Point[];
  /** For each label, negative first: its share in each of some even bands of score, by where the band starts. */
  readonly density: readonly (readonly Point[])[];
}

const CALIBRATION_BINS = 10;
const DENSITY_BINS = 15;
/** Up to this many distinct scores, each is a band of its own. */
const MOST_UNBANDED = 20;

function rocAndLift(stops: Sweep['groups'][number]['cells']): Pick<Curves, 'roc' | 'lift'> {
  const [negatives, positives] = [stops[0][TN] + stops[0][FP], stops[0][FN] + stops[0][TP]];
  if (negatives === 0 || positives === 0) return { roc: [], lift: [] };
  const selected = [
    ...stops.toReversed().map((cells) => [cells[FP], cells[TP]]),
    [negatives, positives],
  ].filter(([wrong, right], at, all) => wrong + right > (at === 0 ? 0 : sumOf(all[at - 1])));
  return {
    roc: [[0, 0], ...selected].map(([wrong, right]) => ({ x: wrong / negatives, y: right / positives })),
    lift: selected.map(([wrong, right]) => {
      const share = (wrong + right) / (negatives + positives);
      return { x: share, y: right / positives / share };
    }),
  };
}

function calibrationCurves(decisions: Decisions, grouping: Grouping, ranking: Ranking, edges: number[]) {
  const bins = { codes: binsOf(ranking, edges, grouping.codes.length), count: edges.length + 1 };
  const keys = crossedKeys(grouping, bins);
  const scoreSums = new Float64Array(grouping.values.length * bins.count);
  ranking.order.forEach((row, at) => (scoreSums[keys[row]] += massOf(decisions, row) * ranking.sorted[at]));
  return confusionByStratum(decisions, grouping, bins).map((ofGroup, group) =>
    ofGroup.flatMap((confusion, bin): Point[] => {
      const share = decisions.truth && shareOf('baseRate', confusion);
      if (!share) return [];
      const { value, low, high } = estimateOf(share);
      return [
        { x: scoreSums[group * bins.count + bin] / labelledTotal(confusion.cells), y: value, low, high },
      ];
    }),
  );
}

/** In the order of the sweep's groups. */
export function curvesByGroup(
  decisions: Decisions,
  grouping: Grouping,
  ranking: Ranking,
  sweep: Sweep,
): Curves[] {
  const own = sweep.thresholds.length <= MOST_UNBANDED ? [...new Set(ranking.sorted)] : undefined;
  const tenths = own ?? valuesAt(ranking, evenShares(CALIBRATION_BINS), decisions);
  const calibrations = calibrationCurves(decisions, grouping, ranking, tenths);
  const starts = own ?? roundSteps(ranking, DENSITY_BINS).slice(0, -1);
  const banded = confusionByScore(decisions, grouping, ranking, starts.slice(1));
  return sweep.groups.map(({ values, cells }) => {
    const group = grouping.values.indexOf(values);
    const density = (sweep.hasLabel ? [TN, FN] : [TN]).map((below) => {
      const masses = banded[group].map((band) => band.cells[below] + band.cells[below + 1]);
      const total = sumOf(masses);
      return total > 0 ? masses.map((mass, band) => ({ x: starts[band], y: mass / total })) : [];
    });
    return { ...rocAndLift(cells), calibration: calibrations[group], density };
  });
}
