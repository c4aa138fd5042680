import { aucByGroup } from '../fairness/auc';
import type { Outcomes } from '../fairness/outcomes';
import { rank } from '../fairness/ranking';
import { wilson, type Estimate } from '../stats/interval';
import { Z_95 } from '../stats/normal';
import { cellTotals, type Cohort } from './cohort';

export const UTILITY_METRICS = ['auc', 'f1', 'balanced-accuracy', 'recall', 'precision', 'accuracy'] as const;
export type UtilityMetric = (typeof UTILITY_METRICS)[number];

/** What makes decisions useful. A number is the cost of a missed positive, in false positives. */
export type Usefulness = UtilityMetric | number;

/** Decisions, and the scores behind them. */
export interface Outcome {
  readonly decided: Outcomes;
  readonly scores?: Float64Array;
  /** Where the order in which people would be selected is not that of `scores`. */
  readonly ranks?: Float64Array;
}

/** From 0 to 1. Stated costs give the share of the greatest possible cost that is avoided. */
export function utilityOf(
  cohort: Cohort,
  { decided, scores, ranks = scores }: Outcome,
  by: Usefulness,
): Estimate {
  const { truth, people, weights, mass } = cohort;
  if (by === 'auc') {
    const ranking = rank(ranks ?? Float64Array.from(decided), { people, weights });
    const [auc] = aucByGroup(ranking, Int32Array.from(truth), 1, { people, weights });
    return wilson(auc?.value ?? 0.5, auc?.size ?? 1, Z_95);
  }
  const everyone = { ...cohort, groups: new Int32Array(truth.length), groupCount: 1 };
  const [[negatives, positives], [wrong, found]] = [
    cellTotals(everyone, mass),
    cellTotals(everyone, mass, decided),
  ];
  const [negativeHeads, positiveHeads] = cellTotals(everyone, people);
  const headsPerMass = (negativeHeads + positiveHeads) / (negatives + positives);
  const share = (part: number, whole: number, size = whole) =>
    wilson(part / whole || 0, size * headsPerMass || 1, Z_95);
  if (by === 'recall') return share(found, positives);
  if (by === 'precision') return share(found, found + wrong);
  if (by === 'f1') return share(2 * found, positives + found + wrong, positives + wrong);
  const cost = missCostOf(by, negatives, positives);
  const most = cost * positives + negatives;
  return share(cost * found + negatives - wrong, most, most ** 2 / (cost ** 2 * positives + negatives));
}

/** What a missed positive costs. Every metric but accuracy cares for the rarer class, so is sought by balancing them. */
export const missCostOf = (by: Usefulness, negatives: number, positives: number): number =>
  typeof by === 'number' ? by : by === 'accuracy' ? 1 : negatives / positives || 1;
