import { massOf } from '../stats/moments';
import { aucByGroup } from './auc';
import { compareReadings, rateOr, type Comparison } from './comparison';
import { confusionByStratum, isJudged, type Confusion, type Decisions, type Strata } from './confusion';
import type { Measure } from './criteria';
import type { Grouping } from './groups';
import type { Tally } from './judge';
import { deviationOf, meansBy, withSomeSpread } from './means';
import { shareOf } from './metrics';
import { binsOf, evenShares, partOfRanking, rank, valuesAt, type Ranking } from './ranking';
import { compareWithinStrata } from './strata';

const BINS_PER_SIDE = 10;

/** What every grouping needs to know of the scores, worked out once. */
export interface RankedScores {
  /** NaN in rows that are not counted. */
  readonly scores: Float64Array;
  readonly ranking: Ranking;
  readonly deviation: number;
  /** Narrow bands of score: the first `lowBins` hold as many rows as were decided negative. */
  readonly bins: Strata;
  readonly lowBins: number;
}

export function rankScores(decisions: Decisions, all: Float64Array): RankedScores {
  const scores = all.slice();
  let negatives = 0;
  for (let row = 0; row < scores.length; row++) {
    if (!isJudged(decisions, row)) scores[row] = NaN;
    else if (massOf(decisions, row) > 0) negatives += 1 - decisions.decided[row];
  }
  const ranking = rank(scores, decisions);
  // Each side of the decision gets its own bands, so that the few who are selected are not lumped together.
  const [low, high] = [partOfRanking(ranking, 0, negatives), partOfRanking(ranking, negatives)].map((side) =>
    side.order.length === 0 ? [] : [...new Set(valuesAt(side, [0, ...evenShares(BINS_PER_SIDE)], decisions))],
  );
  const edges = [...low, ...high].slice(1);
  return {
    scores,
    ranking,
    deviation: deviationOf(scores, decisions),
    bins: { codes: binsOf(ranking, edges, scores.length), count: edges.length + 1 },
    lowBins: low.length,
  };
}

const noMean = (label: string) =>
  `fewer than two in the group have the ${label} label, or a score is infinite`;

/** Adds to a labelled tally what takes scores: AUC, mean scores by label, and outcomes at equal scores. */
export function withScoreMeasures(
  tally: Tally,
  { scores, ranking, deviation, bins, lowBins }: RankedScores,
  decisions: Decisions,
  grouping: Grouping,
): Tally {
  const { codes, values } = grouping;
  const truth = decisions.truth!;
  const keys = new Int32Array(codes.length);
  for (let row = 0; row < keys.length; row++)
    keys[row] = Number.isNaN(scores[row]) ? -1 : 2 * codes[row] + truth[row];
  const aucs = aucByGroup(ranking, keys, values.length, decisions);
  const means = meansBy(keys, 2 * values.length, scores, decisions);
  const [ofNegatives, ofPositives] = [0, 1].map((label) =>
    values.map((_, group) => withSomeSpread(means[2 * group + label], deviation)),
  );
  let byBin: Confusion[][] | undefined;
  const outcomesIn = (start: number, end: number) => {
    byBin ??= confusionByStratum(decisions, grouping, bins);
    const shares = byBin.map((all) => all.slice(start, end).map((bin) => shareOf('baseRate', bin)));
    return start < end ? [compareWithinStrata(shares, 'score')] : [];
  };
  const comparers: Partial<Record<Measure, () => Comparison[]>> = {
    auc: () => [compareReadings(aucs)],
    scoreOfPositives: () => [compareReadings(ofPositives, deviation)],
    scoreOfNegatives: () => [compareReadings(ofNegatives, deviation)],
    outcomeAtLowScores: () => outcomesIn(0, lowBins),
    outcomeAtHighScores: () => outcomesIn(lowBins, bins.count),
  };
  return {
    ...tally,
    groups: tally.groups.map((group, at) => ({
      ...group,
      auc: rateOr(aucs[at], 'the group lacks one of the two labels'),
      scoreOfPositives: rateOr(ofPositives[at], noMean('positive')),
      scoreOfNegatives: rateOr(ofNegatives[at], noMean('negative')),
    })),
    compare: (metric, ofFavourable) => comparers[metric]?.() ?? tally.compare(metric, ofFavourable),
  };
}
