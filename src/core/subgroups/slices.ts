import { partOf, type Job } from '../job';
import { countTo, rowsWhere } from '../stats/indices';
import { fisherLowerTail, hitsAndSize } from '../stats/fisher';
import type { Estimate } from '../stats/interval';
import { momentsByGroup, momentsOf, shareEstimate, type Moments } from '../stats/moments';
import { ALPHA, Z_95 } from '../stats/normal';
import { seededRandom } from '../stats/random';
import { splitPeople } from '../stats/split-people';
import { coarsen, type CoarseColumn } from '../table/coarse';
import type { Column } from '../table/table';
import type { Decisions } from '../fairness/confusion';
import { conditionOf, rowsMeeting, type BinRun, type Stretch } from './conditions';
import { badResults, type Measure } from './measures';
import { worstSlice } from './search';

export interface Slice {
  readonly conditions: readonly Stretch[];
  /** People in it, over both halves. */
  readonly n: number;
  /** How often the result is bad inside and outside it, on the confirming half alone. */
  readonly rate: Estimate;
  readonly rest: Estimate;
  /** Fisher's one-sided p among people outside the slices found before it, times the number of slices tried. */
  readonly p: number;
}

export interface SliceSearch {
  readonly measure: Measure;
  /** How often the result is bad among everyone; null where the measure applies to nobody. */
  readonly overall: number | null;
  readonly searched: number;
  readonly confirming: number;
  /** How many slices the first half proposed. */
  readonly proposed: number;
  /** Those that the second half confirmed, in the order found. */
  readonly slices: readonly Slice[];
}

export interface SliceInput extends Decisions {
  readonly columns: readonly Column[];
  readonly measures: readonly Measure[];
  readonly adverse: boolean;
  readonly seed: number;
}

const NUMBER_BINS = 24;
const LEVELS = 100;
const MOST_SLICES = 5;
/** Beyond this, the search takes less than half of the rows, and the rest confirm. */
const MOST_SEARCHED_CELLS = 1_000_000;
const FEWEST_SEARCHED_ROWS = 5_000;

/** Bad results, 0 or 1 and NaN where the measure does not apply, among some of each row's people. */
interface Half {
  readonly bad: Float64Array;
  readonly people?: Float64Array;
  readonly weights?: Float64Array;
}

/** Where a row stands to a slice; 0 is outside. */
const [INSIDE, EARLIER] = [1, 2];
const tally = (half: Half, codes: Int32Array) =>
  momentsByGroup(half.bad, { codes, values: [[], [], []] }, half);
const tallyAll = (half: Half) => momentsOf(half.bad, half);

/** The worst slice, then the worst among the rows left, and so on: no slice is a rewording of another. */
async function propose(
  columns: readonly CoarseColumn[],
  half: Required<Pick<Half, 'people'>> & Half,
  job: Job,
) {
  const { size, weight } = tallyAll(half);
  const weights = half.people.map((count, row) => (count * (half.weights?.[row] ?? 1) * size) / weight);
  const bad = weights.map((amount, row) => amount * half.bad[row]);
  let rows = rowsWhere(bad.length, (row) => weights[row] > 0 && bad[row] >= 0);
  const proposed: (readonly BinRun[])[] = [];
  const taken = new Uint8Array(bad.length);
  while (proposed.length < MOST_SLICES) {
    const runs = await worstSlice({ columns, rows, weights, bad }, job);
    if (!runs) break;
    job.progress(proposed.push(runs) / MOST_SLICES);
    for (const row of rowsMeeting(runs, rows)) taken[row] = 1;
    rows = rows.filter((row) => !taken[row]);
  }
  return proposed;
}

function worseByChance(inside: Moments, outside: Moments): number {
  if (!(inside.mean > outside.mean)) return 1;
  return fisherLowerTail(
    ...hitsAndSize(outside.mean, outside.size),
    ...hitsAndSize(inside.mean, inside.size),
  );
}

/** Tests each proposal on people that the search never saw. `tried` is the size of the family of tests. */
function confirm(proposed: readonly (readonly BinRun[])[], half: Half, all: Half, tried: number) {
  const everyRow = countTo(half.bad.length);
  const beyondEarlier = new Int32Array(everyRow.length);
  return proposed.flatMap((runs) => {
    const rows = rowsMeeting(runs, everyRow);
    const whole = new Int32Array(everyRow.length);
    for (const row of rows) {
      whole[row] = INSIDE;
      beyondEarlier[row] ||= INSIDE;
    }
    const [others, newcomers] = tally(half, beyondEarlier);
    for (const row of rows) beyondEarlier[row] = EARLIER;
    const [outside, inside] = tally(half, whole);
    const p = tried * worseByChance(newcomers, others);
    if (!(p <= ALPHA && inside.mean > outside.mean)) return [];
    const n = tally(all, whole)[INSIDE].people;
    return [{ runs, n, rate: shareEstimate(inside, Z_95), rest: shareEstimate(outside, Z_95), p }];
  });
}

/** Finds slices on one half of the people and confirms them on the other, correcting for all that were tried. */
export async function findSlices(input: SliceInput, job: Job): Promise<SliceSearch[]> {
  const { measures, people, weights } = input;
  const rowCount = input.decided.length;
  const columns: CoarseColumn[] = [];
  for (const column of input.columns) {
    await job.checkpoint();
    columns.push(coarsen(column, NUMBER_BINS, LEVELS, people));
  }
  const searchedRows = Math.max(FEWEST_SEARCHED_ROWS, MOST_SEARCHED_CELLS / columns.length);
  const [first, second] = splitPeople(
    seededRandom(input.seed),
    rowCount,
    Math.min(0.5, searchedRows / rowCount),
    people,
  );
  const searches = [];
  for (const [at, measure] of measures.entries()) {
    const bad = badResults(measure, input, input.adverse);
    const part = partOf(job, at / measures.length, (at + 1) / measures.length);
    searches.push({ measure, bad, proposed: await propose(columns, { bad, people: first, weights }, part) });
  }
  const tried = searches.reduce((sum, { proposed }) => sum + proposed.length, 0);
  const describe = (run: BinRun) => conditionOf(run, input.columns[columns.indexOf(run.column)]);
  return searches.map(({ measure, bad, proposed }) => {
    const [all, half] = [
      { bad, people, weights },
      { bad, people: second, weights },
    ];
    const [everyone, confirming] = [tallyAll(all), tallyAll(half).people];
    return {
      measure,
      overall: everyone.weight > 0 ? everyone.mean : null,
      searched: everyone.people - confirming,
      confirming,
      proposed: proposed.length,
      slices: confirm(proposed, half, all, tried).map(({ runs, ...slice }) => ({
        conditions: runs.map(describe),
        ...slice,
      })),
    };
  });
}
