import { aucByGroup } from '../fairness/auc';
import { rateOr } from '../fairness/comparison';
import { rank } from '../fairness/ranking';
import { quietly, type Job } from '../job';
import { fitBooster } from '../learn/booster';
import { rowsWhere } from '../stats/indices';
import type { Rate } from '../stats/interval';
import { massesOf, momentsByGroup } from '../stats/moments';
import { seededRandom } from '../stats/random';
import { splitPeople } from '../stats/split-people';
import { membership, THIN_GROUP, type Contrast } from '../fairness/contrasts';
import { sampleOf, type Cohort } from '../fairness/sample';

const TRAINING_SHARE = 0.7;
const MOST_ROWS = 10_000;
/** Small trees and long steps: a group's traces are broad, and there may be few people to learn from. */
const BOOSTING = { trees: 40, learningRate: 0.2, maxLeaves: 12, l2: 5 };

const TOO_FEW = 'one of the groups has too few people';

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
  const sides = momentsByGroup(
    new Float64Array(table.rowCount),
    { codes: classes, values: [[], []] },
    { people: taught, weights: sample.weights },
  );
  if (sides.some(({ size }) => size < TRAINING_SHARE * THIN_GROUP)) return { value: null, reason: TOO_FEW };
  // Both groups get half of the people's weight in training, so that a small one is learnt too.
  const half = (sides[0].people + sides[1].people) / 2;
  const weights = massesOf({ people: taught, weights: sample.weights })!.map(
    (own, row) => (own * half) / sides[classes[row]].weight,
  );
  const weightsAreCounts = sample.people !== undefined;
  const model = await fitBooster(
    table,
    { task: 'binary', target: classes, weights, weightsAreCounts, ...BOOSTING },
    job,
  );
  const heldOut = { people: tested, weights: sample.weights };
  const [auc] = aucByGroup(rank(await model.predict(table, quietly(job)), heldOut), classes, 1, heldOut);
  return rateOr(auc, TOO_FEW);
}
