import type { Grouping } from './groups';
import { pick, rowsWhere } from '../stats/indices';
import { massesOf, type Amounts } from '../stats/moments';
import { seededRandom } from '../stats/random';
import { takeColumnRows, type Column } from '../table/table';

/** People described by features and sorted into groups. All arrays run row for row. */
export interface Cohort extends Amounts {
  readonly features: readonly Column[];
  readonly attributes: readonly Grouping[];
  readonly seed: number;
}

export interface Sample extends Cohort {
  /** Rows of the cohort that it was drawn from. Some groups may be left empty. */
  readonly rows: Int32Array;
  /** Whether any wanted row was left out. */
  readonly thinned: boolean;
}

/** Each row's chance of being drawn, such that every group has a like part of about `most` rows. */
function chancesOf(cohort: Cohort, wanted: Int32Array, most: number): Float64Array {
  const mass = massesOf(cohort);
  const chances = new Float64Array(wanted.length);
  for (const { codes, values } of cohort.attributes) {
    const totals = new Float64Array(values.length);
    for (const row of wanted) totals[codes[row]] += mass ? mass[row] : 1;
    const quota = most / cohort.attributes.length / totals.filter((total) => total > 0).length;
    wanted.forEach((row, at) => (chances[at] += (quota * (mass ? mass[row] : 1)) / totals[codes[row]] || 0));
  }
  return chances;
}

/**
 * The `wanted` rows, or about `most` of them. Small groups are kept whole, and weights undo the
 * unequal chances (Horvitz and Thompson, 1952).
 */
export function sampleOf(cohort: Cohort, wanted: Int32Array, most: number): Sample {
  const { features, attributes, people, seed } = cohort;
  const thinned = wanted.length > most;
  if (!thinned && wanted.length === attributes[0].codes.length) return { ...cohort, rows: wanted, thinned };
  let rows = wanted;
  let weights = cohort.weights && pick(cohort.weights, wanted);
  if (thinned) {
    const random = seededRandom(seed);
    const chances = chancesOf(cohort, wanted, most);
    const drawn = rowsWhere(wanted.length, (at) => random() < chances[at]);
    rows = pick(wanted, drawn);
    weights = Float64Array.from(drawn, (at) => (weights?.[at] ?? 1) / Math.min(1, chances[at]));
  }
  return {
    features: features.map((feature) => takeColumnRows(feature, rows)),
    attributes: attributes.map((attribute) => ({ ...attribute, codes: pick(attribute.codes, rows) })),
    people: people && pick(people, rows),
    weights,
    seed,
    rows,
    thinned,
  };
}
