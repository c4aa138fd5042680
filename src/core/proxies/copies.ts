import { rowsWhere } from '../stats/indices';
import { momentsBy } from '../stats/moments';
import type { Column } from '../table/table';

/** Leaves room for a few rows that were mistyped, or rounded the other way. */
const LEAST_IN_ORDER = 0.99;

const MOST_ROWS = 500;
/** With fewer rows to a category, as in a column of names, any scores would fall into order. */
const FEWEST_PER_CATEGORY = 10;

/** Each row's category, as the mean score of that category. */
function meanScores(
  scores: Float64Array,
  { codes, levels }: Extract<Column, { kind: 'category' }>,
): Float64Array {
  const moments = momentsBy(Int32Array.from(codes), levels.length, scores, {});
  return Float64Array.from(codes, (code) =>
    moments[code]?.people >= FEWEST_PER_CATEGORY ? moments[code].mean : NaN,
  );
}

/**
 * Whether a column is the score again: rescaled, reversed, rounded, banded or named. Such a column runs one way
 * when the rows are sorted by score, given the best order of its categories. Rows without both are left out.
 */
export function isCopyOf(scores: Float64Array, column: Column): boolean {
  const values = column.kind === 'numeric' ? column.values : meanScores(scores, column);
  const rows = rowsWhere(scores.length, (row) => !Number.isNaN(scores[row] + values[row]));
  if (rows.length < scores.filter((score) => !Number.isNaN(score)).length / 2) return false;
  const sample = rows.filter((_, at) => at % Math.ceil(rows.length / MOST_ROWS) === 0);
  let [concordant, discordant, tiedInScore, tiedInValue] = [0, 0, 0, 0];
  for (const [at, a] of sample.entries()) {
    for (const b of sample.subarray(0, at)) {
      const [byScore, byValue] = [Math.sign(scores[a] - scores[b]), Math.sign(values[a] - values[b])];
      if (byScore * byValue > 0) concordant++;
      else if (byScore * byValue < 0) discordant++;
      else if (byValue !== 0) tiedInScore++;
      else if (byScore !== 0) tiedInValue++;
    }
  }
  const ordered = Math.max(concordant, discordant);
  // One may be coarser than the other, but not each in its own way.
  const astray = Math.min(concordant, discordant) + Math.min(tiedInScore, tiedInValue);
  return ordered > 0 && ordered / (ordered + astray) >= LEAST_IN_ORDER;
}
