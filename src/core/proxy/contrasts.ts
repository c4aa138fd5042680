import type { Grouping } from '../fairness/groups';

/** Two groups of one attribute, the one with the less favourable mean score first. */
export interface Contrast {
  readonly lower: number;
  readonly higher: number;
  /** The gap in mean score, in standard errors. */
  readonly z: number;
}

/** Fewer people than this say little about a group. */
export const THIN_GROUP = 30;
const MOST_CONTRASTS = 8;

/** The largest group against each of the next largest, clearest gap first. NaN scores are skipped. */
export function contrastsOf(
  { codes, values }: Grouping,
  favourableScores: Float64Array,
  people?: Float64Array,
  weights?: Float64Array,
): Contrast[] {
  const groups = values.map((_, group) => ({
    group,
    size: 0,
    weight: 0,
    squaredWeight: 0,
    sum: 0,
    squares: 0,
  }));
  for (let row = 0; row < codes.length; row++) {
    const score = favourableScores[row];
    if (Number.isNaN(score)) continue;
    const count = people ? people[row] : 1;
    const weight = weights ? weights[row] : 1;
    const tally = groups[codes[row]];
    tally.size += count;
    tally.weight += count * weight;
    tally.squaredWeight += count * weight * weight;
    tally.sum += count * weight * score;
    tally.squares += count * weight * score * score;
  }
  const [reference, ...others] = groups
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.size - a.size)
    .filter(({ size }, rank) => rank < 2 || (rank <= MOST_CONTRASTS && size >= THIN_GROUP))
    .map(({ group, weight, squaredWeight, sum, squares }) => {
      const mean = sum / weight;
      return {
        group,
        mean,
        variance: (Math.max(0, squares / weight - mean ** 2) * squaredWeight) / weight ** 2,
      };
    });
  return others
    .map((other) => {
      const [lower, higher] = other.mean <= reference.mean ? [other, reference] : [reference, other];
      const z = (higher.mean - lower.mean) / Math.sqrt(lower.variance + higher.variance) || 0;
      return { lower: lower.group, higher: higher.group, z };
    })
    .sort((a, b) => b.z - a.z);
}

/** 1 for the contrast's lower group, 0 for its higher, -1 for everyone else. */
export function membership({ codes }: Grouping, { lower, higher }: Contrast): Int8Array {
  const classes = new Int8Array(codes.length);
  for (let row = 0; row < codes.length; row++)
    classes[row] = codes[row] === lower ? 1 : codes[row] === higher ? 0 : -1;
  return classes;
}
