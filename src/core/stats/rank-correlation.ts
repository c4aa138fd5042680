import { weightedCorrelation } from './sums';

/** Ties share the middle rank. */
function ranksOf(values: readonly number[]): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  return values.map((value) => (sorted.indexOf(value) + sorted.lastIndexOf(value)) / 2);
}

/** Spearman's, for short lists. Null where either does not vary. */
export function rankCorrelation(a: readonly number[], b: readonly number[]): number | null {
  if (new Set(a).size < 2 || new Set(b).size < 2) return null;
  return weightedCorrelation(
    ranksOf(a),
    ranksOf(b),
    a.map(() => 1),
  );
}
