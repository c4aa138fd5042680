import { partOf, type Job } from '../job';
import { fitBooster } from '../learn/booster';
import type { Rate } from '../stats/interval';
import { Z_95 } from '../stats/normal';
import { seededRandom } from '../stats/random';
import { splitPeople } from '../stats/split-people';
import { takeRows } from '../table/table';
import { membership, THIN_GROUP, type Contrast } from './contrasts';
import { momentsByGroup } from './moments';
import { massOf, pick, rowsWhere, sampleOf, type Amounts, type Cohort } from './sample';

const TRAINING_SHARE = 0.7;
const MOST_ROWS = 10_000;
/** Small trees and long steps: a group's traces are broad, and there may be few people to learn from. */
const BOOSTING = { trees: 40, learningRate: 0.2, maxLeaves: 12, l2: 5 };

/** The AUC with DeLong's interval: each person's placement is the share of the other class that they rank rightly against. */
function aucOf(scores: Float64Array, classes: Int32Array, amounts: Amounts): Rate {
  const mass = massOf(amounts)!;
  const tiedAt = new Map<number, number[]>();
  scores.forEach((score, row) => {
    if (!tiedAt.has(score)) tiedAt.set(score, [0, 0]);
    tiedAt.get(score)![classes[row]] += mass[row];
  });
  const below = [0, 0];
  for (const score of Float64Array.from(tiedAt.keys()).sort()) {
    const tied = tiedAt.get(score)!;
    tiedAt.set(
      score,
      tied.map((own, side) => (below[side] += own) - own / 2),
    );
  }
  const placements = scores.map((score, row) =>
    classes[row] === 1 ? tiedAt.get(score)![0] / below[0] : 1 - tiedAt.get(score)![1] / below[1],
  );
  const sides = momentsByGroup(placements, { codes: classes, values: [[], []] }, amounts);
  if (sides.some(({ size }) => size < (1 - TRAINING_SHARE) * THIN_GROUP))
    return { value: null, reason: 'one of the groups has too few people' };
  const value = sides[1].mean;
  const half = Z_95 * Math.sqrt(sides.reduce((sum, { variance, size }) => sum + variance / size, 0));
  return { value, low: Math.max(0, value - half), high: Math.min(1, value + half) };
}

/** Held-out AUC of gradient boosting that tells two groups of the cohort's one attribute apart. */
export async function revealedTogether(
  cohort: Cohort,
  contrast: Omit<Contrast, 'z'>,
  job: Job,
): Promise<Rate> {
  if (cohort.features.length === 0) return { value: null, reason: 'there is no other feature' };
  const everyone = membership(cohort.attributes[0], contrast);
  const sample = sampleOf(
    cohort,
    rowsWhere(everyone.length, (row) => everyone[row] >= 0),
    MOST_ROWS,
  );
  const classes = Int32Array.from(membership(sample.attributes[0], contrast));
  const table = { rowCount: classes.length, columns: sample.features };
  const [taught, tested] = splitPeople(
    seededRandom(cohort.seed),
    table.rowCount,
    TRAINING_SHARE,
    sample.people,
  );
  // Both groups get the same weight in training, so that a small one is learnt too.
  const mass = massOf({ people: taught, weights: sample.weights })!;
  const sides = momentsByGroup(mass, { codes: classes, values: [[], []] }, {});
  if (!sides.every(({ mean }) => mean > 0))
    return { value: null, reason: 'one of the groups has too few people' };
  const weights = mass.map((own, row) => own / (sides[classes[row]].mean * sides[classes[row]].size));
  const minLeafSize = sample.people ? 1 : undefined;
  const model = await fitBooster(
    table,
    { task: 'binary', target: classes, weights, minLeafSize, ...BOOSTING },
    partOf(job, 0, 0.9),
  );
  const rows = rowsWhere(table.rowCount, (row) => tested[row] > 0);
  return aucOf(await model.predict(takeRows(table, rows), partOf(job, 0.9, 1)), pick(classes, rows), {
    people: pick(tested, rows),
    weights: sample.weights && pick(sample.weights, rows),
  });
}
