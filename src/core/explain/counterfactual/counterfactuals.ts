import { quietly, UNWATCHED, type Job } from '../../job';
import { sliceRows } from '../../table/table';
import { distancesTo, nearestRows } from '../local/nearest';
import { pointAt, type Point, type Reference } from '../local/points';
import { flipsBySize, touchesAll } from './beam';
import { movesOf, type Freedom } from './moves';
import { shrink } from './shrink';
import { changedRows, testerFor, type Change, type Judge } from './trials';

export interface Counterfactual {
  readonly changes: readonly Change[];
  readonly score: number;
  /** The changed row lies further from the data than the row itself, and than nearly all real rows do. */
  readonly unusual: boolean;
}

/** The rule may differ from person to person. */
export interface Judges {
  readonly judge: Judge;
  /** Has the last word on every answer: the model's own runtime, where there is one. */
  readonly verify: Judge;
}

export interface Search {
  readonly data: Reference;
  readonly freedoms: readonly Freedom[];
}

/** More columns are changed only to reach `least` answers. */
export interface Wanted {
  readonly least: number;
  readonly most: number;
}

export type CounterfactualFinder = (
  point: Point,
  judges: Judges,
  wanted: Wanted,
  job?: Job,
) => Promise<Counterfactual[]>;

/** Real rows against which plausibility is judged, and from which changes are borrowed. */
const KNOWN_ROWS = 1000;
const SPACING_ROWS = 40;
const USUAL_SHARE = 0.95;
const BORROWED_ROWS = 100;
/** Flips refined beyond those needed, so that there is a choice. */
const SPARE = 2;

/** `data` must be in random order, since its first rows stand for the rest. */
export function createCounterfactualFinder({ data, freedoms }: Search): CounterfactualFinder {
  const moves = data.rows.columns.map((column, at) => movesOf(column, freedoms[at], data.weights));
  const known = sliceRows(data.rows, 0, KNOWN_ROWS);
  const distances = distancesTo(
    known,
    freedoms.map(({ isCategorical }) => isCategorical),
  );
  const gapAround = (point: Point, isItself: (distance: number, row: number) => boolean) =>
    distances(point).reduce((least, gap, row) => (gap < least && !isItself(gap, row) ? gap : least), 1);
  const spacings = new Float64Array(Math.min(SPACING_ROWS, known.rowCount))
    .map((_, own) => gapAround(pointAt(known, own), (_, row) => row === own))
    .sort();
  const usualGap = spacings[Math.floor(USUAL_SHARE * (spacings.length - 1))];

  /** Where no single step moves the score, as in a lone tree, real rows that got the other decision show a way. */
  async function borrowed(point: Point, judge: Judge, decision: number, job: Job) {
    const { decided } = await judge(known, job);
    return nearestRows(distances(point), BORROWED_ROWS, (row) => decided[row] !== decision).map((row) =>
      Array.from(pointAt(known, row), (to, column) => ({ column, to })).filter(({ column, to }) =>
        moves[column].allows(point[column], to),
      ),
    );
  }

  return async (point, { judge, verify }, { least, most }, watched = UNWATCHED) => {
    const job = quietly(watched);
    const { test, decision } = await testerFor(judge, known, point, job);
    const ownGap = gapAround(point, (gap) => gap === 0);
    const found: Counterfactual[] = [];
    const effortOf = ({ changes }: Counterfactual) =>
      changes.reduce((sum, { column, to }) => sum + moves[column].effort(point[column], to), 0);

    const admit = async (flips: (readonly Change[])[]) => {
      const limit = found.length === 0 ? most : least;
      const shrunk = [];
      for (const flip of flips.slice(0, limit + SPARE)) shrunk.push(await shrink(flip, point, moves, test));
      if (shrunk.length === 0) return;
      const rows = changedRows(known, point, shrunk);
      const { scores, decided } = await verify(rows, job);
      const verified = shrunk
        .map((changes, at) => {
          const unusual = gapAround(pointAt(rows, at), () => false) > Math.max(usualGap, ownGap);
          return { changes, score: scores[at], unusual };
        })
        .filter((_, at) => decided[at] !== decision)
        .sort(
          (a, b) =>
            a.changes.length - b.changes.length || +a.unusual - +b.unusual || effortOf(a) - effortOf(b),
        );
      for (const answer of verified) {
        const isNew = !found.some(({ changes }) => touchesAll(answer.changes, changes));
        if (isNew && found.length < limit) found.push(answer);
      }
    };

    for await (const flips of flipsBySize(point, moves, test)) {
      await admit(flips);
      if (found.length >= least) break;
    }
    if (found.length === 0) {
      const trials = await test(await borrowed(point, judge, decision, job));
      await admit(trials.filter(({ flips }) => flips).map(({ changes }) => changes));
    }
    return found.sort((a, b) => a.changes.length - b.changes.length);
  };
}
