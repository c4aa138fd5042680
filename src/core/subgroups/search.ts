import type { Job } from '../job';
import type { CoarseColumn } from '../table/coarse';
import { rowsMeeting, type BinRun } from './conditions';

/** The rows to search, and per row of the table its weight and the part of that with the bad result. */
export interface SearchSpace {
  readonly columns: readonly CoarseColumn[];
  readonly rows: Int32Array;
  /** Scaled so that they add up to the effective number of people. */
  readonly weights: Float64Array;
  readonly bad: Float64Array;
}

interface Candidate {
  readonly runs: readonly BinRun[];
  /** χ² against everyone else, less a charge for each condition. */
  readonly score: number;
}

const MOST_CONDITIONS = 3;
const BEAM_WIDTH = 12;
/** People in the searched half; a smaller slice could hardly be confirmed. */
const SMALLEST_SLICE = 15;

const isRange = ({ column, first, last }: BinRun) =>
  column.edges !== undefined && first > 1 && last < column.count - 1;

/** Scores slices of one search space. */
class Scorer {
  private readonly size: number;
  private readonly rate: number;
  private readonly sizes = new Float64Array(257);
  private readonly bads = new Float64Array(257);

  constructor(private readonly space: SearchSpace) {
    let [size, bad] = [0, 0];
    for (const row of space.rows) [size, bad] = [size + space.weights[row], bad + space.bad[row]];
    this.size = size;
    this.rate = bad / size;
  }

  /** About what the luckiest choice of a column and a bound adds to χ², so that idle conditions lose. */
  private charge(run: BinRun): number {
    const perBound = Math.log(run.column.count);
    return 2 * Math.log(this.space.columns.length) + (isRange(run) ? 2 : 1) * perBound;
  }

  /** `runs` with the best further condition on `column`. `rows` are those that meet `runs`. */
  extend(runs: readonly BinRun[], rows: Int32Array, column: CoarseColumn): Candidate | undefined {
    const { sizes, bads, size: everyone, rate } = this;
    const { weights, bad } = this.space;
    const { codes, count, edges } = column;
    sizes.fill(0, 0, count + 1);
    bads.fill(0, 0, count + 1);
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at];
      sizes[codes[row] + 1] += weights[row];
      bads[codes[row] + 1] += bad[row];
    }
    for (let bin = 0; bin < count; bin++) {
      sizes[bin + 1] += sizes[bin];
      bads[bin + 1] += bads[bin];
    }
    const rangeCharge = Math.log(count);
    let [best, bestChiSquare, bestFirst, bestLast] = [-Infinity, 0, -1, -1];
    // The last bin of a category pools rare values, and so names nobody.
    for (let first = 0; first < (edges ? count : count - 1); first++) {
      for (let last = first; last < (edges && first > 0 ? count : first + 1); last++) {
        const size = sizes[last + 1] - sizes[first];
        const excess = bads[last + 1] - bads[first] - rate * size;
        if (
          excess <= 1e-9 ||
          size < SMALLEST_SLICE ||
          everyone - size < SMALLEST_SLICE ||
          size === sizes[count]
        )
          continue;
        const chiSquare = (excess * excess * everyone) / (rate * (1 - rate) * size * (everyone - size));
        const net = edges && first > 1 && last < count - 1 ? chiSquare - rangeCharge : chiSquare;
        if (net > best) [best, bestChiSquare, bestFirst, bestLast] = [net, chiSquare, first, last];
      }
    }
    if (bestFirst < 0) return undefined;
    const extended = [...runs, { column, first: bestFirst, last: bestLast }];
    return {
      runs: extended,
      score: extended.reduce((score, run) => score - this.charge(run), bestChiSquare),
    };
  }
}

const keyOf = ({ runs }: Candidate) =>
  JSON.stringify(runs.map(({ column, first, last }) => JSON.stringify([column.name, first, last])).sort());
const byScore = (a: Candidate, b: Candidate) => b.score - a.score;

/** The conjunction whose bad rate stands out most, by beam search; undefined when none pays its charge. */
export async function worstSlice(space: SearchSpace, job: Job): Promise<readonly BinRun[] | undefined> {
  const scorer = new Scorer(space);
  let beam: Candidate[] = [{ runs: [], score: 0 }];
  let best = beam[0];
  for (let depth = 0; depth < MOST_CONDITIONS; depth++) {
    const found = new Map<string, Candidate>();
    for (const { runs } of beam) {
      await job.checkpoint();
      const rows = rowsMeeting(runs, space.rows);
      const unused = space.columns.filter((column) => runs.every((run) => run.column !== column));
      const extended = unused.flatMap((column) => scorer.extend(runs, rows, column) ?? []);
      for (const candidate of extended.sort(byScore).slice(0, BEAM_WIDTH))
        found.set(keyOf(candidate), candidate);
    }
    beam = [...found.values()].sort(byScore).slice(0, BEAM_WIDTH);
    if (beam.length > 0 && beam[0].score > best.score) best = beam[0];
  }
  // Early bounds were chosen before the later conditions sharpened the picture, so each is chosen again.
  for (const { column } of best.runs) {
    const others = best.runs.filter((run) => run.column !== column);
    const again = scorer.extend(others, rowsMeeting(others, space.rows), column);
    if (again && again.score >= best.score - 1e-9) best = again;
  }
  return best.runs.length > 0 ? best.runs : undefined;
}
