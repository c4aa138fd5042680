import { partOf, UNWATCHED, type Job } from '../../job';
import { seededRandom, shuffledIndices } from '../../stats/random';
import { sumOf } from '../../stats/sums';
import { rowDrawer } from '../../stats/weighted-draws';
import { takeRows } from '../../table/table';
import { pointsOf, tableOfPoints, type Point, type Reference, type Scorer } from '../local/points';

/** The mean score after each step. Deletion starts from the row, and insertion ends at it. */
export interface Curves {
  readonly deletion: number[];
  readonly insertion: number[];
}

export interface RankedCurves extends Curves {
  /** The mean distance by which each curve is ahead of the random order's. About 0 for a useless explanation. */
  readonly deletionGain: number;
  readonly insertionGain: number;
}

export interface Faithfulness {
  /** How many columns have been deleted, or inserted, at each step. */
  readonly steps: number[];
  readonly random: Curves;
  readonly ranked: RankedCurves[];
}

const MOST_STEPS = 16;
const DONORS = 100;
const RANDOM_ORDERS_PER_DONOR = 4;

/**
 * Deletion and insertion curves (Petsiuk et al., 2018) for each explanation of one row. A deleted column takes
 * the values of rows drawn from the data. Columns go in order of how far they push the score away from the mean.
 */
export async function faithfulness(
  score: Scorer,
  point: Point,
  explanations: readonly (readonly number[])[],
  { data, seed }: { data: Reference; seed: number },
  job: Job = UNWATCHED,
): Promise<Faithfulness> {
  const random = seededRandom(seed);
  const width = point.length;
  const donors = pointsOf(
    takeRows(data.rows, Array.from({ length: DONORS }, rowDrawer(data.rows.rowCount, data.weights, random))),
  );
  const stepCount = Math.min(width, MOST_STEPS);
  const steps = Array.from({ length: stepCount + 1 }, (_, at) => Math.round((at * width) / stepCount));

  /** Order `n` is used with donor `n`, around and around. */
  const curvesOf = async (orders: readonly ArrayLike<number>[], nth: number): Promise<Curves> => {
    const parts = explanations.length + 1;
    const part = partOf(job, nth / parts, (nth + 1) / parts);
    const [deletion, insertion]: number[][] = [[], []];
    const deleted = orders.map(() => point.slice());
    const inserted = orders.map((_, at) => donors[at % DONORS].slice());
    const meanScore = async (points: Point[]) =>
      sumOf(await score(tableOfPoints(data.rows, points))) / points.length;
    for (const [step, count] of steps.entries()) {
      orders.forEach((order, at) => {
        for (let rank = steps[step - 1] ?? 0; rank < count; rank++) {
          deleted[at][order[rank]] = donors[at % DONORS][order[rank]];
          inserted[at][order[rank]] = point[order[rank]];
        }
      });
      deletion.push(await meanScore(deleted));
      insertion.push(await meanScore(inserted));
      part.progress(step / stepCount);
      await part.checkpoint();
    }
    return { deletion, insertion };
  };

  const shuffles = Array.from({ length: DONORS * RANDOM_ORDERS_PER_DONOR }, () =>
    shuffledIndices(random, width),
  );
  const baseline = await curvesOf(shuffles, 0);
  const sign = baseline.deletion[0] >= baseline.insertion[0] ? 1 : -1;
  const lead = (ahead: number[], behind: number[]) =>
    (sign * ahead.reduce((sum, value, at) => sum + value - behind[at], 0)) / stepCount;
  const ranked = [];
  for (const [nth, values] of explanations.entries()) {
    const order = [...values.keys()].sort((a, b) => sign * (values[b] - values[a]));
    const curves = await curvesOf(
      donors.map(() => order),
      nth + 1,
    );
    ranked.push({
      ...curves,
      deletionGain: lead(baseline.deletion, curves.deletion),
      insertionGain: lead(curves.insertion, baseline.insertion),
    });
  }
  return { steps, random: baseline, ranked };
}
