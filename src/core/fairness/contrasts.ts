import type { Grouping } from './groups';
import { momentsByGroup, type Amounts } from '../stats/moments';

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

/** One group, the largest by default, against each of the largest others, clearest gap first. NaN scores are skipped. */
export function contrastsOf(
  attribute: Grouping,
  favourableScores: Float64Array,
  amounts: Amounts,
  against?: string,
): Contrast[] {
  const isFirst = (group: number) => Number(attribute.values[group][0] === against);
  const [reference, ...others] = momentsByGroup(favourableScores, attribute, amounts)
    .map((moments, group) => ({ ...moments, group }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => isFirst(b.group) - isFirst(a.group) || b.people - a.people)
    .filter(({ people }, rank) => rank < 2 || (rank <= MOST_CONTRASTS && people >= THIN_GROUP));
  return others
    .map((other) => {
      const [lower, higher] = other.mean <= reference.mean ? [other, reference] : [reference, other];
      // A handful of people may agree by luck, so their spread is taken to be no less than the others'.
      const spread = other.size < THIN_GROUP ? Math.max(other.variance, reference.variance) : other.variance;
      const z =
        (higher.mean - lower.mean) / Math.sqrt(spread / other.size + reference.variance / reference.size) ||
        0;
      return { lower: lower.group, higher: higher.group, z };
    })
    .sort((a, b) => b.z - a.z);
}

/** 1 for the contrast's lower group, 0 for its higher, -1 for everyone else. */
export function membership({ codes }: Grouping, { lower, higher }: Omit<Contrast, 'z'>): Int8Array {
  const classes = new Int8Array(codes.length);
  for (let row = 0; row < codes.length; row++)
    classes[row] = codes[row] === lower ? 1 : codes[row] === higher ? 0 : -1;
  return classes;
}
