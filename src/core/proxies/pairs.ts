import type { Job } from '../job';
import { clamp } from '../stats/clamp';
import { pairCount } from '../stats/indices';
import { seededRandom } from '../stats/random';
import type { CoarseColumn } from '../table/coarse';
import { heldOutAuc, type Bins, type Deal } from './reveal';

export interface Pair {
  /** Places in the list of columns searched. */
  readonly members: readonly [number, number];
  readonly reveals: number;
}

/** Screening looks at about this many cells, spread over all pairs, within the bounds below. */
const SCREENED_CELLS = 4_000_000;
const FEWEST_DRAWS = 192;
const MOST_DRAWS = 2048;
const FINALISTS = 6;

/** Up to `most` people of one class, drawn by weight, one from each equal stretch of the deal. */
function drawClass({ rows, slots, weights, sizes }: Deal, wanted: number, most: number, seed: number) {
  const random = seededRandom(seed);
  const drawn = new Int32Array(Math.min(most, Math.floor(sizes[wanted])));
  let total = 0;
  for (let at = 0; at < rows.length; at++) if ((slots[at] & 1) === wanted) total += weights[at];
  const stretch = total / drawn.length;
  let [count, passed, next] = [0, 0, random() * stretch];
  for (let at = 0; at < rows.length; at++) {
    if ((slots[at] & 1) !== wanted) continue;
    passed += weights[at];
    for (; next < passed && count < drawn.length; next = (++count + random()) * stretch)
      drawn[count] = rows[at];
  }
  return drawn.subarray(0, count);
}

/** Pearson's χ² of class against the cells of two columns, less its degrees of freedom. Class 0 comes first. */
function excessChiSquare(a: Uint8Array, b: Uint8Array, width: number, zeros: number, cells: Int32Array) {
  // Both classes' counts share one integer: 16 bits are ample for MOST_DRAWS.
  for (let at = 0; at < zeros; at++) cells[a[at] * width + b[at]] += 1;
  for (let at = zeros; at < a.length; at++) cells[a[at] * width + b[at]] += 1 << 16;
  const share = 1 - zeros / a.length;
  let [sum, filled] = [0, 0];
  for (let cell = 0; cell < cells.length; cell++) {
    if (cells[cell] === 0) continue;
    const ones = cells[cell] >> 16;
    const size = ones + (cells[cell] & 0xffff);
    sum += (ones - share * size) ** 2 / size;
    filled++;
    cells[cell] = 0;
  }
  return sum / (share * (1 - share)) - (filled - 1);
}

function crossed(a: CoarseColumn, b: CoarseColumn): Bins {
  const codes = new Int32Array(a.codes.length);
  for (let row = 0; row < codes.length; row++) codes[row] = a.codes[row] * b.count + b.codes[row];
  return { codes, count: a.count * b.count };
}

/**
 * The pairs of columns that say most about the class beyond what each says alone. Every pair is
 * screened on a small balanced sample, and the best few get a held-out AUC on all rows.
 */
export async function mostTellingPairs(
  columns: readonly CoarseColumn[],
  deal: Deal,
  seed: number,
  job: Job,
): Promise<Pair[]> {
  const affordable = Math.floor(SCREENED_CELLS / 2 / pairCount(columns.length));
  const draws = clamp(affordable, FEWEST_DRAWS, MOST_DRAWS);
  const [zeros, ones] = [0, 1].map((wanted) => drawClass(deal, wanted, draws, seed));
  if (columns.length < 2 || zeros.length === 0 || ones.length === 0) return [];
  const rows = Int32Array.of(...zeros, ...ones);
  const drawn = columns.map(({ codes }) => new Uint8Array(rows.length).map((_, at) => codes[rows[at]]));
  const scratch = new Int32Array(Math.max(...columns.map(({ count }) => count)) ** 2);
  const cellsOf = new Map<number, Int32Array>();
  const screen = (a: number, other: Uint8Array, width: number) => {
    const size = columns[a].count * width;
    if (!cellsOf.has(size)) cellsOf.set(size, scratch.subarray(0, size));
    return excessChiSquare(drawn[a], other, width, zeros.length, cellsOf.get(size)!);
  };
  const constant = new Uint8Array(rows.length);
  const alone = columns.map((_, a) => Math.max(0, screen(a, constant, 1)));

  let best: { members: [number, number]; gain: number }[] = [];
  for (let a = 0; a < columns.length; a++) {
    await job.checkpoint();
    for (let b = a + 1; b < columns.length; b++) {
      const gain = screen(a, drawn[b], columns[b].count) - alone[a] - alone[b];
      if (gain <= (best[FINALISTS - 1]?.gain ?? 0)) continue;
      best.push({ members: [a, b], gain });
      best = best.sort((x, y) => y.gain - x.gain).slice(0, FINALISTS);
    }
  }
  return best.map(({ members }) => ({
    members,
    reveals: heldOutAuc(crossed(columns[members[0]], columns[members[1]]), deal),
  }));
}
