import { pick } from '../stats/indices';
import { momentsBy } from '../stats/moments';
import { sampleRows, seededRandom } from '../stats/random';
import type { Column } from '../table/table';

/** Leaves room for a few rows that were mistyped, or rounded the other way. */
const LEAST_IN_ORDER = 0.99;
/** Every two of them are compared. */
const MOST_ROWS = 500;
/** Fewer may be in order by chance. */
const FEWEST_ROWS = 30;
/** With fewer rows to a category, as in a column of names, any scores would fall into order. */
const FEWEST_PER_CATEGORY = 10;

/** The rows' values, with each category as its mean score. */
function valuesAt(column: Column, rows: Int32Array, scores: Float64Array): Float64Array {
  if (column.kind === 'numeric') return pick(column.values, rows);
  const codes = rows.map((row) => column.codes[row]);
  const moments = momentsBy(codes, column.levels.length, scores, {});
  return Float64Array.from(codes, (code) =>
    moments[code]?.people >= FEWEST_PER_CATEGORY ? moments[code].mean : NaN,
  );
}

/** Whether the values run one way as the scores rise. One may be coarser than the other, but not each in its own way. */
function isInOrder(scores: Float64Array, values: Float64Array): boolean {
  const known = [...values.keys()].filter((at) => !Number.isNaN(values[at]));
  if (known.length < values.length / 2) return false;
  let [concordant, discordant, tiedInScore, tiedInValue] = [0, 0, 0, 0];
  for (const a of known) {
    for (const b of known) {
      const agreement = Math.sign(scores[a] - scores[b]) * Math.sign(values[a] - values[b]);
      if (agreement > 0) concordant++;
      else if (agreement < 0) discordant++;
      else if (values[a] !== values[b]) tiedInScore++;
      else if (scores[a] !== scores[b]) tiedInValue++;
    }
  }
  const ordered = Math.max(concordant, discordant);
  const astray = Math.min(concordant, discordant) + Math.min(tiedInScore, tiedInValue);
  return ordered > 0 && ordered / (ordered + astray) >= LEAST_IN_ORDER;
}

/** The columns that are the score again on these rows: rescaled, reversed, rounded, banded or named. */
export function copiesOf(
  scores: ArrayLike<number>,
  scored: Int32Array,
  columns: readonly Column[],
): Column[] {
  if (scored.length < FEWEST_ROWS) return [];
  const order = pick(scored, sampleRows(seededRandom(0), scored.length, MOST_ROWS));
  const own = Float64Array.from(order, (row) => scores[row]);
  return columns.filter((column) => isInOrder(own, valuesAt(column, order, own)));
}
