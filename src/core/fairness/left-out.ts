import { ALPHA } from '../stats/normal';
import { sumOf } from '../stats/sums';
import type { GroupChances } from './chances/attribute';
import { estimatorOf, expectedPeople } from './chances/readings';
import { compareReadings } from './comparison';
import { measureGap } from './gap';
import type { Grouping } from './groups';

/** The people of one attribute's groups who lack something, such as a decision. */
export interface LeftOut {
  readonly column: string;
  readonly groups: readonly { readonly value: string; readonly missing: number; readonly of: number }[];
  /** Where it befalls one group significantly more often than another: the two, and whether that is beyond tolerance. */
  readonly gap?: { readonly more: number; readonly less: number; readonly isBeyondTolerance: boolean };
}

/** A line of units or totals has no decision either, and would pass for a group that is wholly left out. */
const FEWEST_COMPARED = 5;

function counted(isLeftOut: (row: number) => boolean, { codes, values }: Grouping, people?: Float64Array) {
  const groups = values.map(([value]) => ({ value, missing: 0, of: 0 }));
  for (let row = 0; row < codes.length; row++) {
    const count = people ? people[row] : 1;
    groups[codes[row]].of += count;
    if (isLeftOut(row)) groups[codes[row]].missing += count;
  }
  const shares = groups.map(({ missing, of }) =>
    of >= FEWEST_COMPARED ? { value: missing / of, size: of } : undefined,
  );
  return { groups, comparison: compareReadings(shares) };
}

function estimated(isLeftOut: (row: number) => boolean, attribute: GroupChances, people?: Float64Array) {
  const flags = attribute.chances[0].map((_, row) => Number(isLeftOut(row)));
  const { rates, comparison } = estimatorOf(attribute, { people })(flags);
  const likely = expectedPeople(attribute, isLeftOut, people);
  const groups = expectedPeople(attribute, () => true, people).map((of, group) => {
    const { value: share } = rates[group];
    return {
      value: attribute.values[group][0],
      missing: share === null ? likely[group] : Math.round(share * of),
      of,
    };
  });
  return { groups, comparison };
}

/** Empty when nobody is left out. All pairs share one allowance for false alarms (Bonferroni). */
export function leftOutByGroup(
  isLeftOut: (row: number) => boolean,
  attributes: readonly (Grouping | GroupChances)[],
  people: Float64Array | undefined,
  tolerance: number,
): LeftOut[] {
  const tallies = attributes.map((attribute) => ({
    column: attribute.columns[0],
    ...('chances' in attribute
      ? estimated(isLeftOut, attribute, people)
      : counted(isLeftOut, attribute, people)),
  }));
  const alpha = ALPHA / sumOf(tallies.map(({ comparison }) => comparison.pairCount));
  return tallies
    .filter(({ groups }) => groups.some(({ missing }) => missing > 0))
    .map(({ comparison, ...tally }) => {
      const failing = (difference: number) => {
        const gap =
          comparison.pairCount > 0 ? measureGap(comparison, { difference }, alpha, alpha) : undefined;
        return gap?.verdict === 'fail' ? gap : undefined;
      };
      const beyond = failing(tolerance);
      const gap = beyond ?? failing(0);
      return {
        ...tally,
        gap: gap && { more: gap.higher.group, less: gap.lower.group, isBeyondTolerance: gap === beyond },
      };
    });
}
