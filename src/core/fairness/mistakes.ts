import { wilson, type Estimate } from '../stats/interval';
import { massOf, momentsBy, momentsOf, type Amounts } from '../stats/moments';
import { Z_95 } from '../stats/normal';
import { MAX_GROUPS, withIntersections, type Grouping } from './groups';

export interface GroupErrors {
  readonly columns: readonly string[];
  readonly values: readonly string[];
  readonly people: number;
  readonly rate: Estimate;
}

export interface ErrorRanking {
  readonly overall: number;
  /** Those with mistakes, worst first. */
  readonly groups: readonly (GroupErrors & { mistakes(this: void): number[] })[];
}

/**
 * Groups and intersections by the lower end of their error rate's interval, so that one unlucky person does not
 * make the worst group. `wrong` is 1 for a mistake, and NaN for a row that is not counted.
 */
export function rankByErrors(
  wrong: Float64Array,
  attributes: readonly Grouping[],
  amounts: Amounts,
): ErrorRanking {
  const groups = [];
  for (const { columns, codes, values } of withIntersections(attributes)) {
    if (values.length > MAX_GROUPS) continue;
    for (const [code, { people, size, mean }] of momentsBy(codes, values.length, wrong, amounts).entries()) {
      const isListed = (row: number) => codes[row] === code && wrong[row] === 1 && massOf(amounts, row) > 0;
      const mistakes = () => [...wrong.keys()].filter(isListed);
      if (mean > 0)
        groups.push({ columns, values: values[code], people, rate: wilson(mean, size, Z_95), mistakes });
    }
  }
  const overall = momentsOf(wrong, amounts).mean;
  return { overall, groups: groups.sort((a, b) => b.rate.low - a.rate.low) };
}
