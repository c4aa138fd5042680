import { groupedBy } from '../maps';

/** How many are selected: a share of the people, rounded up, or a number of them. */
export type Quota = { readonly share: number } | { readonly count: number };

/** Keeps 40% of 1,000 from being 401. */
const ROUNDING = 1e-9;

/**
 * The lowest score that is among the highest of some rows; Infinity if none is. People with equal scores are
 * decided alike, since the order of a file must not choose among them.
 */
export function lowestSelected(
  rows: ArrayLike<number>,
  scores: Float64Array,
  quota: Quota,
  people?: Float64Array,
): number {
  const scored = Int32Array.from(rows).filter((row) => !Number.isNaN(scores[row]));
  const total = people ? scored.reduce((sum, row) => sum + people[row], 0) : scored.length;
  let wanted = Math.min(total, 'count' in quota ? quota.count : Math.ceil(quota.share * total - ROUNDING));
  if (wanted <= 0) return Infinity;
  if (!people) return Float64Array.from(scored, (row) => scores[row]).sort()[total - wanted];
  return scores[scored.sort((a, b) => scores[b] - scores[a]).find((row) => (wanted -= people[row]) <= 0)!];
}

/** Writes each row's cut-off into `cutoffs`, where the highest scores within each pool are selected. */
export function cutoffsWithin(
  rows: Int32Array,
  poolOf: (row: number) => unknown,
  { scores, people, quota }: { scores: Float64Array; people?: Float64Array; quota: Quota },
  cutoffs: Float64Array,
): void {
  for (const pool of groupedBy(rows, poolOf).values()) {
    const lowest = lowestSelected(pool, scores, quota, people);
    for (const row of pool) cutoffs[row] = lowest;
  }
}
