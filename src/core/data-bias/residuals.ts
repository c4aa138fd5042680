import { quietly, type Job } from '../job';
import { fitBooster } from '../learn/booster';
import type { Sample } from '../fairness/sample';
import { rowsWhere } from '../stats/indices';
import { massesOf } from '../stats/moments';
import { seededRandom } from '../stats/random';
import { splitPeople } from '../stats/split-people';
import { sumOf } from '../stats/sums';
import { takeRows } from '../table/table';

/** What the features leave unexplained. Parallel arrays, with a row once for each half that has people of it. */
export interface Residuals {
  readonly rows: number[];
  readonly people: number[];
  readonly weights: number[];
  readonly ofGroup: number[];
  readonly ofLabel: number[];
}

const BOOSTING = { trees: 50, learningRate: 0.15, maxLeaves: 10, l2: 5 };

/** Cross-fitting: each half's group (0 or 1) and label, less what a model of the other half expects. */
export async function residualsOf(
  sample: Sample,
  group: Int8Array,
  label: Float64Array,
  isBinary: boolean,
  job: Job,
): Promise<Residuals | undefined> {
  const table = { rowCount: group.length, columns: sample.features };
  const halves = splitPeople(seededRandom(sample.seed), table.rowCount, 0.5, sample.people);
  const masses = halves.map((people) => massesOf({ people, weights: sample.weights })!);
  if (masses.some((mass) => !mass.some((amount) => amount > 0))) return undefined;
  const residuals: Residuals = { rows: [], people: [], weights: [], ofGroup: [], ofLabel: [] };
  for (const [half, people] of halves.entries()) {
    const rows = rowsWhere(table.rowCount, (row) => people[row] > 0);
    const heldOut = takeRows(table, rows);
    // Rescaled to add up to the half's people, so that a leaf's size is in people whatever the weights' unit.
    const unit = sumOf(masses[1 - half]) / sumOf(halves[1 - half]);
    const training = {
      weights: masses[1 - half].map((amount) => amount / unit),
      weightsAreCounts: true,
      ...BOOSTING,
    };
    const expect = async (target: ArrayLike<number>, task: 'binary' | 'regression') =>
      (await fitBooster(table, { ...training, task, target }, quietly(job))).predict(heldOut, quietly(job));
    const groups = await expect(group, 'binary');
    const labels = await expect(label, isBinary ? 'binary' : 'regression');
    rows.forEach((row, at) => {
      residuals.rows.push(row);
      residuals.people.push(people[row]);
      residuals.weights.push(sample.weights?.[row] ?? 1);
      residuals.ofGroup.push(group[row] - groups[at]);
      residuals.ofLabel.push(label[row] - labels[at]);
    });
  }
  return residuals;
}

/** The slope of the label's residual on the group's, with its sandwich standard error. */
export interface Slope {
  readonly value: number;
  readonly error: number;
  /** About how many people of either group have a like in the other. */
  readonly overlap: number;
}

/** One slope for each of `count` bins of the rows (Robinson, 1988). */
export function slopesOf(
  { rows, people, weights, ofGroup, ofLabel }: Residuals,
  codes: ArrayLike<number>,
  count: number,
): Slope[] {
  const [products, squares, scores, overlaps] = Array.from({ length: 4 }, () => new Float64Array(count));
  rows.forEach((row, at) => {
    products[codes[row]] += people[at] * weights[at] * ofGroup[at] * ofLabel[at];
    squares[codes[row]] += people[at] * weights[at] * ofGroup[at] ** 2;
    overlaps[codes[row]] += people[at] * ofGroup[at] ** 2;
  });
  rows.forEach((row, at) => {
    const unexplained = ofLabel[at] - (products[codes[row]] / squares[codes[row]]) * ofGroup[at];
    scores[codes[row]] += people[at] * (weights[at] * ofGroup[at] * unexplained) ** 2;
  });
  return Array.from(squares, (square, bin) => ({
    value: products[bin] / square,
    error: Math.sqrt(scores[bin]) / square,
    overlap: overlaps[bin],
  }));
}
